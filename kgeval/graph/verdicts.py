"""A verdict of support as a node that points to its claim. docs/graph.md describes the vocabulary."""

from pyoxigraph import Literal, NamedNode

from kgeval.graph.iris import decimal, minted
from kgeval.graph.records import date_time
from kgeval.graph.trig import Property, described
from kgeval.model.runs import Run
from kgeval.model.support import Support


def support_graph(slug: str) -> NamedNode:
    return minted("support", slug)


def verdict_turtle(claim: NamedNode, support: Support, run: Run) -> str:
    properties: list[Property] = [
        ("kg:verdictOf", claim),
        ("kg:verdict", Literal(support.verdict)),
        ("kg:reason", Literal(support.reason)),
        ("kg:decidedBy", Literal(support.decided_by)),
        ("kg:knownFrom", date_time(run.time)),
    ]
    if support.overrules:
        properties.append(("kg:verdictBeforeLabel", Literal(support.overrules)))
    if support.probability is not None:
        properties.append(("kg:probability", decimal(support.probability)))
    if evidence := support.evidence:
        properties += [
            ("kg:evidenceDocument", minted("document", evidence.document)),
            ("kg:evidenceStart", Literal(evidence.start)),
            ("kg:evidenceEnd", Literal(evidence.end)),
            ("kg:evidence", Literal(evidence.text)),
            *([("kg:evidencePage", Literal(evidence.page))] if evidence.page else []),
        ]
    return described(NamedNode(f"{claim.value}#verdict-{run.number}"), properties)
