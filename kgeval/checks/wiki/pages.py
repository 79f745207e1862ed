"""Checks of pages: their types, aliases and event dates, and that a re-ingest adds none."""

from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode

from kgeval.checks.wiki.grading import NO_FACTS, Verdict, WikiGrading
from kgeval.evidence.wiki import type_key
from kgeval.graph.iris import iri, readable
from kgeval.graph.records import date_time
from kgeval.language.names import name_of
from kgeval.language.values.dates import at_precision, required_period
from kgeval.model.gold.wiki import AliasesPreserved, EventDate, NoDuplicates, PageType, WikiItem, listed
from kgeval.model.wiki import Page

_LISTED = 12


def check_page_type(grading: WikiGrading, item: WikiItem, check: PageType) -> Iterator[Verdict]:
    kind = "page_type_correct"
    pages, pattern = _find(grading, item, check.entity_name)
    if grading.ask(item, kind, kind, {"pattern": pattern, "type": Literal(type_key(check.expected_type))}):
        yield Verdict(kind, "pass")
    else:
        has = f"has the type {pages[0].type}" if pages and pages[0].type else "has no type"
        yield _failure(kind, check.entity_name, pages, f"{has}, where {check.expected_type} is wanted")


def check_aliases(grading: WikiGrading, item: WikiItem, check: AliasesPreserved) -> Iterator[Verdict]:
    kind = "aliases_preserved"
    pages, pattern = _find(grading, item, check.entity_name)
    lost = [
        alias
        for alias in listed(check.expected_aliases)
        if not grading.ask(item, kind, "alias_preserved", {"pattern": pattern, "name": Literal(name_of(alias).key)})
    ]
    yield (
        _failure(kind, check.entity_name, pages, f"lacks the aliases {', '.join(lost)}")
        if lost
        else Verdict(kind, "pass")
    )


def check_event_date(grading: WikiGrading, item: WikiItem, check: EventDate) -> Iterator[Verdict]:
    kind = "event_date_correct"
    pages, pattern = _find(grading, item, check.entity_name)
    faults = []
    for key, bound in (("event_start", "kg:eventStart"), ("event_end", "kg:eventEnd")):
        if text := getattr(check, key):
            period = required_period(text)
            period = at_precision(period, check.date_precision or period.precision) or period
            terms = {"bound": iri(bound), "boundPrecision": iri(f"{bound}Precision"), "pattern": pattern}
            if not grading.ask(
                item, kind, kind, {**terms, "moment": date_time(period.start), "precision": Literal(period.precision)}
            ):
                faults.append(f"has {key} {(pages and getattr(pages[0], key)) or 'missing'}, where {period} is wanted")
    yield _failure(kind, check.entity_name, pages, " and ".join(faults)) if faults else Verdict(kind, "pass")


def check_no_duplicates(grading: WikiGrading, item: WikiItem, _: NoDuplicates) -> Iterator[Verdict]:
    kind = "no_duplicate_pages"
    if not grading.was_reingested:
        yield Verdict(kind, "skipped", "No re-ingested wiki was given. Pass --reingested, or use `kgeval run wiki`.")
        return
    unchanged, spoke = grading.ask(item, kind, "reingest_added", {}, expect=False), grading.has_facts(item, kind)
    if unchanged:
        yield Verdict(kind, "pass") if spoke else Verdict(kind, "fail", NO_FACTS)
        return
    rows = grading.graph.run(grading.graph.query_text("reingest_additions", {})).records()
    added = [
        f"the fact {row['key'].value}: {readable(row['value'])} in {row['file'].value}"
        if "key" in row
        else f"the page {row['file'].value}"
        for row in rows
    ]
    more = f", and {len(added) - _LISTED} more" if len(added) > _LISTED else ""
    yield Verdict(kind, "fail", f"The re-ingest added {'; '.join(added[:_LISTED])}{more}.")


def _find(grading: WikiGrading, item: WikiItem, name: str) -> tuple[list[Page], NamedNode]:
    pages = grading.pages(name)
    return pages, grading.align(item, {"kg:pageMatch": [grading.graph.node(page.path) for page in pages]})


def _failure(kind: str, name: str, pages: list[Page], problem: str) -> Verdict:
    if not pages:
        return Verdict(kind, "fail", f"No page has the name or an alias of {name}.")
    return Verdict(kind, "fail", f"The page of {name} {problem}.", pages[0].path, 1)
