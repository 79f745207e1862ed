"""Choose the heading that stands for a page's title."""

import re

from kgeval.formats.front_matter import WIKI_LINK
from kgeval.formats.markdown import Line

_SECTION = re.compile(
    r"(?:key |main |current |open |related |external |further |change |revision |version )?"
    r"(?:history|superseded|facts|summary|overview|introduction|background|description|details|context|status|timeline"
    r"|notes|questions|sources|references|citations|links|backlinks|pages|relationships|properties|contents|reading)"
    r"|related|see also|about",
    re.IGNORECASE,
)


def title_heading(lines: list[Line]) -> str | None:
    """The heading that opens the page, or else the one that outranks the rest. Never the name of a usual section."""
    headings = [line for line in lines if line.heading_level]
    named = [line for line in headings if not _SECTION.fullmatch(_plain(line).rstrip(":"))]
    if not named:
        return None
    if named[0] is lines[0]:
        return _plain(named[0])
    top = min(line.heading_level for line in headings)
    highest = [line for line in named if line.heading_level == top]
    if len(highest) == 1 and (top == 1 or highest[0] is headings[0]):
        return _plain(highest[0])
    return None


def _plain(heading: Line) -> str:
    return WIKI_LINK.sub(r"\1", heading.text).strip("*_ ")
