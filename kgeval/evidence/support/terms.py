"""The rule for a version, a standard, a date or an identifier in a sentence, which the source never gives."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from kgeval.evidence.support.dates import ONE_STEP
from kgeval.evidence.support.focus import Focus, never_gives
from kgeval.evidence.support.layout import Sentence, tokens_of
from kgeval.evidence.support.source import Source, evidence_of
from kgeval.language.values.figures import figures_in
from kgeval.model.support import Support

# v0.17, v1beta2, version 3.1 and RFC 1123. What each is a number of is its first group.
_NUMBERED = re.compile(
    r"(?<![\w./-])(v|version |[A-Z]{3,4}[ -])(\d+(?:(?:\.|alpha|beta|rc)\d+)+|(?<=[A-Z][ -])\d{3,})\b"
)
# maxRetries, ClusterQueue and max_retries.
_IDENTIFIER = re.compile(r"(?<![\w-])(?:[A-Za-z][a-z]{2,}(?:[A-Z][A-Za-z]+)+|[a-z]+(?:_[a-z]+)+)\b")
_MOST_TERMS = 20


def absent_term(focus: Focus) -> Support | None:
    if not focus.statement.is_sentence:
        return None
    return next(_faults(focus.statement.value, focus), None)


def _faults(text: str, focus: Focus) -> Iterator[Support]:
    for found in list(_NUMBERED.finditer(text))[:_MOST_TERMS]:
        if not _has_number(found[2], focus.source):
            yield _with_its_rival(found, focus)
    for term in _IDENTIFIER.findall(text)[:_MOST_TERMS]:
        if not focus.is_the_wikis_own(term) and not focus.source.has_identifier(term):
            yield replace(never_gives(term, focus), is_provisional=True)
    if any(ONE_STEP.search(each.text) for each in focus.main):
        return
    for figure in figures_in(text)[:_MOST_TERMS]:
        period = figure.value.period
        # Documents leave out the year, so this is only for a source that has others.
        is_a_date = period and not figure.value.quantity and focus.source.has_years
        if period and is_a_date and not focus.source.having(str(period.start.year)):
            yield never_gives(text[figure.start : figure.end], focus)


def _having(term: str, source: Source) -> list[Sentence]:
    """Return the sentences that have the rarest word of a term."""
    return min((source.having(token.root) for token in tokens_of(term)), key=len, default=[])


def _has_number(number: str, source: Source) -> bool:
    """Version 1.2.0 is version 1.2, and 1.2.3 is one of it."""
    short = number.removesuffix(".0") if number.count(".") > 1 else number
    pattern = re.compile(rf"(?<![\d.]){re.escape(short)}(?!\d)")
    return any(pattern.search(sentence.text) for sentence in _having(short, source))


def _with_its_rival(claimed: re.Match[str], focus: Focus) -> Support:
    for sentence in focus.main:
        rivals = [found[0] for found in _NUMBERED.finditer(sentence.text) if found[1] == claimed[1]]
        if rival := next((each for each in rivals if each not in claimed.string), None):
            return Support("contradicted", f"the source says {rival}, not {claimed[0]}", evidence_of(sentence))
    return never_gives(claimed[0], focus)
