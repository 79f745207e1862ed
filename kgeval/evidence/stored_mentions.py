"""The values in a text, as the `kg:unsupported` of a wiki's fact has them. Ids depend on this reading."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kgeval.language.values.dates import MONTHS
from kgeval.language.values.value import Value, stored_value

_TOKEN = re.compile(r"[^\s()\[\]*|\"“”;=]+")

_NUMBER_WORD = re.compile(
    r"(?i:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thir|fif|twenty|forty)"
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
            value = None if "(" in run else stored_value(run)
            if value and not (value.quantity and value.quantity.counted) and not run[-1].isspace():
                found.append(Mention(first.start(), first.start() + len(run), value))
    return tuple(found)


def whole_mentions(text: str) -> Iterator[Mention]:
    """Without those that are part of a longer one: not the 3 of "3 April 2026"."""
    reached = 0
    for mention in value_mentions(text):
        if mention.start >= reached:
            reached = mention.end
            yield mention
