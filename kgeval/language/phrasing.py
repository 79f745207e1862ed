"""Say a triple as a natural sentence, for a judge to read."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from kgeval.language.negation import denial_in
from kgeval.language.predicates.wordings import is_adverb
from kgeval.language.values.value import value_of
from kgeval.language.word_lists import word_set
from kgeval.language.words import ARTICLES, AUXILIARIES, PREPOSITIONS, ends_in_s, identifier_words, is_past
from kgeval.model.terms import Term

_LINKS = PREPOSITIONS | word_set("predicates.links")
_VERB_OPENERS = AUXILIARIES | word_set("predicates.modals") | word_set("predicates.past_only")
_A_COUNT = re.compile(r"[a-z ]*\d[\d,. to-]*")
_A_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")


@lru_cache(maxsize=16384)
def spaced(term: Term) -> str:
    """Return "ana ruiz" for ex:ana-ruiz. A value or a text stays as it is."""
    return re.sub(r"[-_]+", " ", term.name) if term.kind == "node" and not value_of(term) else term.name


def as_sentence(text: str) -> str:
    opens_with_a_word = text.partition(" ")[0].isalpha()
    return (text[0].upper() + text[1:] if opens_with_a_word else text).rstrip(".") + "."


def qualifying(qualifiers: Iterable[tuple[str, str]]) -> str:
    """Return " by 31%, with dose 10 mg" for the roles `by` and `dose`."""
    said = [(" ".join(identifier_words(role)), value) for role, value in qualifiers]
    direct = "".join(f" {role} {value}" for role, value in said if role in _LINKS)
    others = " and ".join(f"{role} {value}" for role, value in said if role not in _LINKS)
    return f"{direct}, with {others}" if others else direct


def clause(subject: str, predicate: Sequence[str], value: str) -> str:
    """Return the triple as a clause. `predicate` is its words, the first of them in lower case."""
    at = next((place for place, word in enumerate(predicate) if not is_adverb(word)), 0)
    head, *rest = (word.lower() for word in predicate[at:])
    last, phrase, is_linked = predicate[-1].lower(), " ".join(predicate), not _LINKS.isdisjoint(rest)
    last_of_subject = subject.rpartition(" ")[2]
    is_plural = ends_in_s(last_of_subject) and last_of_subject.islower()
    active = f"{subject} {phrase} {value}"
    if rest and not is_linked and head not in AUXILIARIES and ends_in_s(last) and _A_COUNT.fullmatch(value):
        # `servesClients` and "under 100" make "serves under 100 clients".
        active = f"{subject} {' '.join(predicate[: at + 1])} {value} {' '.join(predicate[at + 1 :])}"

    has_an_attribute = rest and not (at or is_linked or denial_in(phrase) or _is_participle(rest[0]))
    if head in ("has", "had") and has_an_attribute and rest[0] not in ARTICLES:
        return f"The {' '.join(predicate[1:])} of {subject} {'is' if head == 'has' else 'was'} {value}"
    opens_with_a_verb = head in _VERB_OPENERS or ends_in_s(head) or _is_participle(head)
    if not opens_with_a_verb and not _VERB_OPENERS.isdisjoint(rest):
        return f"For {subject}, the {phrase} {value}"
    if head in _VERB_OPENERS or (head in word_set("predicates.bare_verbs") and (is_plural or not rest)):
        return active
    names_a_thing = head in word_set("predicates.attributive") and rest and rest[0] not in _LINKS and last not in _LINKS
    if _is_participle(head) and not names_a_thing:
        if not _is_passive(head, rest):
            return active
        singular, plural = ("was", "were") if head == "born" or _A_YEAR.search(value) else ("is", "are")
        return f"{subject} {plural if is_plural else singular} {phrase} {value}"
    if ends_in_s(head) and rest != ["of"]:
        return active
    if last in _LINKS and len(rest) > 1 and last != "of" and not at and _follows_its_noun(rest[-2], last):
        return f"For {subject}, the {phrase} {value}"
    if last == "by" and rest:
        return f"For {subject}, the {' '.join(predicate[:-1])} is by {value}"
    if last in _LINKS or head in PREPOSITIONS:
        article = "the " if last == "of" and head != "part" and not at else ""
        return f"{subject} {'are' if is_plural else 'is'} {article}{phrase} {value}"
    return f"For {subject}, the {phrase} is {value}" if is_linked else f"The {phrase} of {subject} is {value}"


def _follows_its_noun(word: str, link: str) -> bool:
    """Return whether the word is a verb, as in `annualRentRisesTo` and `marginWidenedBy`."""
    return link in ("to", "by", "from") and (ends_in_s(word) or _is_participle(word))


@lru_cache(maxsize=4096)
def _is_participle(word: str) -> bool:
    base = re.sub(r"^(?:over|under|with|out|fore|up)(?=\w{3})", "", word)
    is_past_form = any(is_past(each) for each in (word, base)) and not word.endswith("ing")
    return is_past_form or word in word_set("predicates.plain_participles")


def _is_passive(participle: str, rest: Sequence[str]) -> bool:
    """Return whether it surely needs "is". In doubt it gets none: "Acme merged with Oak" reads well either way."""
    if rest[-1:] == ["by"] or participle in word_set("predicates.participles") or participle == "born":
        return bool(rest)
    return bool(rest) and rest[0] in ("in", "on", "at", "as") and participle not in word_set("predicates.intransitive")
