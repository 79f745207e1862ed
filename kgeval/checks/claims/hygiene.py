"""Checks that claims are well formed. The rules themselves are the shapes in shapes/claims.ttl."""

from msgspec.structs import replace

from kgeval.checks.claims.grading import CheckName, Grading
from kgeval.checks.validation.shape_findings import Located, locate
from kgeval.graph.shacl.claim_nodes import RecordNodes
from kgeval.graph.shacl.direct import direct_results
from kgeval.language.keys import triple_key
from kgeval.model.claims import Claim

_JSON = CheckName("json", "valid_json", "hygiene")
_SUBJECTS = CheckName("subjects", "subjects_well_formed", "hygiene")
_PREDICATES = CheckName("predicates", "predicates_well_formed", "hygiene")
_CONSISTENCY = CheckName("consistency", "fields_consistent", "hygiene")
_FAULTS = {
    _SUBJECTS: "a subject that is not a plain ex: name",
    _PREDICATES: "a predicate that is not camelCase",
    _CONSISTENCY: "an anchor, confidence or hypothesis flag that does not fit",
}


def check_hygiene(grading: Grading) -> None:
    submission = grading.task.submission
    repairs = sorted({finding.rule for finding in submission.findings}) if submission else []
    faulty = _faulty_claims(grading)
    if not grading.says_something:
        for name in (_JSON, *_FAULTS):
            grading.record(name, grading.no_claims_message)
        return
    grading.record(_JSON, f"The claims are not clean JSON: {', '.join(repairs)}." if repairs else None)
    distinct = len(set(map(triple_key, grading.claims)))
    for name, fault in _FAULTS.items():
        claims = sorted(faulty[name], key=lambda claim: (claim.file, claim.line or 0))
        count = len(set(map(triple_key, claims)))
        message = f"{count} of {distinct} claims {'has' if count == 1 else 'have'} {fault}." if count else ""
        grading.score(name, "fail" if count else "pass", 1 - count / distinct, 1, message, next(iter(claims), None))


def _faulty_claims(grading: Grading) -> dict[CheckName, set[Claim]]:
    faulty: dict[CheckName, set[Claim]] = {name: set() for name in _FAULTS}
    for finding, nodes in _shape_findings(grading):
        grading.findings.append(replace(finding, document=grading.task.slug))
        name = {"subject": _SUBJECTS, "predicate": _PREDICATES}.get(finding.rule.partition("_")[0], _CONSISTENCY)
        faulty[name].update(grading.graph.claim_at[node] for node in nodes)
    # A useless or made-up anchor must not do better here than none.
    useless = ("irrelevant", "too_broad", "not_found")
    faulty[_CONSISTENCY].update(claim for claim, each in grading.assessed.items() if each.anchor.status in useless)
    grading.not_extra.update(*faulty.values())
    return faulty


def _shape_findings(grading: Grading) -> list[Located]:
    if not grading.claims or (grading.task.submission and "syntax" in grading.task.submission.lacks):
        return []
    nodes = grading.graph.claim_nodes()
    if grading.rules.engine == "pyshacl":
        from kgeval.graph.shacl.bundled import pyshacl_results

        results = pyshacl_results("claims", nodes)
    else:
        results = direct_results("claims", nodes)
    records = RecordNodes(nodes)
    return [locate(each, records) for each in results]
