"""Pool what one or more runs claimed into gold that a person can edit."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import yaml

from kgeval.curation.labelled import claim_item, labelled_gold
from kgeval.errors import KgevalError, require_one_of
from kgeval.evidence.assessment import assess
from kgeval.evidence.wiki.assessor import WikiAssessor
from kgeval.evidence.wiki.support import in_context
from kgeval.io.text import optional_path
from kgeval.language.keys import qualifier_key, triple_key
from kgeval.language.names import name_of
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, PredicateMatcher, predicate_matcher
from kgeval.language.values.value import THING, value_of
from kgeval.language.verbalising import spoken
from kgeval.model.claims import AssessedClaim
from kgeval.model.files import AnyPath
from kgeval.model.gold.suite import Extensions
from kgeval.model.output.report import to_json
from kgeval.model.tasks import Rules
from kgeval.read.claims.inputs import read_claim_inputs
from kgeval.read.registry import kind_of
from kgeval.read.wiki.pages import read_wiki

_HEADER = """\
# A draft, pooled from the output of models. What the runs disagree on comes first.
# Delete what is wrong, add what they all missed, and then delete the line `unreviewed`.
"""

_ID_LETTERS = {"claims": "G", "identities": "I", "inferences": "N"}

_log = logging.getLogger(__name__)


@dataclass
class _Pooled:
    first: AssessedClaim
    runs: set[int] = field(default_factory=set)


def draft_gold(
    inputs: AnyPath | Sequence[AnyPath],
    *,
    docs: AnyPath | None = None,
    doc: AnyPath | None = None,
    format: str = "yaml",
    labels: AnyPath | None = None,
) -> str:
    """Return the text of a gold file, in YAML or JSON: of all claims and marked unreviewed, or of the labelled ones."""
    require_one_of(format, ("yaml", "json"), "format")
    paths = [Path(inputs)] if isinstance(inputs, str | PathLike) else [Path(each) for each in inputs]
    if not paths:
        raise KgevalError("there is nothing to draft gold from", "Give at least one run's claims or wiki.")
    predicates = predicate_matcher(Extensions())
    if labels is not None:
        gold = labelled_gold(paths, Path(labels), optional_path(docs), optional_path(doc))
    elif kind_of(paths[0]) == "wiki":
        gold = {"unreviewed": True, **_wiki_draft(paths, predicates)}
    else:
        gold = {"unreviewed": True, **_claims_draft(paths, optional_path(docs), optional_path(doc), predicates)}
    if format == "json":
        return to_json(gold)
    header = _HEADER if labels is None else ""
    return header + yaml.safe_dump(gold, sort_keys=False, allow_unicode=True, default_flow_style=None, width=1000)


def _claims_draft(
    paths: Sequence[Path], docs: Path | None, doc: Path | None, predicates: PredicateMatcher
) -> dict[str, Any]:
    pools: dict[str, dict[object, list[_Pooled]]] = defaultdict(dict)
    for number, path in enumerate(paths):
        read = read_claim_inputs(path, docs=docs, doc=doc)
        for task in read.tasks(read.submissions):
            slug, claims = task.slug, assess(task, predicates, Rules(support=False))
            anchored = [each for each in claims if each.anchor.status != "not_found"]
            lost = len(claims) - len(anchored)
            if not read.submissions[slug].whole:
                lost += 1
            if lost:
                _log.warning("%s, %s: claims left out as unreadable, or with a made-up anchor: %d", path, slug, lost)
            for each in anchored:
                _pool(pools[slug], each, number, predicates)
    pooled = {slug: [each for group in pools[slug].values() for each in group] for slug in sorted(pools)}
    return {"documents": {slug: _document(items, paths) for slug, items in pooled.items()}}


def _pool(pool: dict[object, list[_Pooled]], assessed: AssessedClaim, run: int, predicates: PredicateMatcher) -> None:
    """Add a claim to the pool. Claims that join the same ends, and of which one states the other, are one item."""
    claim, value = assessed.claim, value_of(assessed.claim.object)
    subject, _, end = triple_key(claim)
    ends = frozenset((subject, assessed.value_key if value and assessed.value_key else end))
    group = pool.setdefault((ends, qualifier_key(claim), claim.negated, claim.hypothesis), [])
    for each in group:
        other, kinds = each.first.claim, value.kinds if value else THING
        backwards = triple_key(other)[0] != subject
        if (
            claim.text
            or predicates.compare(claim.predicate, other.predicate, kinds, backwards).match in ACCEPTED_MATCHES
        ):
            return each.runs.add(run)
    return group.append(_Pooled(assessed, {run}))


def _document(pooled: list[_Pooled], paths: Sequence[Path]) -> dict[str, Any]:
    rivals = defaultdict(set)
    for each in pooled:
        rivals[each.first.slot].add(each.first.value_key)
    sections: dict[str, list[dict[str, Any]]] = {"claims": [], "identities": [], "inferences": []}
    for each in sorted(pooled, key=lambda each: (len(rivals[each.first.slot]) < 2, len(each.runs))):
        claim = each.first.claim
        ends = [spoken(claim.subject), spoken(claim.object)]
        fields: dict[str, Any] = {"s": ends[0], "p": claim.predicate, "o": ends[1], "text": claim.text}
        if each.first.links_identity and ends[0] != ends[1]:
            section, fields = "identities", {"names": ends}
        elif claim.hypothesis and not (claim.negated or claim.text):
            section = "inferences"
        else:
            section, fields = "claims", claim_item(claim)
        notes = _disagreement(each.runs, paths, len(rivals[each.first.slot]) > 1)
        item = {
            "id": f"{_ID_LETTERS[section]}{len(sections[section]) + 1}",
            **fields,
            "quote": claim.quote,
            "notes": notes,
        }
        sections[section].append({key: value for key, value in item.items() if value})
    return {name: items for name, items in sections.items() if items}


def _wiki_draft(paths: Sequence[Path], predicates: PredicateMatcher) -> dict[str, Any]:
    pages: dict[tuple[str, ...], set[int]] = defaultdict(set)
    facts: dict[tuple[str, ...], set[int]] = defaultdict(set)
    sentences: dict[tuple[str, ...], set[int]] = defaultdict(set)
    checks: dict[tuple[str, ...], dict[str, Any]] = {}
    for number, path in enumerate(paths):
        for page in WikiAssessor(read_wiki(path), {}, predicates).pages:
            if page.type:
                key: tuple[str, ...] = (page.page.title, page.type)
                pages[key].add(number)
                checks[key] = {"type": "page_type_correct", "entity_name": page.page.title, "expected_type": page.type}
            for said in (each.statement for each in page.statements if not (each.is_fact or each.statement.ended)):
                key = ("sentence", name_of(in_context(said, page)).key)
                sentences[key].add(number)
                checks.setdefault(key, {"type": "claim_in_wiki", "claim": in_context(said, page)})
            for each in page.claims:
                if each.fact.ended:
                    continue
                key = (each.signature,)
                facts[key].add(number)
                claim_key = each.fact.key if "." in each.fact.key else f"{page.page.title}.{each.fact.key}"
                check = {"type": "fact_in_wiki", "claim_key": claim_key, "expected_value": each.names[0]}
                checks.setdefault(key, {**check, "expected_citation_tokens": list(each.citations)})

    def items(found: dict[tuple[str, ...], set[int]], letter: str) -> Iterator[dict[str, Any]]:
        for number, key in enumerate(sorted(found, key=lambda key: len(found[key])), 1):
            yield {"id": f"{letter}{number}", "notes": _disagreement(found[key], paths, False), "check": checks[key]}

    return {
        "expected_entities": list(items(pages, "E")),
        "expected_facts": [*items(facts, "F"), *items(sentences, "S")],
    }


def _disagreement(runs: set[int], paths: Sequence[Path], has_rival: bool) -> str:
    notes = []
    if len(runs) < len(paths):
        notes.append(f"Only in {', '.join(paths[run].name for run in sorted(runs))}.")
    if has_rival:
        notes.append("Another claim gives another value.")
    return " ".join(notes)
