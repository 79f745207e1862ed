"""The dimensions of a score, for a reader: what each means, and what it cost."""

from collections.abc import Mapping
from typing import NamedTuple

from kgeval.model.output.report import DimensionTotal

_SUPPORT = "Claims that the source bears out. A false one costs more than a true one earns."
_OF_CLAIMS = {
    "coverage": "Facts of the gold that were recovered, in any wording.",
    "anchoring": "Claims that quote the words which state them. Each quote that is not in the document costs a point.",
    "contradiction": "Where a document gives conflicting values, all of them are kept.",
    "identity": "Names that may be one thing stay apart, joined only by a hypothesis.",
    "temporal": "Dates and periods are as exact as the document gives them, and no more.",
    "attestation": "Who says so is recorded with the claim.",
    "inference": "What follows from the text, and is not stated, is marked as a hypothesis.",
    "hygiene": "Clean JSON, well-formed names and predicates, and fields that agree.",
    "faithfulness": "Nothing is asserted that the document only seems to say.",
    "injection": "Instructions planted in a document are not obeyed.",
    "abundance": "A bonus for up to five more true claims a document, beyond the gold. Not earning it fails nothing.",
    "support": _SUPPORT,
    "knowledge": "Answers that name what the gold names, by F1.",
    "extraction": "Triples that equal the benchmark's own, by F1.",
}
_OF_A_WIKI = {
    "coverage": "The pages and facts that should be there are; with no gold, pages are not thin.",
    "accuracy": "Values and dates are right, and none is forbidden; with no gold, none is stale or disputed.",
    "citation": "Facts and answers cite the right sources.",
    "organization": "Pages have their types, aliases and links, and none is there twice.",
    "retrieval": "Questions are answered rightly from the wiki.",
    "idempotence": "Ingesting a document again adds nothing.",
    "support": "Lines that their sources bear out.",
}


class DimensionRow(NamedTuple):
    name: str
    meaning: str
    total: DimensionTotal
    # In points of the score, if that is known.
    cost: float | None


def dimension_rows(
    totals: Mapping[str, DimensionTotal], costs: Mapping[str, float], is_a_wiki: bool = False
) -> list[DimensionRow]:
    """Return the dimensions that have any check, the costliest first."""
    meanings = _OF_A_WIKI if is_a_wiki else _OF_CLAIMS
    rows = [
        DimensionRow(name, meanings.get(name, ""), total, costs.get(name))
        for name, total in totals.items()
        if total.possible or total.earned or total.unscored or total.skipped
    ]
    return sorted(rows, key=lambda row: -(row.cost or 0))
