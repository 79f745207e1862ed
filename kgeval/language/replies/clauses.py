"""The clause in which a name stands, as words. There is no parser: verbs are told by their form and their place."""

import re
from typing import NamedTuple

from kgeval.language.names import name_of
from kgeval.language.replies.question import relations_of
from kgeval.language.word_lists import word_set
from kgeval.language.words import ARTICLES, AUXILIARIES, PREPOSITIONS, ends_in_s, is_past

BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
LINKING = AUXILIARIES | word_set("answers.linking")
POSSESSIVES = frozenset({"his", "her", "its", "their", "whose", "'s"})

_BREAK = re.compile(
    r"(?i)[;|]|\s[-–]\s|—|\b(?:but|whereas|while|whilst|although|though|because|however|yet|unlike|despite|"
    r"(?:and|so|before|after|as|since)(?= (?:he|she|it|they|his|her|its|their)\b))\b"
)
_RELATIVE = re.compile(r"(?i)\b(?:who|whom|whose|which|where|when)\b")
_CLOSED_REMARK = re.compile(r", (?:who|whom|whose|which|where|an?|the|\w+ed|\w+ing)\b[^,;]*,(?= [a-z])|—[^—]*—")
_TOKEN = re.compile(r"[^\W_]+(?:-[^\W_]+)*|'(?:s|re|d)\b|[,:]")
_CLEFT = re.compile(r"(?i)\bit(?: was| is|['’]s) (?:\w+ly )?$")
# In characters.
_REACH = 300


class Clause(NamedTuple):
    """Words keep their capitals, but for the first of a sentence."""

    # The text on either side of the name.
    lead: str
    tail: str
    # The words next to the name, as far as a relative pronoun.
    before: list[str]
    after: list[str]


def clause_around(sentence: str, start: int, end: int) -> Clause:
    """Return the clause of the name at this place, without the remarks that are closed within it."""
    lead = _CLOSED_REMARK.sub(" ", BRACKETED.sub("", sentence[max(0, start - _REACH) : start]))
    tail = BRACKETED.sub("", sentence[end : end + _REACH])
    if remark := _CLOSED_REMARK.match(tail):
        tail = tail[remark.end() :]
    elif _CLEFT.search(lead) and tail.startswith((" who ", " that ")):
        # In "it was Ana who found it", the name is the subject of what follows.
        lead, tail = "", " " + tail.split(" ", 2)[2]
    lead, tail = _BREAK.split(lead)[-1], _BREAK.split(tail)[0]
    after = tokens_of(_RELATIVE.split(tail)[0])
    lead = _from_its_subject(lead, after)
    return Clause(lead, tail, tokens_of(_RELATIVE.split(lead)[-1]), after)


def tokens_of(text: str) -> list[str]:
    found = _TOKEN.findall(text.replace("’", "'"))
    if found and not text[:1].isspace():
        found[0] = found[0].lower()
    return found


def is_verb(word: str) -> bool:
    """Return whether a word has the form of a verb, and no capital."""
    if not word.islower():
        return False
    if word in LINKING or is_past(word):
        return True
    return ends_in_s(word) and (word in word_set("answers.verbs") or bool(relations_of(f"{word[:-1].rstrip('e')}ed")))


def is_verb_at(said: list[str], at: int) -> bool:
    """Return whether the word at this place is a verb, as "the painting" and "Polish parents" are not."""
    previous = said[at - 1] if at else ""
    if previous in ARTICLES or previous in POSSESSIVES - {"'s"} or not is_verb(said[at]):
        return False
    is_a_plural = ends_in_s(said[at]) and (previous in PREPOSITIONS or name_of(previous or "_").is_demonym)
    return (not is_a_plural and said[at] != "'s") or previous in ("it", "that", "he", "she")


def first_verb(said: list[str]) -> int | None:
    return next((at for at in range(len(said)) if is_verb_at(said, at)), None)


def _from_its_subject(lead: str, after: list[str]) -> str:
    """Return the lead without an earlier clause that only a comma or an "and" parts from this one."""
    for joint in reversed(list(re.finditer(r", (?:and )?| and ", lead))):
        own = tokens_of(" " + lead[joint.end() :])
        if _RELATIVE.match(lead, joint.end()) or first_verb(tokens_of(lead[: joint.start()])) is None:
            continue
        is_the_subject = ARTICLES.issuperset(own) and after[:1] != ["'s"] and first_verb(after) == 0
        has_a_subject = bool(first_verb(own)) and own[0] not in PREPOSITIONS | word_set("answers.adverbs")
        if is_the_subject or has_a_subject:
            return " " + lead[joint.end() :]
    return lead
