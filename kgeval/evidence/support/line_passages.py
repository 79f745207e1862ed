"""Choose what a small model reads beside a wiki's line, which sums up several passages in words of its own."""

import re

from kgeval.evidence.support.focus import Focus
from kgeval.evidence.support.layout import Sentence, tokens_of
from kgeval.evidence.support.passages import core_and_others, passage_of, pending
from kgeval.evidence.support.source import Source, relevance
from kgeval.evidence.support.wording import said
from kgeval.model.chat import estimated_tokens
from kgeval.model.judging import SupportRequest
from kgeval.model.support import PendingSupport

# In tokens: the best sentence alone, the sentences that cover the line's words, and a run of sentences.
_ONE, _COVER, _RUN = 150, 200, 170
_ASIDE = re.compile(r" \(([^()]*)\)")
_BETWEEN_PARTS = re.compile(r"; | [—–] |: (?=\w+ \w+ \w+)|, (?:and|but|so|while|then|which) (?=\w+ \w+ \w+)")
_LEANS_ON_OTHERS = re.compile(r"(?:It|Its|They|Their|This|These|That)\b|.*\b(?:AND|OR)\b|(?:[^:;]+: [^;]+; ){2}")
_MOST_PARTS = 6


def line_request(focus: Focus) -> PendingSupport:
    """Return a request with three passages, found in three ways: no one way finds the evidence for every line."""
    sentence, source = f"{said(focus).rstrip('.:')}.", focus.source
    nearest_context = focus.context.rpartition(" > ")[2]
    leans = bool(_LEANS_ON_OTHERS.match(sentence))
    core, found = core_and_others(f"{sentence} {nearest_context}" if leans else sentence, [], source)
    passages = (
        passage_of([*core, *found[:6]], _COVER),
        passage_of(_best_run(f"{sentence} {nearest_context}", source), _RUN + 60),
        passage_of(core, _ONE),
    )
    request = SupportRequest(
        claim=sentence,
        passages=passages,
        parts=tuple((part, _cover(part, source)) for part in _parts_of(sentence)),
        form="dependent line" if leans else "line",
    )
    return pending(request, focus, core, found, ())


def _parts_of(sentence: str) -> list[str]:
    """Return each thing that the sentence asserts, if it asserts several."""
    pieces = [*_BETWEEN_PARTS.split(_ASIDE.sub("", sentence)), *_ASIDE.findall(sentence)]
    parts = [piece.strip(" .:") for piece in pieces if len(piece.split()) >= 3][:_MOST_PARTS]
    return [f"{part[0].upper()}{part[1:]}." for part in parts if part] if len(parts) > 1 else []


def _cover(text: str, source: Source) -> str:
    core, found = core_and_others(text, [], source)
    return passage_of([*core, *found[:6]], _COVER)


def _best_run(text: str, source: Source) -> list[Sentence]:
    """Return the run of sentences, near one of the best, that has most of the text's rarer words."""
    roots = {token.root for token in tokens_of(text)}
    weights = source.weights(roots)

    def worth(pair: tuple[Sentence, list[Sentence]]) -> float:
        best, run = pair
        given = {root for each in (*run, *best.context) for root in each.roots}
        return sum(weight for root, weight in weights.items() if root in given) + 0.3 * relevance(best, weights) * (
            best in run
        )

    runs = [(best, _run_from(best, before, source)) for best in source.ranked(roots, 8) for before in range(3)]
    return max(runs, key=worth)[1] if runs else source.sentences[:1]


def _run_from(sentence: Sentence, before: int, source: Source) -> list[Sentence]:
    run: list[Sentence] = []
    size = 0
    for each in sorted((sentence, *source.around(sentence, before, 7)), key=lambda each: each.number):
        size += estimated_tokens(each.text)
        if size > _RUN and run:
            break
        run.append(each)
    return run
