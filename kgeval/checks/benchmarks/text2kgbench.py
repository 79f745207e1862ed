"""Text2KGBench's scores for one sentence, computed as it computes them, quirks included; and two of kgeval's own."""

import re
from collections.abc import Collection, Sequence
from functools import cache, lru_cache
from typing import Any

from kgeval.align.claims.aligner import Aligner
from kgeval.language.predicates.matcher import PredicateMatcher
from kgeval.model.alignment import Pattern
from kgeval.model.claims import Claim
from kgeval.model.terms import Term
from kgeval.read.text2kgbench import Sentence

Triple = tuple[str, str, str]

FIGURES = (
    "precision",
    "recall",
    "f1",
    "onto_conf",
    "sub_halluc",
    "rel_halluc",
    "obj_halluc",
    "precision_unfiltered",
    "recall_by_meaning",
)


def sentence_scores(
    gold: Sentence,
    triples: Sequence[Triple],
    relations: Collection[str],
    concepts: Sequence[str],
    predicates: PredicateMatcher,
) -> dict[str, float]:
    wanted, in_gold = set(map(_key, gold.triples)), {relation.replace(" ", "_") for _, relation, _ in gold.triples}
    # Triples whose relation this sentence's gold lacks cost nothing, which inflates precision.
    kept, given = {_key(each) for each in triples if each[1] in in_gold}, set(map(_key, triples))
    precision, recall = _share(len(kept & wanted), len(kept)), _share(len(kept & wanted), len(wanted))
    conformance = _share(sum(relation in relations for _, relation, _ in triples), len(triples)) if triples else 1
    context = _reduced(gold.text + " ".join(concepts)) if triples else ""
    subjects, objects = (
        _share(sum(_reduced(each[end]).replace("01januari", "") not in context for each in triples), len(triples))
        for end in (0, 2)
    )
    return {
        "precision": precision,
        "recall": recall,
        "f1": _share(2 * precision * recall, precision + recall),
        "onto_conf": conformance,
        "sub_halluc": subjects,
        "rel_halluc": 1 - conformance,
        "obj_halluc": objects,
        "precision_unfiltered": _share(len(kept & wanted), len(given)),
        "recall_by_meaning": _by_meaning(gold, triples, predicates),
    }


def _by_meaning(gold: Sentence, triples: Sequence[Triple], predicates: PredicateMatcher) -> float:
    # The gold writes a bare year as the first of January.
    patterns = list({Pattern(s, p, re.sub(r"^01 January (?=\d+$)", "", o)) for s, p, o in gold.triples if s and o})
    claims = [Claim(Term(s, "text"), p, Term(o, "text"), file="", line=None) for s, p, o in triples]
    aligner = Aligner(claims, {}, sorted(patterns, key=str), predicates)
    return _share(sum(bool(aligner.matches(each)) for each in patterns), len(patterns))


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0


def _key(triple: Triple) -> str:
    return _squashed("".join(triple))


def _squashed(text: str) -> str:
    return re.sub(r"[\s_]", "", text).lower()


def _reduced(text: str) -> str:
    return _squashed("".join(map(_stem, _nltk()[0].tokenize(text))))


@lru_cache(maxsize=65536)
def _stem(token: str) -> str:
    return str(_nltk()[1].stem(token))


@cache
def _nltk() -> tuple[Any, Any]:
    """Return a tokenizer and a stemmer. Punkt is left out: it needs a download, and changes no figure of TekGen's."""
    from nltk.stem import PorterStemmer
    from nltk.tokenize import NLTKWordTokenizer

    return NLTKWordTokenizer(), PorterStemmer()
