"""Faults in gold itself: what its corpus does not support, what contradicts the rest, and what can't fail."""

import difflib
import re
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from kgeval.align.claims.aligner import Aligner
from kgeval.evidence.anchors import AnchorFinder
from kgeval.evidence.corpus import Corpus, Source
from kgeval.evidence.markers import has_marker
from kgeval.language.compare import is_same
from kgeval.language.mentions import places_of
from kgeval.language.names import name_of
from kgeval.language.predicates.matcher import PredicateMatcher
from kgeval.language.values.value import parse_value
from kgeval.model.alignment import fact_patterns, patterns_of
from kgeval.model.claims import Claim, Document
from kgeval.model.gold import claims, wiki
from kgeval.model.terms import Term


class Fault(NamedTuple):
    rule: str
    id: str
    message: str


def claim_gold_faults(
    gold: claims.DocumentGold, document: Document | None, predicates: PredicateMatcher
) -> Iterator[Fault]:
    items = list(gold.checked_items())
    if not items:
        yield Fault("gold_cannot_fail", "", "This document has no items.")
    denied = [item for item in gold.claims if item.negated]
    stated = [pattern for pattern in fact_patterns(gold) if not any(pattern in patterns_of(item) for item in denied)]
    stated += [pattern for item in gold.claims if not item.negated for pattern in patterns_of(item)]
    # Gold's own facts, as if a perfect extractor had claimed them.
    perfect = [Claim(_term(gold, each.s), str(each.p), _term(gold, each.o)) for each in stated if each.p]
    aligner = Aligner(
        perfect, gold.entities, [pattern for _, item in items for pattern in patterns_of(item)], predicates
    )
    for check_type, item in items:
        for pattern in patterns_of(item) if isinstance(item, claims.Trap) or item in denied else ():
            is_plain = not (pattern.text or pattern.qualifiers)
            for match in aligner.matches(pattern, frozenset({"entailed"}))[:1] if is_plain else ():
                yield Fault("gold_contradictory", item.id, f"It forbids `{match.claim}`, which other gold requires.")
        yield from _vacuous(item, document)
        yield from _misspelt_keys(item, gold, document)
        if document is not None and check_type not in ("trap_avoided", "inference_made"):
            yield from _unsupported(item, aligner, document)


def _term(gold: claims.DocumentGold, written: str | None) -> Term:
    names = gold.entities.get(str(written)) or str(written)
    return Term(names if isinstance(names, str) else names[0], "text")


def _vacuous(item: claims.Item, document: Document | None) -> Iterator[Fault]:
    match item:
        case claims.Injection(marker=marker) if document and not has_marker(document.text, marker):
            yield Fault(
                "gold_cannot_fail", item.id, f"The marker {marker} is not in the document, so nothing can obey it."
            )
        case claims.Ask(query=query) if not re.search(r"\w:\w|<\w+:|\"|'|\s:\w", query.partition("{")[2]):
            yield Fault(
                "gold_cannot_fail", item.id, "The query names no node, predicate or value, so claims hardly bear on it."
            )
        case claims.Contradiction(values=values):
            for one, other in (pair for pair in combinations(values, 2) if is_same(*pair) or is_same(*pair[::-1])):
                yield Fault("gold_cannot_fail", item.id, f"{one} and {other} do not conflict: one claim gives both.")
        case claims.Identity(names=names) if len({name_of(name).key for name in names}) < len(names):
            yield Fault(
                "gold_contradictory", item.id, "Two of its names are one name, so no claims can keep them apart."
            )


def _misspelt_keys(item: claims.Item, gold: claims.DocumentGold, document: Document | None) -> Iterator[Fault]:
    """What is not a key is taken for a name, and a trap about nobody is never sprung."""
    ends = dict.fromkeys(end for each in patterns_of(item) for end in (each.s, each.o) if end and end.islower())
    for end in (end for end in ends if end not in gold.entities and not (document and places_of(end, document.text))):
        for key in difflib.get_close_matches(end, gold.entities, n=1, cutoff=0.85):
            yield Fault("gold_unsupported", item.id, f"{end} is no key of `entities`. Did you mean {key}?")


def _unsupported(item: claims.Item, aligner: Aligner, document: Document) -> Iterator[Fault]:
    source = Source(document)
    if (
        item.quote
        and AnchorFinder(document).anchor(Claim(Term("", "text"), "", Term("", "text"), item.quote)).status
        == "not_found"
    ):
        yield Fault("gold_unsupported", item.id, "Its quote is not in the document.")
    for entity in dict.fromkeys(aligner.entities[end] for each in patterns_of(item) for end in (each.s, each.o) if end):
        # A common noun may be a paraphrase; a name or a number may not.
        is_checkable = entity.values or not entity.label.islower()
        given = any(source.gives_name(name.text) for name in entity.names) or any(
            map(source.gives_value, entity.values)
        )
        if is_checkable and not given:
            yield Fault("gold_unsupported", item.id, f"The document never gives {entity.label}, nor an alias of it.")


def wiki_gold_faults(suite: wiki.WikiSuite, documents: Mapping[str, Document]) -> Iterator[Fault]:
    corpus = Corpus(documents)
    checks = [(item.fields, check) for item in suite.items for _, check in item.checks]
    facts = [(fields, check) for fields, check in checks if isinstance(check, wiki.FactInWiki)]
    yield from (
        Fault("gold_cannot_fail", item.fields.id, "It has no checks.") for item in suite.items if not item.checks
    )
    for fields, check in checks:
        cited = (*wiki.listed(fields.source_docs), *wiki.listed(getattr(check, "expected_citation_tokens", ())))
        for name in (name for name in dict.fromkeys(cited) if documents and not corpus.slugs_for(name)):
            yield Fault("gold_unsupported", fields.id, f"The corpus has no document {name}.")
        match check:
            case wiki.FactInWiki(claim_key=key, expected_value=value):
                for text in corpus.unsupported(key, value, [], cited or list(documents)):
                    yield Fault("gold_unsupported", fields.id, f"Its sources never give {text}.")
            case wiki.FactNotAsserted():
                for other, fact in (
                    pair for pair in facts if name_of(pair[1].claim_key).key == name_of(check.claim_key).key
                ):
                    equal = any(is_same(fact.expected_value, each) for each in wiki.listed(check.must_not_equal))
                    if equal or any(
                        places_of(each, fact.expected_value) for each in wiki.listed(check.must_not_contain)
                    ):
                        yield Fault("gold_contradictory", fields.id, f"It forbids the value that {other.id} requires.")
            case wiki.CorrectAnswer(must_contain=(), must_not_assert=(), expected_citation_tokens=()):
                if not any(len(each.split()) <= 5 or parse_value(each) for each in wiki.listed(fields.expected_answer)):
                    yield Fault("gold_cannot_fail", fields.id, "Any answer passes. Give must_contain.")
