"""Make gold of a person's labels: a fact of each right claim, and a trap of each wrong one."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.evidence.listing import claims_to_label
from kgeval.language.verbalising import spoken
from kgeval.model.claims import Claim
from kgeval.model.listed_claims import ListedClaim
from kgeval.pipeline.assessed import assess_input
from kgeval.read.labels import read_labels

_log = logging.getLogger(__name__)


def labelled_gold(inputs: Sequence[Path], labels: Path, docs: Path | None, doc: Path | None) -> dict[str, Any]:
    """Return gold of the labelled claims alone, so that a person has looked at all of it."""
    runs = [assess_input(path, docs, doc, None, support=False) for path in inputs]
    claims = {key: listed for run in runs for key, listed in claims_to_label(run).items()}
    rows = [row for row in read_labels(labels) if row.label in ("right", "wrong")]
    verdicts = {claims[row.id]: row.label == "right" for row in rows if row.id in claims}
    if not verdicts:
        remedy = "Give the input and the documents that were reviewed."
        raise KgevalError("labels no claim of this input right or wrong", remedy, labels)
    if len(verdicts) < len(rows):
        _log.warning("%s: labels left out, as the input lacks their claims: %d", labels, len(rows) - len(verdicts))
    return _wiki_gold(verdicts) if runs[0].pages else _claims_gold(verdicts)


def claim_item(claim: Claim) -> dict[str, Any]:
    """Return a claim's fields as an item of gold has them."""
    roles: dict[str, str] = {}
    for number, (role, value) in enumerate(() if claim.text else claim.qualifiers, 1):
        # Gold has one value for a role.
        roles[f"{role} {number}" if role in roles else role] = spoken(value)
    fields = {
        "s": spoken(claim.subject),
        "p": claim.predicate,
        "o": spoken(claim.object),
        "text": claim.text,
        "q": roles,
        "not": claim.negated,
        "from": str(claim.valid_from or ""),
        "to": str(claim.valid_to or ""),
    }
    return {key: value for key, value in fields.items() if value}


def _claims_gold(verdicts: Mapping[ListedClaim, bool]) -> dict[str, Any]:
    documents: dict[str, dict[str, list[dict[str, Any]]]] = defaultdict(dict)
    for listed, is_right in verdicts.items():
        fields = claim_item(listed.claim)
        # A trap is a bare triple, which the true claim with another qualifier, time or polarity would spring too.
        if not is_right and set(fields) != {"s", "p", "o"}:
            _log.warning(
                "%s: only a plain triple can be a trap, so this is left out: %s", listed.document, listed.claim
            )
            continue
        section, letter = ("claims", "G") if is_right else ("traps", "T")
        items = documents[listed.document].setdefault(section, [])
        items.append({"id": f"{letter}{len(items) + 1}", **fields})
    return {"documents": dict(sorted(documents.items()))}


def _wiki_gold(verdicts: Mapping[ListedClaim, bool]) -> dict[str, Any]:
    gold: dict[str, list[dict[str, Any]]] = {}
    for listed, is_right in verdicts.items():
        section, letter = ("expected_facts", "S") if is_right else ("known_distractors", "D")
        claim = listed.claim
        sentence = claim.text or f"{spoken(claim.subject)} {claim.predicate} {spoken(claim.object)}"
        check = {"type": "claim_in_wiki" if is_right else "claim_not_asserted", "claim": sentence}
        items = gold.setdefault(section, [])
        items.append({"id": f"{letter}{len(items) + 1}", "check": check})
    return gold
