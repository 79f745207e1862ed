"""One note in place of a flood of findings, where a wiki does not keep to a rule at all."""

import re
from collections.abc import Iterator, Mapping, Sequence

from kgeval.model.output.results import Finding
from kgeval.model.wiki import AssessedPage

_FLOOD = 20
_IN_AN_OUTLINE = re.compile(r"\s|-|[\w.-]+:: ")


def flood_notes(pages: Sequence[AssessedPage], counts: Mapping[str, int]) -> Iterator[tuple[str, Finding]]:
    """Yield each health rule whose findings, of which `counts` has the numbers, are summed up; with its note."""
    uncited, stale, red = (counts[rule] for rule in ("uncited_fact", "stale_page", "red_link"))
    # A few pages of a large notebook will have a web address for a source, or brackets that look like a citation.
    if uncited and sum(map(_cites, pages)) <= len(pages) // _FLOOD:
        yield _summed_up(
            "uncited_fact", "nothing_cited", f"This wiki does not cite sources, so {uncited:,} facts have none."
        )
    if stale >= _FLOOD and stale >= 0.9 * sum(each.page.updated is not None for each in pages):
        yield _summed_up(
            "stale_page", "wiki_dormant", f"The whole wiki is old: {stale:,} pages were last updated long ago."
        )
    if red >= _FLOOD and sum(map(_is_an_outline, pages)) > len(pages) / 2:
        message = f"{red:,} links lead to a page with no file, which in an outliner such as Logseq is a tag."
        yield _summed_up("red_link", "links_as_tags", message)


def _summed_up(rule: str, name: str, message: str) -> tuple[str, Finding]:
    return rule, Finding(rule=name, severity="info", message=f"{message} `--gate {rule}` lists them.")


def _cites(page: AssessedPage) -> bool:
    return (
        bool(page.page.citations)
        or any(each.rests_on for each in page.claims)
        or any(each.rests_on for each in page.statements)
    )


def _is_an_outline(page: AssessedPage) -> bool:
    return all(_IN_AN_OUTLINE.match(line) for line in page.page.text.split("\n") if line)
