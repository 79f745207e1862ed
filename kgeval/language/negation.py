"""Whether a predicate or a text denies something, hedges it, or sets it aside."""

import re
from bisect import bisect_left, bisect_right
from functools import lru_cache
from typing import NamedTuple

from kgeval.language.predicates.wordings import wording_of
from kgeval.language.sentences import line_sentences
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import identifier_words, root, root_set, words
from kgeval.model.terms import local_name

_DENIALS = word_set("negation.denials")
_DENIAL = re.compile(rf"(?i)\b{any_of('negation.denials', 'negation.denying_verbs')}\b|\b\w+n['’]t\b")
_EXCLUSION = re.compile(rf"(?i)\b{any_of('negation.exclusions')}\b")
# One quick pass that rules out most texts.
_ANY_DENIAL = re.compile(
    rf"(?i)\b{any_of('negation.denials', 'negation.denying_verbs', 'negation.exclusions')}\b|n['’]t\b"
)
# "No. 5" and "No Country" are names.
_NOT_A_DENIAL = re.compile(
    rf"(?i:{any_of('negation.not_denials')}\b|\bno\.? ?\d|\bno-)|\b(?:No|Never|Without) (?=[A-Z][a-z])"
)
_HEDGE = re.compile(rf"\b{any_of('negation.possibilities', 'negation.plans', 'negation.allegations')}\b", re.IGNORECASE)
_DISOWNS = re.compile(rf"(?i)\b{any_of('negation.disowning')}\b")
_DATES = re.compile(rf"(?i)\b{any_of('negation.disowning', 'negation.dating')}\b")
_DISPLACES = re.compile(rf"(?i)\b{any_of('negation.displacing')}\b|\b{any_of('negation.changes')} from\W*$")
_REPORTED = re.compile(rf"(?i)\b{any_of('negation.reporting')}\b")
_CONTRAST = re.compile(rf"(?i)\b{any_of('negation.contrasts')}\b")
# A comma inside "A, B or C" ends no clause.
_CLAUSE_END = re.compile(
    r"(?i)[;()—|]|:\s|,\s(?!(?:[\w'’-]+,? ){0,6}n?or )|\s[-–]\s"
    rf"|\b{any_of('negation.clause_openers')}\b"
    r"|\band(?= (?:the|it|its|he|she|they|we|there|now|then|so|is|was|are|were|has|had|have|will|\w{2,}ed)\b)"
)
_PHRASE_END = re.compile(rf"(?i)\w (?!of\b){any_of('grammar.prepositions', 'grammar.auxiliaries')}\b")
_DENIED_SUBJECT = re.compile(
    r"(?i)\W*(?:\w+\W+){0,2}?"
    r"(?P<words>(?:is|was|are|were|does|do|did|has|have|had)(?: not(?! only| just)|n['’]t| never)|never)\b"
)
_CALLED_WRONG = re.compile(
    rf"(?i)\W*(?:\w+\W+){{0,2}}?(?:is|was|are|were) (?:an? )?(?P<words>{any_of('negation.disowning')})\W*$"
)
_REFERS_BACK = re.compile(
    r"(?i)\W*(?:but |however, )?(?:that|this|which|it|a figure)\b"
    r"(?=\W*(?:\w+ ){0,2}(?:is|was|has been|proved) )(.{0,80})"
)
_NOT_SO = re.compile(r"(?i)\bnot (?:true|right|correct|so)\b")
_HEDGING = root_set("support.hedging") | {"may", "might", "can", "could", "would", "should", "if"}
_NEGATIVE = root_set("support.negative")
_NEGATED_WORD = re.compile(r"(?:un|non)\w{3,}(?:ed|able|ary|al|ful|ly|id)|\w{3,}less")
# How far from a mention its cues are looked for.
_REACH = 400


class Stance(NamedTuple):
    """How a text stands to something that it mentions. The texts are the words that show it, or empty."""

    denial: str
    hedge: str
    # It is an old or mistaken value that the text has moved on from.
    is_set_aside: bool


@lru_cache(maxsize=4096)
def denial_in(text: str) -> str:
    """Return the first words of denial anywhere in the text, or an empty string."""
    if not _ANY_DENIAL.search(text):
        return ""
    text = _NOT_A_DENIAL.sub(" ", text)
    found = _DENIAL.search(text) or _EXCLUSION.search(text)
    return found[0] if found else ""


