"""Find a value, a name or a citation inside running text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kgeval.language.names import name_of
from kgeval.language.values.dates import MONTHS
from kgeval.language.values.value import Value, parse_value
from kgeval.language.words import fold, words

_TOKEN = re.compile(r"[^\s()\[\]*|\"“”;=]+")
_NUMBER_WORD = re.compile(
    r"(?i:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thir|fif|twenty|forty)"
)
_DENIAL = re.compile(
    r"(?i)(?:(?:\b(?:not|never|neither|nor|rather than|instead of)|n['’]t)(?! only| just)(?: \w+)?"
    r"|\b(?:know|sure|unclear|say) (?:whether|if)(?: \w+){0,3}) ?$"
)
_LONGEST = 6


class Mention(NamedTuple):
    start: int
    end: int
    value: Value


@lru_cache(maxsize=512)
def value_mentions(text: str) -> tuple[Mention, ...]:
    """Each run of words that reads as a date or a quantity, longest first at each place."""
    tokens, found = list(_TOKEN.finditer(text)), []
    for index, first in enumerate(tokens):
        after = tokens[index + 1][0] if index + 1 < len(tokens) else ""
        leads = (
            first[0].lower().strip(".") in MONTHS
            or first[0].lower() in ("between", "over", "under")
            or len(first[0]) < 4
        )
        if not (any(map(str.isdigit, first[0])) or _NUMBER_WORD.match(first[0]) or (leads and after[:1].isdigit())):
            continue
        for last in reversed(tokens[index : index + _LONGEST]):
            run = text[first.start() : last.end()].rstrip(".,:!?")
            value = None if "(" in run else parse_value(run)
            if value and not (value.quantity and value.quantity.counted) and not run[-1].isspace():
                found.append(Mention(first.start(), first.start() + len(run), value))
    return tuple(found)


def whole_mentions(text: str, ranges: bool = True) -> Iterator[Mention]:
    """Without those that are part of a longer one: not the 3 of "3 April 2026"."""
    reached = 0
    for mention in value_mentions(text):
        if mention.start >= reached and (ranges or not mention.value.is_range):
            reached = mention.end
            yield mention


def places_of(wanted: str, text: str) -> list[tuple[int, int]]:
    """Where the text has these whole words, or this date or amount in any spelling."""
    if gold := parse_value(wanted):
        places = [(each.start, each.end) for each in whole_mentions(text, gold.is_range) if each.value.states(gold)]
        if places or not (gold.quantity and gold.quantity.counted):
            return places
    parts = list(name_of(wanted).words)
    if not parts or (not wanted.isascii() and re.search("[\u3040-\u9fff]", wanted)):
        return [found.span() for found in re.finditer(re.escape(wanted), text)]
    spans = [
        (word, token.span())
        for token in re.finditer(r"\S+", text)
        for word in words(re.sub(r"['’]s\b", "", token[0]).replace("&", " and "))
    ]
    starts = (at for at in range(len(spans)) if [word for word, _ in spans[at : at + len(parts)]] == parts)
    return [(spans[at][1][0], spans[at + len(parts) - 1][1][1]) for at in starts]


def is_denied(before: str) -> bool:
    """Whether the text that leads up to a mention takes it back: "it is not", "I don't know whether it is"."""
    return bool(_DENIAL.search(before[-60:]))


def cites(text: str, token: str) -> bool:
    """Whether the text has the source's id, whole: DOC-1 is in "[doc_01, p. 2]" and not in "DOC-10"."""
    parts = re.findall(r"\d+|[^\W\d_]+", fold(re.sub(r"(?i)\.(?:md|txt|pdf)$", "", token.strip("[] "))))
    pattern = r"[\W_]{0,2}".join(
        f"0*{part.lstrip('0') or 0}" if part.isdecimal() else re.escape(part) for part in parts
    )
    return bool(parts) and bool(re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", fold(text)))
