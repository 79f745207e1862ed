"""The check that claims are true to their source, and a finding for each that is not."""

from collections import Counter
from collections.abc import Hashable

from msgspec import UNSET
from msgspec.structs import replace

from kgeval.checks.claims.grading import CheckName, Grading
from kgeval.graph.verdicts import support_graph
from kgeval.language.keys import triple_key
from kgeval.model.claims import AssessedClaim, Claim
from kgeval.model.output.results import Outcome, Severity
from kgeval.model.output.support import SUPPORT_RULES
from kgeval.model.support import SupportVerdict, as_a_sentence

_SUPPORTED = CheckName("support", "claims_supported", "support")
_JUDGED = CheckName("support", "claims_judged", "support")
# A flagged claim loses its own point and these, which is more than any extra claim can earn.
PENALTY = 2


def check_support(grading: Grading) -> None:
    """Score the document's verdicts. Supported claims earn a point each, and with gold no more than it has facts."""
    judged = [each for each in grading.assessed.values() if each.support]
    if not judged:
        return
    for each in judged:
        _note(grading, each)
    # A fact that is claimed twice counts once, by the worse of its verdicts.
    worst_last = sorted(judged, key=lambda each: each.is_flagged)
    verdicts = {_fact(each.claim): each.support for each in worst_last if each.support}
    if failures := [support.failure for support in verdicts.values() if support.failure]:
        grading.leave_unscored(_JUDGED, len(failures), failures[0])

    earning = {_fact(each.claim) for each in judged if each.can_earn}
    earned = sum(verdicts[fact].verdict == "supported" for fact in earning)
    if grading.task.gold:
        earned = min(earned, max(1, len(grading.gold_facts)))
    counts = Counter(support.verdict for support in verdicts.values())
    false = counts["contradicted"] + counts["unsupported"]
    if false:
        _score_with_false_claims(grading, [each for each in judged if each.is_flagged], counts, earned)
    elif earned:
        grading.score(_SUPPORTED, _outcome(grading), earned, earned, "")
    else:
        grading.score(_SUPPORTED, "skipped", 0, 0, "No claim of this document could be verified.")


def _score_with_false_claims(
    grading: Grading, flagged: list[AssessedClaim], counts: Counter[SupportVerdict], earned: int
) -> None:
    grading.graph.add_verdicts(each.claim for each in flagged)
    contradicted, unsupported = counts["contradicted"], counts["unsupported"]
    false = contradicted + unsupported
    message = f"Of {counts.total()} claims, {contradicted} are contradicted and {unsupported} unsupported."
    first = next((each for each in flagged if each.support and each.support.verdict == "contradicted"), flagged[0])
    grading.score(_SUPPORTED, _outcome(grading), earned - PENALTY * false, earned + false, message, first.claim)


def _outcome(grading: Grading) -> Outcome:
    """The check fails for a contradicted claim. An unsupported one costs points, and is only a warning."""
    graph = {"support": support_graph(grading.task.slug)}
    return "pass" if grading.ask(_SUPPORTED, "claim_contradicted", graph, expect=False) else "fail"


def _fact(claim: Claim) -> Hashable:
    return triple_key(claim), claim.negated, claim.valid_from, claim.valid_to


def _note(grading: Grading, assessed: AssessedClaim) -> None:
    claim, support = assessed.claim, assessed.support
    if support and support.is_flagged:
        severity: Severity = "error" if support.verdict == "contradicted" else "warning"
        finding = claim.finding(
            SUPPORT_RULES[support.verdict], severity, grading.task.slug, str(claim), as_a_sentence(support.reason)
        )
    elif support and support.is_elsewhere and claim not in grading.refused_anchors:
        message = "The claim is true to the source, but its quote does not show it. Quote the words that do."
        finding = claim.finding("anchor_unsupported", "warning", grading.task.slug, claim.quote, message)
    else:
        return
    probability = UNSET if support.probability is None else support.probability
    grading.findings.append(replace(finding, evidence=support.evidence or UNSET, probability=probability))
