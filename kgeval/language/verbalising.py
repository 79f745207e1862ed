"""Say a triple as a sentence, for a judge to match with gold. Cached verdicts are found by this exact wording."""

import re

from kgeval.language.predicates.wordings import wording_of
from kgeval.language.word_lists import word_set
from kgeval.language.words import PREPOSITIONS, ends_in_s, identifier_words, is_past
from kgeval.model.claims import Claim
from kgeval.model.terms import Term, local_name


def sentence(subject: str, predicate: str, value: str) -> str:
    """`Ana | employer | Acme` is "The employer of Ana is Acme."; `Ana | worksFor | Acme` is "Ana works for Acme."."""
    said = list(identifier_words(local_name(predicate))) or [predicate]
    wording = wording_of(predicate)
    phrase, first, last = " ".join(said), said[0], said[-1]
    if first in ("is", "was", "are", "were", "does", "did", "can", "will", "may", "must") or said == ["has"]:
        return f"{subject} {phrase} {value}."
    has_verb = any(map(is_past, said)) or (ends_in_s(first) and not wording.after_has)
    if wording.after_has and last not in PREPOSITIONS:
        return f"The {' '.join(said[1:])} of {subject} is {value}."
    if last == "by" or (is_past(first) and first in _PARTICIPLES) or (first == "born"):
        return f"{subject} {'is' if first in _PARTICIPLES else 'was'} {_with_kind(said)} {value}."
    if has_verb or wording.after_has:
        return f"{subject} {_with_kind(said)} {value}."
    if last in PREPOSITIONS or first in PREPOSITIONS or (len(said) > 2 and first in _RELATIONAL):
        article = "" if "of" not in said or first == "part" else "an " if first[0] in "aeiou" else "a "
        return f"{subject} is {article}{_with_kind(said)} {value}."
    return f"The {phrase} of {subject} is {value}."


_PARTICIPLES = word_set("predicates.participles")
_RELATIONAL = word_set("predicates.relational")


def _with_kind(said: list[str]) -> str:
    """`bornInCity` reads as "born in the city"."""
    if len(said) > 1 and said[-2] in PREPOSITIONS and said[-1] not in PREPOSITIONS:
        return " ".join((*said[:-1], "the", said[-1]))
    return " ".join(said)


def spoken(term: Term) -> str:
    return spoken_name(term.name) if term.kind == "node" else term.text


def spoken_name(name: str) -> str:
    """`ana-ruiz` as "Ana Ruiz". Anything with a space or a digit at its start is left as it is."""
    if " " in name or name[:1].isdigit():
        return name
    return " ".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]+", name))


def claim_sentence(claim: Claim) -> str:
    said = sentence(spoken(claim.subject), claim.predicate, spoken(claim.object))
    return f"It is not true that {said}" if claim.negated else said
