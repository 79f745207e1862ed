"""The findings for a link that fits two pages, and for one to a heading that is gone."""

import re
from collections.abc import Iterator

from kgeval.language.words import fold
from kgeval.model.output.results import Finding
from kgeval.model.wiki import Page
from kgeval.read.wiki.index import WikiIndex
from kgeval.read.wiki.values import plain_text


def link_findings(page: Page, index: WikiIndex) -> Iterator[Finding]:
    for link in dict.fromkeys(page.links):
        target = index.target(link, page)
        if target is None or target.page is None:
            continue
        if target.rivals:
            paths = " and ".join(each.path for each in (target.page, *target.rivals[:2]))
            rule, message = "ambiguous_link", f"It fits {paths}, and was taken for the first. Give the folder too."
        elif (heading := index.heading_of(link)) and not _has_heading(target.page, heading):
            rule, message = "missing_heading", f"{target.page.path} has no heading {heading}."
        else:
            continue
        yield page.warning(rule, link.line, link.written, message)


def _has_heading(page: Page, name: str) -> bool:
    """A link may give the heading as a slug, with a number if it is the second of its name."""
    own = {_key(plain_text(each)) for each in (page.title, *page.headings)} | set(map(_key, page.headings))
    # Another page's headings may be embedded, and HTML may define an anchor.
    may_have_it = "![[" in page.text or re.search(
        rf"""(?:id|name)=["']{re.escape(name)}|\{{#{re.escape(name)}""", page.text
    )
    return not own.isdisjoint((_key(name), _key(re.sub(r"-\d+$", "", name)))) or bool(may_have_it)


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", fold(heading))
