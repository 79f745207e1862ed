"""A claim, taken apart for the rules: its words, its values, and whether it denies or hedges."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from propcache import cached_property

from kgeval.evidence.support.layout import tokens_of
from kgeval.language.negation import denial_in, has_negative_word, may_hedge
from kgeval.language.phrasing import spaced
from kgeval.language.values.value import Value, value_of
from kgeval.language.word_lists import word_set
from kgeval.language.words import identifier_words, root_set
from kgeval.model.claims import Claim
from kgeval.model.terms import Term, local_name

LIGHT = root_set("support.light")


_NO_VALUE = re.compile(r"(?i)false|no|none|never|nothing|nil|n/a|0")
_YES = re.compile(r"(?i)true|yes")
# `ex:n17`, `wd:Q42` and a UUID say nothing of what they name.
_OPAQUE = re.compile(
    r"(?i)(?:[a-z]{0,2}|blank|node|entity|id|event|result|finding|observation|fact|statement|claim|record)[-_:]?\d+|[0-9a-f-]{16,}"
)


@dataclass(frozen=True)
class Statement:
    """For a claim that is a sentence, `value` is all of it, and the subject and predicate are empty."""

    claim: Claim
    subject: str
    predicate: str
    value: str

    @cached_property
    def subject_roots(self) -> list[str]:
        return _roots(self.subject)

    @cached_property
    def predicate_words(self) -> tuple[str, ...]:
        return identifier_words(local_name(self.predicate))

    @cached_property
    def predicate_roots(self) -> list[str]:
        """The words that say what the relation is: none for `hasValue`, and one for `doesNotOwn`."""
        words = (word for word in self.predicate_words if word not in word_set("negation.denials"))
        return [each for each in _roots(" ".join(words)) if each not in LIGHT]

    @cached_property
    def value_roots(self) -> list[str]:
        return [] if self.is_flag else _roots(self.value)

    @cached_property
    def roots(self) -> frozenset[str]:
        return frozenset((*self.subject_roots, *_roots(" ".join(self.predicate_words)), *self.value_roots))

    @property
    def length(self) -> int:
        return len(self.subject) + len(self.predicate) + len(self.value) + len(self.claim.qualifier_text)

    @property
    def is_sentence(self) -> bool:
        return not self.predicate

    @cached_property
    def is_flag(self) -> bool:
        """Whether the object only says yes or no."""
        return bool(_YES.fullmatch(self.value) or _NO_VALUE.fullmatch(self.value)) and self.value != "0"

    @cached_property
    def said(self) -> str:
        """The predicate and the object, as words."""
        return f"{' '.join(self.predicate_words)} {self.value}".strip()

    @cached_property
    def is_denial(self) -> bool:
        in_words = bool(denial_in(self.said) or _NO_VALUE.fullmatch(self.value))
        return self.claim.negated != in_words

    @cached_property
    def may_deny(self) -> bool:
        """Whether it has a word such as "prohibits" or "unpaid", which may stand for a denial."""
        return has_negative_word(f"{self.subject} {self.said}")

    @cached_property
    def is_hedged(self) -> bool:
        return may_hedge(f"{self.subject} {self.said}")

    @cached_property
    def whole_value(self) -> Value | None:
        """The object as a date or an amount, if all of it is one."""
        if self.is_sentence or self.is_flag:
            return None
        return value_of(self.claim.object)


def statement_of(claim: Claim, labels: Mapping[Term, str]) -> Statement:
    """Return the claim's statement. `labels` has the names that other claims give to nodes."""
    # An edge with no direction says what it means in its description, after any keywords.
    description = claim.description if "direction" in claim.lacks else ""
    if "predicates" not in claim.lacks or description.startswith(". "):
        description = description.partition(". ")[2]
    if sentence := " ".join((claim.text or description).split()):
        return Statement(claim, "", "", sentence)
    return Statement(claim, _name(claim.subject, labels), claim.predicate, _name(claim.object, labels))


def _name(term: Term, labels: Mapping[Term, str]) -> str:
    if term in labels and (_OPAQUE.fullmatch(term.name) or not set(_roots(term.name)) & set(_roots(labels[term]))):
        return labels[term]
    return spaced(term)


def is_opaque(term: Term) -> bool:
    return term.kind == "node" and bool(_OPAQUE.fullmatch(term.name))


@lru_cache(maxsize=16384)
def _roots(text: str) -> list[str]:
    return [token.root for token in tokens_of(text)]
