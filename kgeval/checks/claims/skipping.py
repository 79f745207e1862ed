"""Skip the checks that an input's format can't carry."""

from msgspec.structs import replace

from kgeval.checks.claims.grading import Grading
from kgeval.model.claims import Capability
from kgeval.model.imports import CAPABILITIES

_NEEDS: dict[str, set[Capability]] = {
    "identity_hypothesis": {"flags"},
    "inference_made": {"flags"},
    "source_attested": {"predicates"},
    "trap_avoided": {"predicates", "direction"},
    "claims_anchored": {"anchors"},
    "extra_claims": {"anchors"},
    "valid_json": {"syntax"},
    "subjects_well_formed": {"syntax"},
    "predicates_well_formed": {"syntax"},
    "fields_consistent": {"syntax"},
}


def skip_what_is_not_carried(grading: Grading) -> None:
    submission = grading.task.submission
    if submission is None or not submission.lacks:
        return
    gold = grading.gold
    own: dict[tuple[str, str], set[Capability]] = {
        (each.id, "claim_recovered"): {"flags"} for each in gold.claims if each.negated
    }
    own |= {(each.id, "temporal_precision"): {"times"} for each in gold.temporal if each.valid_from or each.valid_to}
    # A format may carry quotes on only some of its records.
    lacks = submission.lacks | ({"anchors"} if all("anchors" in claim.lacks for claim in submission.claims) else set())
    skipped = set()
    for index, result in enumerate(grading.results):
        if missing := sorted(own.get((result.id, result.type), _NEEDS.get(result.type, set())) & lacks):
            what = CAPABILITIES.get(missing[0], "syntax of kgeval's to get wrong").partition(",")[0]
            message = f"The format {submission.format} has no {what}."
            grading.results[index] = replace(
                result, outcome="skipped", earned=0, possible=0, at_stake=0, message=message
            )
            skipped.add((result.id, result.type))
    grading.asks = [row for row in grading.asks if (row.id, row.type) not in skipped]
