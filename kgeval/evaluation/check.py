"""`kgeval check`, as a function."""

from collections.abc import Collection
from datetime import datetime
from pathlib import Path

from kgeval.evaluation.check_claims import check_claims
from kgeval.evaluation.claim_inputs import read_claim_inputs
from kgeval.formats.suite import read_suite
from kgeval.formats.text import AnyPath, optional_path
from kgeval.model.periods import instant
from kgeval.model.report import Report
from kgeval.model.runs import DEFAULT_SOURCE, DEFAULT_TIME_LIMIT, QueryLimits, Run


def check(
    input: AnyPath,
    gold: AnyPath | None = None,
    *,
    docs: AnyPath | None = None,
    doc: AnyPath | None = None,
    tier: str | None = None,
    only: Collection[str] = (),
    export: AnyPath | None = None,
    store: AnyPath | None = None,
    source: str = DEFAULT_SOURCE,
    now: str | datetime | None = None,
    timeout: float = DEFAULT_TIME_LIMIT,
    allow_network: bool = False,
) -> Report:
    """Score claims against a suite's gold; with no gold, check their anchors and hygiene.

    The arguments are those of `kgeval check`. Raises KgevalError if the check can't be run.
    """
    suite = read_suite(Path(gold)) if gold is not None else None
    slugs = [only] if isinstance(only, str) else only
    inputs = read_claim_inputs(Path(input), suite, optional_path(docs), optional_path(doc), tier, slugs)
    report = check_claims(inputs, suite, Run(instant(now)), QueryLimits(timeout, allow_network), optional_path(export))
    if store is not None:
        from kgeval.evaluation.record_inputs import claim_records
        from kgeval.evaluation.store import load_records

        load_records(claim_records(inputs, suite), Path(store), source, now)
    return report
