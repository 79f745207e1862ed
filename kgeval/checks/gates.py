"""Fail a run that has more findings of a rule than its gate allows."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from kgeval.bundled import SHAPES
from kgeval.errors import require_one_of
from kgeval.model.gold.suite import SourceFile
from kgeval.model.output.report import GATE_FAILED, Report
from kgeval.model.output.results import Finding

# Beside these, a gate may name any shape.
RULES = [
    "anchor_irrelevant",
    "anchor_normalised",
    "anchor_not_found",
    "anchor_too_broad",
    "ambiguous_link",
    "anchor_unsupported",
    "answer_repeated",
    "answer_unknown",
    "answer_unreadable",
    "answers_missing",
    "call_failed",
    "citation_ambiguous",
    "citation_unresolved",
    "citation_wrong",
    "claim_contradicted",
    "claim_unreadable",
    "claim_unsupported",
    "claims_guessed",
    "claims_missing",
    "code_fence",
    "conflict",
    "conflicts_unlisted",
    "date_ambiguous",
    "date_unreadable",
    "document_mismatch",
    "document_missing",
    "document_unknown",
    "document_unreadable",
    "domain_breach",
    "duplicate_claim",
    "fact_unreadable",
    "field_repaired",
    "field_unreadable",
    "fields_dropped",
    "format_limits",
    "front_matter_invalid",
    "gold_unreviewed",
    "json_repaired",
    "judge_adapted",
    "labels_empty",
    "labels_outdated",
    "lines_conflict",
    "links_as_tags",
    "missing_heading",
    "namesakes",
    "not_an_array",
    "nothing_cited",
    "page_lost",
    "page_unreadable",
    "range_breach",
    "reasoning_block",
    "relation_outside_ontology",
    "several_arrays",
    "shape_timed_out",
    "shape_unused",
    "source_unreadable",
    "surrounding_text",
    "truncated",
    "unfenced_json",
    "unknown_key",
    "wiki_dormant",
    "wrapped_array",
    "wrong_merge",
]


def with_gates(report: Report, gates: Mapping[str, float], shapes: Iterable[SourceFile]) -> Report:
    """Return the report with a finding for each gate that fails. What a baseline knew already does not count."""
    # A wiki's health rules have been gated with its checks.
    health = [*report.metrics["health"], "red_link_density"] if "health" in report.metrics else []
    texts = [(SHAPES / "claims.ttl").read_text(encoding="utf-8"), *(each.text for each in shapes)]
    named_shapes = re.findall(r"(?m)^\S*?([\w-]+)>?\s+a\s+sh:", "\n".join(texts))
    valid = dict.fromkeys([*health, *RULES, *named_shapes, *(each.rule for each in report.findings)])
    counts = Counter(finding.rule for finding in report.findings if not finding.known)
    own = {rule: most for rule, most in sorted(gates.items()) if rule not in health}
    failed = []
    for rule, most in own.items():
        require_one_of(rule, valid, "rule")
        if counts[rule] > most:
            message = f"{rule} is {counts[rule]}, and its gate allows {most:g}."
            failed.append(Finding(rule=GATE_FAILED, severity="error", value=rule, message=message))
    if not own:
        return report
    return replace(report, findings=(*failed, *report.findings), metrics=report.metrics | {"gates": own})
