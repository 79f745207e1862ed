"""A wiki's health, which needs no gold. Each rule is a saved query."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from kgeval.bundled import QUERIES
from kgeval.checks.wiki.floods import flood_notes
from kgeval.errors import require_one_of
from kgeval.graph.iris import readable
from kgeval.graph.sparql.parameters import bind_parameters, declared_parameters, parameter_terms
from kgeval.graph.sparql.templates import QueryTemplate, bundled_text
from kgeval.graph.wiki_graph import WikiGraph
from kgeval.io.time_limits import in_background
from kgeval.model.output.report import GATE_FAILED
from kgeval.model.output.results import CheckResult, Finding, Outcome, points
from kgeval.model.periods import timestamp
from kgeval.model.wiki import AssessedPage

# Each rule's dimension, and what it is found among.
RULES = {
    "orphan_page": ("organization", "pages"),
    "red_link": ("organization", "links"),
    "thin_page": ("coverage", "pages"),
    "stale_page": ("accuracy", "pages"),
    "duplicate_page": ("organization", "pages"),
    "uncited_fact": ("citation", "facts"),
    "source_disagreement": ("accuracy", "facts"),
    "unsupported_fact": ("accuracy", "facts"),
}
_METRICS = ("fact_support", "backlinks")
_DENSITY = "red_link_density"


@dataclass(frozen=True)
class HealthSettings:
    now: datetime
    thresholds: Mapping[str, float]
    # The most findings that a rule may have, or the highest density of red links.
    gates: Mapping[str, float]

    def __post_init__(self) -> None:
        for name in self.thresholds:
            require_one_of(name, RULES, "health rule")


class Health:
    def __init__(self, graph: WikiGraph, pages: Sequence[AssessedPage], settings: HealthSettings) -> None:
        self._settings = settings
        self._slugs = {each.page.path: each.page.slug for each in pages}
        self.sizes = {
            "pages": len(pages),
            "links": sum(len(each.links) for each in pages),
            "facts": sum(len(each.page.facts) for each in pages),
        }
        red = sum(target is None for each in pages for _, _, target in each.links)
        # Oxigraph lets other threads run, so the queries share the cores, and a signal need not wait for one to end.
        running = {name: in_background(partial(graph.run, self._query(name))) for name in (*RULES, *_METRICS)}
        self._rows = {rule: running[rule].result().records() for rule in RULES}
        self._metrics = {name: running[name].result().records() for name in _METRICS}
        floods = flood_notes(pages, {rule: len(rows) for rule, rows in self._rows.items()})
        # Whoever sets a rule's gate or threshold wants its findings.
        self._notes = {rule: note for rule, note in floods if rule not in {*settings.gates, *settings.thresholds}}
        self._measures: dict[str, float] = {rule: len(rows) for rule, rows in self._rows.items()}
        self._measures[_DENSITY] = points(red / self.sizes["links"]) if red else 0
        self._broken = {name for name, most in settings.gates.items() if self._measures.get(name, 0) > most}

    def findings(self) -> Iterator[Finding]:
        yield from self._notes.values()
        for rule, rows in self._rows.items():
            if rule in self._notes:
                continue
            for row in rows:
                page = row["page"].value
                yield Finding(
                    rule=rule,
                    severity="error" if rule in self._broken else "warning",
                    document=self._slugs[page],
                    file=page,
                    line=int(row["line"].value) if "line" in row else 1,
                    value=row["value"].value,
                    message=row["message"].value,
                )
        for name in sorted(self._broken):
            message = f"{name} is {self._measures[name]:g}, and its gate allows {self._settings.gates[name]:g}."
            yield Finding(rule=GATE_FAILED, severity="error", value=name, message=message)

    def results(self, has_sources: bool) -> Iterator[CheckResult]:
        """Yield a check for each rule, for a wiki with no gold: the share that is free of it. Only a gate fails."""
        for rule, (dimension, among) in RULES.items():
            count, size = len(self._rows[rule]), self.sizes[among]
            result = partial(CheckResult, id=rule, document="wiki", type="health", dimension=dimension)
            if not self.sizes["pages"]:
                yield result(outcome="fail", earned=0, possible=1, message="The wiki has no pages.")
            elif not size or (rule == "unsupported_fact" and not has_sources):
                why = "The sources were not given. Pass --docs." if size else f"The wiki has no {among}."
                yield result(outcome="skipped", earned=0, possible=0, message=why)
            else:
                outcome: Outcome = "fail" if rule in self._broken else "pass"
                share = points(max(0, 1 - count / size))
                yield result(outcome=outcome, earned=share, possible=1, message=f"{count} of {size} {among}.")

    def metrics(self) -> dict[str, Any]:
        numeric = ("line", "confirm", "contradict")
        support = [
            {name: int(term.value) if name in numeric else readable(term) for name, term in row.items()}
            for row in self._metrics["fact_support"]
        ]
        return {
            "health": {rule: len(rows) for rule, rows in self._rows.items()},
            _DENSITY: self._measures[_DENSITY],
            "backlinks": {row["page"].value: int(row["backlinks"].value) for row in self._metrics["backlinks"]},
            "fact_support": support,
        }

    def _query(self, rule: str) -> str:
        template = QueryTemplate(rule, bundled_text(QUERIES / "saved" / f"{rule.replace('_', '-')}.rq"))
        offered = {"now": timestamp(self._settings.now), "threshold": self._settings.thresholds.get(rule)}
        declared = (each.name for each in declared_parameters(template))
        given = {name: offered[name] for name in declared if offered[name] is not None}
        return bind_parameters(template, parameter_terms(template, given))
