"""Choose the heading that stands for a page's title."""

import re

from kgeval.read.wiki.front_matter import WIKI_LINK
from kgeval.read.wiki.markdown import Line

_SECTION = re.compile(
    r"(?:key |main |current |open |related |external |further |change |revision |version )?"
    r"(?:history|superseded|facts|summary|overview|introduction|background|description|details|context|status|timeline"
    r"|usage|notes|questions|sources|references|citations|links|backlinks|pages|relationships|properties|contents|reading)"
    r"|related|see also|about|features|functionality",
    re.IGNORECASE,
)


def title_heading(lines: list[Line]) -> str | None:
    """Return the heading that opens the page, or else its one heading of level 1, but never a usual section's."""
    named = [line for line in lines if line.heading_level and not is_a_usual_section(_plain(line))]
    if named and named[0] is lines[0]:
        return _plain(named[0])
    # Further down, a lower heading opens a section, and one in a bullet heads only that bullet.
    highest = [line for line in named if line.heading_level == 1 and not line.is_nested]
    return _plain(highest[0]) if len(highest) == 1 else None


def is_a_usual_section(heading: str) -> bool:
    return bool(_SECTION.fullmatch(heading.rstrip(":")))


def _plain(heading: Line) -> str:
    return WIKI_LINK.sub(r"\1", heading.text).strip("*_ ")
