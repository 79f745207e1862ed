"""Find the words in which a claim and a passage differ. They guide the eye, and have no part in any verdict."""

import re
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from kgeval.language.words import content_of
from kgeval.reports.html.entries import Span

# A figure with its separators, or a word.
_WORD = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d_]+(?:['’][^\W\d_]+)?")
_CAMEL_CASE = re.compile(r"[a-z]+(?:[A-Z][a-z]*)+")
_CAMEL_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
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
_MOST_MARKS = 40
_MOST_RIVALS = 6
_LONGEST_REASON = 500
_MOST_WORDS_EDITED = 300


class Differences(NamedTuple):
    in_claim: list[Span]
    in_passage: list[Span]


def differences(claim: str, passage: str, reason: str = "", start: int = 0) -> Differences:
    """Return the words that the verdict's reason names; or else those that one text has and the other lacks.

    The claim's words before `start` are not missed if the passage lacks them.
    """
    named = _named_in(reason)
    in_claim, in_passage = _places_of(named.get("claim"), claim), _places_of(named.get("source"), passage)
    # A denial or a hedge has no counterpart in the claim, nor has what the source never gives one in the passage.
    if len(named) == 1 and (in_claim or in_passage):
        return Differences(in_claim, in_passage)
    in_claim = in_claim or [span for span in words_lacking(claim, passage) if span[0] >= start]
    return Differences(in_claim, in_passage or _rivals(claim, in_claim, passage))


def words_changed(before: str, after: str) -> tuple[list[Span], list[Span]]:
    """Return the words of each of two texts that an edit of the one into the other would touch."""
    old, new = (list(islice(_WORD.finditer(text), _MOST_WORDS_EDITED)) for text in (before, after))
    edits = SequenceMatcher(None, [word[0] for word in old], [word[0] for word in new], autojunk=False).get_opcodes()
    removed, added = [], []
    for edit, old_start, old_end, new_start, new_end in edits:
        if edit != "equal":
            removed += [word.span() for word in old[old_start:old_end]]
            added += [word.span() for word in new[new_start:new_end]]
    return removed, added


def words_lacking(text: str, other: str) -> list[Span]:
    """Return the words of a text that carry meaning, and that the other has in no form."""
    known = content_of(other, identifier=True)
    prefixes = {found.start() for found in _PREFIX.finditer(text) if not found[0][0].isdigit()}
    lacking = []
    for word in _WORD.finditer(text):
        if word.start() in prefixes or _is_among(word[0], known):
            continue
        parts = list(_CAMEL_PART.finditer(text, *word.span())) if _CAMEL_CASE.fullmatch(word[0]) else [word]
        lacking += [part.span() for part in parts if not _is_among(part[0], known)]
    return lacking[:_MOST_MARKS]


def _is_among(word: str, known: frozenset[str]) -> bool:
    return content_of(word) <= known or (word[0].isdigit() and re.sub(r"\D", "", word) in known)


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
    hump = r"(?<=[a-z])(?=[A-Z])"
    whole = rf"(?:(?<![^\W_])|{hump})(?i:{pattern})(?:(?![^\W_]|[.,]\d)|{hump})"
    return [found.span() for found in islice(re.finditer(whole, text), _MOST_MARKS)]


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
