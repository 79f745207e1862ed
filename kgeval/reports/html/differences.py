"""Find the words in which a claim and a passage differ. They guide the eye, and have no part in any verdict."""

import re
from typing import NamedTuple

from kgeval.language.words import content_of
from kgeval.reports.html.entries import Span

# A figure with its separators, or a word.
_WORD = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)?")
_PREFIX = re.compile(r"(?<!\S)\w+:(?=\S)")
# The ways in which a verdict's reason names the words of the source, and those of the claim.
_NAMED = [
    re.compile(r"(?i)(?:source says|table has) (?P<source>.+?)(?: under .+)?, not (?P<claim>.+?)(?: exactly)?\.?$"),
    re.compile(r"(?i)source says (?P<source>.+?), which "),
    re.compile(r"(?i)quote is about (?P<source>.+?), and the claim is about (?P<claim>.+?)\.?$"),
    re.compile(r"(?i)source never gives (?P<claim>.+?)\.?$"),
    re.compile(r'(?i)source \w+ it \("(?P<source>.+?)"\)'),
]
# More marks than these point at nothing.
_MOST_RIVALS = 6
_LONGEST_REASON = 500


class Differences(NamedTuple):
    in_claim: list[Span]
    in_passage: list[Span]


def differences(claim: str, passage: str, reason: str = "") -> Differences:
    """Return the words that the verdict's reason names; or else those that one text has and the other lacks."""
    named = _named_in(reason)
    in_claim, in_passage = _places_of(named.get("claim"), claim), _places_of(named.get("source"), passage)
    if in_passage and "claim" not in named:
        return Differences([], in_passage)
    in_claim = in_claim or words_lacking(claim, passage)
    return Differences(in_claim, in_passage or _rivals(claim, in_claim, passage))


def words_lacking(text: str, other: str) -> list[Span]:
    """Return the words of a text that carry meaning, and that the other has in no form."""
    known = content_of(other, identifier=True)
    prefixes = {found.start() for found in _PREFIX.finditer(text) if not found[0][0].isdigit()}
    lacking = []
    for word in _WORD.finditer(text):
        if word.start() not in prefixes and not _is_among(word[0], known):
            lacking.append(word.span())
    return lacking


def _is_among(word: str, known: frozenset[str]) -> bool:
    if word[0].isdigit() and re.sub(r"\D", "", word) in known:
        return True
    whole = content_of(word)
    parts = content_of(word, identifier=True) - whole
    return whole <= known or (bool(parts) and parts <= known)


def _named_in(reason: str) -> dict[str, str]:
    for pattern in _NAMED:
        if found := pattern.search(reason[:_LONGEST_REASON]):
            return {side: words.strip('"') for side, words in found.groupdict().items()}
    return {}


def _places_of(phrase: str | None, text: str) -> list[Span]:
    if not phrase:
        return []
    # A name has hyphens where the reason has spaces, and a source may break a line anywhere.
    pattern = r"[\s_-]+".join(map(re.escape, re.split(r"[\s_-]+", phrase)))
    return [found.span() for found in re.finditer(rf"(?i)(?<![^\W_]){pattern}(?![^\W_]|[.,]\d)", text)]


def _rivals(claim: str, marked: list[Span], passage: str) -> list[Span]:
    """Return the passage's own figures if a figure of the claim is marked, and its own names if a name is."""
    kinds = {_kind(claim, span) for span in marked} - {"word"}
    rivals = [span for span in words_lacking(passage, claim) if _kind(passage, span) in kinds]
    return rivals if len(rivals) <= _MOST_RIVALS else []


def _kind(text: str, span: Span) -> str:
    start, end = span
    if any(letter.isdigit() for letter in text[start:end]):
        return "figure"
    before = text[max(0, start - 60) : start]
    opens_a_sentence = not before.strip() or before.rstrip()[-1] in ".!?"
    is_in_a_node = re.search(r"(?<!\S)[a-z]+:\S*$", before)
    return "name" if is_in_a_node or (text[start].isupper() and not opens_a_sentence) else "word"
