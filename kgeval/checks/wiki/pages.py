"""Checks of pages: their types, aliases and event dates, and that a re-ingest adds none."""

from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode

from kgeval.checks.wiki.grading import NO_FACTS, WikiGrading, result
from kgeval.graph.iris import RdfTerm, iri, readable
from kgeval.graph.records import date_time
from kgeval.language.keys import type_key
from kgeval.language.names import name_of
from kgeval.language.values.dates import at_precision, required_period
from kgeval.model.gold.wiki import AliasesPreserved, EventDate, PageType, WikiItem, listed
from kgeval.model.output.results import CheckResult
from kgeval.model.wiki import WikiAlignment

_LISTED = 12


def check_page_type(
    grading: WikiGrading, item: WikiItem, check: PageType, found: WikiAlignment
) -> Iterator[CheckResult]:
    kind = "page_type_correct"
    terms: dict[str, RdfTerm] = {
        "pattern": _pattern(grading, item, found),
        "type": Literal(type_key(check.expected_type)),
    }
    faults = []
    if not grading.ask(item, kind, kind, terms):
        has = f"has the type {found.pages[0].type}" if found.pages and found.pages[0].type else "has no type"
        faults.append(f"{has}, where {check.expected_type} is wanted")
    yield _page_result(item, kind, check.entity_name, found, faults)


def check_aliases(
    grading: WikiGrading, item: WikiItem, check: AliasesPreserved, found: WikiAlignment
) -> Iterator[CheckResult]:
    kind, pattern = "aliases_preserved", _pattern(grading, item, found)
    lost = [
        alias
        for alias in listed(check.expected_aliases)
        if not grading.ask(item, kind, "alias_preserved", {"pattern": pattern, "name": Literal(name_of(alias).key)})
    ]
    yield _page_result(item, kind, check.entity_name, found, [f"lacks the aliases {', '.join(lost)}"] if lost else [])


def check_event_date(
    grading: WikiGrading, item: WikiItem, check: EventDate, found: WikiAlignment
) -> Iterator[CheckResult]:
    kind, pattern = "event_date_correct", _pattern(grading, item, found)
    faults = []
    for key, bound in (("event_start", "kg:eventStart"), ("event_end", "kg:eventEnd")):
        if text := getattr(check, key):
            period = required_period(text)
            period = at_precision(period, check.date_precision or period.precision) or period
            names = {"bound": iri(bound), "boundPrecision": iri(f"{bound}Precision"), "pattern": pattern}
            values = {"moment": date_time(period.start), "precision": Literal(period.precision)}
            if not grading.ask(item, kind, kind, {**names, **values}):
                given = getattr(found.pages[0], key) if found.pages else None
                faults.append(f"has {key} {given or 'missing'}, where {period} is wanted")
    yield _page_result(item, kind, check.entity_name, found, faults)


def check_no_duplicates(grading: WikiGrading, item: WikiItem, *_: object) -> Iterator[CheckResult]:
    kind = "no_duplicate_pages"
    if not grading.was_reingested:
        message = "No re-ingested wiki was given. Pass --reingested, or use `kgeval run wiki`."
        yield result(item, kind, "skipped", message)
        return
    is_unchanged = grading.ask(item, kind, "reingest_added", {}, expect=False)
    spoke = grading.has_facts(item, kind)
    if is_unchanged:
        yield result(item, kind, "pass") if spoke else result(item, kind, "fail", NO_FACTS)
        return
    added = []
    for row in grading.graph.run(grading.graph.query_text("reingest_additions", {})).records():
        if "key" in row:
            added.append(f"the fact {row['key'].value}: {readable(row['value'])} in {row['file'].value}")
        else:
            added.append(f"the page {row['file'].value}")
    more = f", and {len(added) - _LISTED} more" if len(added) > _LISTED else ""
    yield result(item, kind, "fail", f"The re-ingest added {'; '.join(added[:_LISTED])}{more}.")


def _pattern(grading: WikiGrading, item: WikiItem, found: WikiAlignment) -> NamedNode:
    return grading.write(item, {"kg:pageMatch": grading.page_nodes(found.pages)})


def _page_result(item: WikiItem, kind: str, name: str, found: WikiAlignment, faults: list[str]) -> CheckResult:
    if not faults:
        return result(item, kind, "pass")
    if not found.pages:
        return result(item, kind, "fail", f"No page has the name or an alias of {name}.")
    return result(item, kind, "fail", f"The page of {name} {' and '.join(faults)}.", found.pages[0].path, 1)
