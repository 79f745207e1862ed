"""Choose what a judge reads beside a claim. A passage is whole sentences, so no text is ever cut."""

import re
from collections.abc import Iterable, Sequence

from kgeval.evidence.support.focus import Focus, quote_may_show_it
from kgeval.evidence.support.layout import Sentence, tokens_of
from kgeval.evidence.support.source import Source, evidence_of, relevance
from kgeval.evidence.support.wording import clauses_of, said
from kgeval.model.chat import estimated_tokens
from kgeval.model.judging import SupportRequest
from kgeval.model.support import Evidence, PendingSupport

# In tokens. The short passage is as a rule three sentences; the wide one is filled.
_SHORT, _WIDE = 200, 180
# In characters: a section, for a judge that reads many claims at once.
_SECTION = 3000
# In sections: a source that such a judge reads whole.
_SHORT_SOURCE = 12
_MOST_RANKED = 50


def sentence_request(focus: Focus) -> PendingSupport:
    """Return the request for a small model: a few sentences for the claim, and for each of its clauses."""
    statement, claim, source = focus.statement, focus.statement.claim, focus.source
    sentence = said(focus)
    core, found = core_and_others(sentence, focus.quoted, source)
    short = passage_of([*core, *found[:2]], _SHORT)
    wide = passage_of(
        [
            *core,
            *found[:1],
            *_neighbours(core, source, 1, 0),
            source.title(core[0]),
            *found[1:3],
            *_neighbours(core, source, 2, 1),
            *_neighbours(found[:2], source, 1, 0),
            *found[3:],
        ],
        _WIDE,
    )
    parts = []
    for clause in clauses_of(sentence) if statement.is_sentence else ():
        best, others = core_and_others(clause, [], source)
        parts.append(
            (clause, passage_of([*best, *others[:1], *_neighbours(best, source, 1, 0), *core, *others[1:]], _WIDE))
        )
    joins_two_things = claim.object.kind == "node" and not statement.is_sentence and not statement.whole_value
    request = SupportRequest(
        claim=sentence,
        passages=tuple(dict.fromkeys((short, wide))),
        turned=said(focus, turned=True) if joins_two_things and "direction" not in claim.lacks else "",
        parts=tuple(parts),
        is_denial=claim.negated,
    )
    return pending(request, focus, core, found, ())


class Sections:
    """A source cut into sections of whole sentences, so that the claims of one section can share a call."""

    def __init__(self, source: Source) -> None:
        self._sections: list[list[Sentence]] = []
        self._number_of: list[int] = []
        for sentence in source.sentences:
            first = self._sections[-1][0] if self._sections else None
            if first is None or first.document is not sentence.document or sentence.end - first.start > _SECTION:
                self._sections.append([])
            self._sections[-1].append(sentence)
            self._number_of.append(len(self._sections) - 1)

    def request(self, focus: Focus) -> PendingSupport:
        """Return the request for a large model: the claim's own section, and that of the best other sentence.

        A wiki's line, which has a `context`, sums up several passages. So it gets more sections, and all of a short
        source, which lets the lines of a page share a call.
        """
        sentence, context = said(focus), focus.context
        core, found = core_and_others(sentence, focus.quoted, focus.source)
        numbers = sorted({self._number_of[each.number] for each in (*core, *found[: 3 if context else 1])})
        if context and len(self._sections) <= _SHORT_SOURCE:
            numbers = list(range(len(self._sections)))
        wanted = [each for number in numbers for each in self._with_its_lead(self._sections[number], focus.source)]
        places = _stretches(wanted)
        passage = "\n[…]\n".join(place.text for place in places)
        claim = f"(Under: {context}) {sentence}" if context else sentence
        return pending(
            SupportRequest(claim, (passage,), is_denial=focus.statement.claim.negated), focus, core, found, places
        )

    @staticmethod
    def _with_its_lead(section: list[Sentence], source: Source) -> list[Sentence]:
        """Return a section with its document's first line, its heading, a table's header and the sentence before it."""
        first = section[0]
        title = source.title(first)
        return [title, *first.context, *filter(None, [first.header]), *source.around(first, 1, 0), *section]


def pending(
    request: SupportRequest, focus: Focus, core: list[Sentence], found: list[Sentence], places: Sequence[Evidence]
) -> PendingSupport:
    weights = focus.source.weights(focus.statement.roots)
    own = max(relevance(each, weights) for each in core)
    better = [each for each in found[:1] if relevance(each, weights) > 1.5 * own]
    is_elsewhere = bool(better and focus.quoted) and not quote_may_show_it(focus)
    best = evidence_of(better[0]) if is_elsewhere else evidence_of(core[0], core[-1])
    return PendingSupport(request, (best, *places), is_elsewhere)


def core_and_others(claim: str, quoted: list[Sentence], source: Source) -> tuple[list[Sentence], list[Sentence]]:
    """Return the quote's sentences, or else the best one; and those that best cover the claim's other words."""
    roots = {token.root for token in tokens_of(claim)}
    weights = source.weights(roots)
    found: list[Sentence] = []
    left = [each for each in source.ranked(roots, _MOST_RANKED) if each not in quoted]

    def cover(sentence: Sentence) -> None:
        # A word counts half as much each time it is covered, so that the next sentence brings others.
        weights.update({word: weights[word] / 2 for word in weights.keys() & sentence.roots})

    for sentence in quoted:
        cover(sentence)
    while left and len(found) < 14:
        found.append(max(left, key=lambda each: relevance(each, weights)))
        left.remove(found[-1])
        cover(found[-1])
    return (quoted, found) if quoted else (found[:1] or source.sentences[:1], found[1:])


def _neighbours(sentences: Sequence[Sentence], source: Source, before: int, after: int) -> list[Sentence]:
    return [other for each in sentences for other in source.around(each, before, after)]


def passage_of(wanted: Iterable[Sentence], most_tokens: int) -> str:
    """Return as many sentences as fit, taken in the order wanted and written in the source's order."""
    chosen: set[Sentence] = set()
    for sentence in wanted:
        for more in ({sentence, *sentence.context}, {sentence}):
            if sum(estimated_tokens(each.text) for each in chosen | more) <= most_tokens:
                chosen |= more
                break
        chosen = chosen or {sentence}
    return " ".join(map(_closed, sorted(chosen, key=lambda each: each.number)))


def _closed(sentence: Sentence) -> str:
    if re.search(r"[.!?:][\"”')]*$", sentence.text):
        return sentence.text
    return f"{sentence.text}{':' if sentence.is_heading else '.'}"


def _stretches(sentences: Iterable[Sentence]) -> list[Evidence]:
    """Return each run of sentences that follow one another in their document."""
    runs: list[list[Sentence]] = []
    for sentence in sorted(set(sentences), key=lambda each: each.number):
        if runs and runs[-1][-1].number + 1 == sentence.number and runs[-1][-1].document is sentence.document:
            runs[-1].append(sentence)
        else:
            runs.append([sentence])
    return [evidence_of(run[0], run[-1]) for run in runs]
