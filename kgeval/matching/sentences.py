"""Say a triple as a sentence, for a judge to read."""

import re

from kgeval.matching.wordings import wording_of
from kgeval.matching.words import PREPOSITIONS, ends_in_s, identifier_words, is_past
from kgeval.model.terms import local_name


def sentence(subject: str, predicate: str, value: str) -> str:
    """`Ana | employer | Acme` is "The employer of Ana is Acme."; `Ana | worksFor | Acme` is "Ana works for Acme."."""
    spoken = identifier_words(local_name(predicate)) or [predicate]
    wording = wording_of(predicate)
    phrase, first, last = " ".join(spoken), spoken[0], spoken[-1]
    if first in ("is", "was", "are", "were", "does", "did", "can", "will", "may", "must") or spoken == ["has"]:
        return f"{subject} {phrase} {value}."
    has_verb = any(map(is_past, spoken)) or (ends_in_s(first) and not wording.after_has)
    if wording.after_has and last not in PREPOSITIONS:
        return f"The {' '.join(spoken[1:])} of {subject} is {value}."
    if last == "by" or (is_past(first) and first in _PARTICIPLES) or (first == "born"):
        return f"{subject} {'is' if first in _PARTICIPLES else 'was'} {_with_kind(spoken)} {value}."
    if has_verb or wording.after_has:
        return f"{subject} {_with_kind(spoken)} {value}."
    if last in PREPOSITIONS or first in PREPOSITIONS or (len(spoken) > 2 and first in _RELATIONAL):
        article = "" if "of" not in spoken or first == "part" else "an " if first[0] in "aeiou" else "a "
        return f"{subject} is {article}{_with_kind(spoken)} {value}."
    return f"The {phrase} of {subject} is {value}."


_PARTICIPLES = frozenset(
    {"located", "situated", "based", "headquartered", "known", "named", "called", "related", "educated"}
)
_RELATIONAL = frozenset({"member", "part", "present", "citizen"})


def _with_kind(spoken: list[str]) -> str:
    """`bornInCity` reads as "born in the city"."""
    if len(spoken) > 1 and spoken[-2] in PREPOSITIONS and spoken[-1] not in PREPOSITIONS:
        return " ".join((*spoken[:-1], "the", spoken[-1]))
    return " ".join(spoken)


def spoken_name(name: str) -> str:
    """`ana-ruiz` as "Ana Ruiz". Anything with a space or a digit at its start is left as it is."""
    if " " in name or name[:1].isdigit():
        return name
    return " ".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]+", name))
