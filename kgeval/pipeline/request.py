"""What a check is asked to do, with its paths and times parsed, and the steps that several kinds of input share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from kgeval.judges.runner import JudgeRunner
from kgeval.model.claims import Claim
from kgeval.model.exhibits import Exhibits
from kgeval.model.gold.suite import Extensions
from kgeval.model.output.results import Finding
from kgeval.model.runs import Parallelism, QueryLimits


@dataclass(frozen=True, kw_only=True)
class CheckRequest:
    """The fields are the arguments of `kgeval.check`."""

    input: Path
    gold: Path | None
    docs: Path | None
    doc: Path | None
    from_format: str | None
    tier: str | None
    only: tuple[str, ...]
    complete: bool
    ontology: Path | None
    ids: Path | None
    reingested: Path | None
    answers: Path | None
    thresholds: Mapping[str, float]
    gates: Mapping[str, float]
    export: Path | None
    store: Path | None
    source: str
    # None leaves a store to read the clock itself, once it has its lock.
    now: datetime | None
    panel: JudgeRunner
    limits: QueryLimits
    parallelism: Parallelism
    native_shacl: bool
    exhibits: Exhibits | None

    def ontology_findings(self, claims: Mapping[str, Sequence[Claim]]) -> list[Finding]:
        if self.ontology is None:
            return []
        from kgeval.checks.ontology_fit import OntologyFit
        from kgeval.language.predicates.matcher import predicate_matcher
        from kgeval.read.ontologies import read_ontology

        fit = OntologyFit(read_ontology(self.ontology)[0], predicate_matcher(Extensions()))
        # A graph with no documents is checked against each, and has the same faults each time.
        found = (each for slug in claims for each in fit.findings(slug, claims[slug]))
        return list({replace(each, document=None): each for each in found}.values())