@lru_cache(maxsize=4096)
def hedge_in(text: str) -> str:
    """Return the last words that make the text a possibility, a plan or an allegation, or an empty string."""
    # With a capital, "May" is a month or a name.
    return next((found for found in reversed(_HEDGE.findall(text)) if found != "May"), "")


def has_negative_word(text: str) -> bool:
    """Return whether the text has a word such as "prohibits" or "unpaid", which may stand for a denial."""
    return any(word in _NEGATIVE or root(word) in _NEGATIVE or _NEGATED_WORD.fullmatch(word) for word in words(text))


def may_hedge(text: str) -> bool:
    """Return whether the text has a word such as "option" or "forecast", which may stand for a hedge."""
    return any(word in _HEDGING or root(word) in _HEDGING for word in words(text))


def clauses_in(sentence: str) -> list[str]:
    return _CLAUSE_END.split(sentence)


@lru_cache(maxsize=16384)
def denied_by(predicate: str) -> str | None:
    """Return what the predicate denies, if it is a denial: `contains` for `doesNotContain`."""
    first, *rest = wording_of(predicate).words
    if first == "no" and rest[:1] == ["longer"]:
        rest = rest[1:]
    if not rest or first not in _DENIALS:
        return None
    # After "does not", a bare word is a verb; alone it would be read as a noun, which points the other way.
    opening = identifier_words(local_name(predicate))[0]
    is_bare_verb = len(rest) == 1 and opening in ("do", "does", "did", "dont", "doesnt", "didnt")
    return f"{rest[0]}s" if is_bare_verb else " ".join(rest)


def clause_before(text: str, start: int) -> str:
    """Return the words of a sentence that lead up to a place in it, from the start of their clause."""
    if not start:
        return ""
    ends = [
        found.end() for found in _CLAUSE_END.finditer(text, max(0, start - _REACH), start + 60) if found.end() <= start
    ]
    return text[max(ends, default=max(0, start - _REACH)) : start]


def denial_before(sentence: str, start: int) -> str:
    """Return the words that deny what stands at this place in a sentence, or an empty string."""
    lead = clause_before(sentence, start)
    # The mention's own first letters tell "No Country" from "no country".
    lead = _NOT_A_DENIAL.sub(lambda found: " " * len(found[0]), lead + sentence[start : start + 12])[: len(lead)]
    if found := _DENIAL.search(lead):
        return found[0]
    for found in _EXCLUSION.finditer(lead):
        if not _PHRASE_END.search(lead, found.end()):
            return found[0]
    return ""


def stance_at(text: str, start: int, end: int) -> Stance:
    """Return how a text of any length stands to the mention at this place in it."""
    spans = line_sentences(text)
    first = spans[max(0, bisect_right(spans, (start, len(text))) - 1)][0] if spans else 0
    last = spans[min(len(spans) - 1, bisect_left(spans, end, key=lambda span: span[1]))][1] if spans else end
    sentence, at = text[first : max(last, end)], max(0, start - first)
    lead, tail = clause_before(sentence, at), _CLAUSE_END.split(text[end : min(last, end + _REACH)])[0]
    following = text[end + len(tail) : end + len(tail) + _REACH]
    remark = found[1] if (found := _REFERS_BACK.match(following)) else ""

    denial = denial_before(sentence, at)
    if not denial and (found := _DENIED_SUBJECT.match(tail) or _CALLED_WRONG.match(tail)):
        denial = found["words"]
    if not denial and (
        found := _DISOWNS.search(lead) or _CALLED_WRONG.match(remark.partition(".")[0]) or _NOT_SO.search(remark)
    ):
        denial = found[0].strip()
    return Stance(denial, hedge_in(lead), _is_set_aside(lead, tail, remark, following))


def _is_set_aside(lead: str, tail: str, remark: str, following: str) -> bool:
    # "12,000 was superseded by 15,000" sets aside what stands before it, and asserts what follows.
    if re.search(r"(?i)\b(?:replaced|superseded|succeeded) (?:by|with)\b|\bcorrected to\b", lead):
        return False
    about_it = re.split(r"(?i)\b(?:replacing|superseding|not|instead|rather|from)\b", tail)[0]
    if _DISPLACES.search(lead) or any(_DATES.search(part) for part in (lead, about_it, remark)):
        return True
    return bool(_REPORTED.search(lead + tail) and _CONTRAST.search(following[:120]))


def clause_from(text: str, start: int, end: int) -> str:
    """Return the words of a sentence from `start` to the end of the clause in which `end` lies."""
    found = _CLAUSE_END.search(text, end)
    return text[start : found.start() if found else len(text)]
