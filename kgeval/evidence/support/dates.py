"""The rule for another date."""

import operator
import re
from typing import NamedTuple

from kgeval.evidence.support.amount import amounts_in, is_year
from kgeval.evidence.support.focus import Focus, never_gives
from kgeval.evidence.support.layout import tokens_of
from kgeval.evidence.support.source import Source, evidence_of, source_of
from kgeval.language.values.dates import month_name
from kgeval.language.values.figures import figures_in, loose_dates_in
from kgeval.language.values.value import parse_value
from kgeval.language.word_lists import any_of
from kgeval.language.words import root
from kgeval.model.claims import Claim, Document
from kgeval.model.grouping import grouped
from kgeval.model.periods import Period
from kgeval.model.support import Support

_RELATIVE = re.compile(rf"(?i)\b{any_of('support.relative_times')}\b")
_IN_WORDS = re.compile(r"(?i)\b(?:eighteen|nineteen|twenty)[ -]\w|\w{3}ties\b")
_SPAN = re.compile(r"(?i)\b(?:days?|weeks?|months?|years?|decades?|aged?)\b")
# This is counted from a date, so it may stand beside one: "In 2025 there were 43, up from 31 the season before."
ONE_STEP = re.compile(r"\bthe (?:[a-z]+ (?:before|after)(?=[,.;])|(?:previous|preceding|following) [a-z]+)")
_ISO_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?=[T ]\d\d:)")


class Date(NamedTuple):
    """None stands for a part that is not given."""

    parts: tuple[int | None, int | None, int | None]
    text: str

    def agrees_with(self, other: "Date") -> bool:
        return all(one is None or two is None or one == two for one, two in zip(self.parts, other.parts, strict=True))


def dates_in(text: str) -> list[Date]:
    """Return the dates of a text. An interval gives its two ends, and a quarter its three months."""
    dates = [Date((each.year, each.month, each.day), text[each.start : each.end]) for each in loose_dates_in(text)]
    # A time of day may move to another day in UTC, so the date counts as it is written.
    dates += (Date((int(each[1]), int(each[2]), int(each[3])), each[0]) for each in _ISO_DAY.finditer(text))
    for figure in figures_in(text):
        period = figure.value.period
        if period and period.precision != "time" and (is_year(figure.value) or not figure.value.quantity):
            dates += (Date(parts, text[figure.start : figure.end]) for parts in _parts_of(period))
    return dates


def date_fault(focus: Focus) -> Support | None:
    statement, claim = focus.statement, focus.statement.claim
    if claim.negated or (claim.object.kind == "node" and not statement.whole_value):
        return None
    claimed = dates_in(statement.value)
    if claim.valid_from and claim.valid_from.precision != "time":
        # When a thing began is often told far from the quote.
        starts = [Date(parts, str(claim.valid_from)) for parts in _parts_of(claim.valid_from)]
        claimed += [] if any(_is_given_elsewhere(each, focus.source) for each in starts) else starts
    for text, readings in grouped(claimed, lambda date: date.text).items():
        faults = [_fault(date, focus) for date in readings]
        # Both ends of an interval must be right, but only one month of a quarter.
        is_interval = len(readings) == 2 and bool(parse_value(text))
        if any(faults) if is_interval else all(faults):
            return next(filter(None, faults))
    # Valid time ends where `to` begins, so that may be the year after the source's.
    if claim.valid_to and not any(_has_year(claim.valid_to.start.year - back, focus) for back in (0, 1)):
        return None if _is_relative(focus) else never_gives(f"an end in {claim.valid_to}", focus)
    return None


def states_date(given: Date, claimed: Date) -> bool:
    """Return whether the source's date gives the claim's. Documents leave out the year, so that may be missing."""
    return (
        claimed.agrees_with(given)
        and all(
            theirs is not None or own is None for own, theirs in zip(claimed.parts[1:], given.parts[1:], strict=True)
        )
        and (given.parts[0] is not None or claimed.parts[1] is not None)
    )


def _fault(claimed: Date, focus: Focus) -> Support | None:
    year, month, _ = claimed.parts
    in_main = [(date, sentence) for sentence in focus.main for date in dates_in(sentence.text)]
    near = [date for sentence in focus.all for date in dates_in(sentence.text)]
    is_year_known = year is None or _has_year(year, focus)
    if any(states_date(date, claimed) and (is_year_known or date.parts[0]) for date in near):
        return None
    if _is_relative(focus) or _is_an_amount(claimed, focus):
        return None
    # A year alone neither confirms nor rivals a month, if the sentence gives one.
    rivals = [pair for pair in in_main if month and pair[0].parts[1]] or [
        pair for pair in in_main if year and pair[0].parts[0]
    ]
    disagrees = rivals and not any(date.agrees_with(claimed) for date, _ in rivals)
    if disagrees and (focus.main == focus.quoted or not _is_given_elsewhere(claimed, focus.source)):
        rival, sentence = max(rivals, key=lambda pair: _likeness(pair[0], pair[1].text, claimed, focus))
        return Support("contradicted", f"the source says {rival.text}, not {claimed.text}", evidence_of(sentence))
    if any(_IN_WORDS.search(sentence.text) for sentence in focus.main):
        return None
    # A document that gives a day and a month may leave the year to be worked out from one next to it.
    is_implied = (
        year and any(_has_year(year + step, focus) for step in (-1, 1)) and any(not date.parts[0] for date in near)
    )
    return None if is_year_known or is_implied else never_gives(claimed.text, focus)


def _likeness(given: Date, sentence: str, claimed: Date, focus: Focus) -> tuple[int, int]:
    """Rank the source's dates as rivals: by the claim's words that lead up to them, then by their equal parts."""
    leading = {token.root for token in tokens_of(sentence.partition(given.text)[0][-60:])[-2:]}
    return len(leading & set(focus.statement.predicate_roots)), sum(map(operator.eq, given.parts, claimed.parts))


def _parts_of(period: Period) -> list[tuple[int | None, int | None, int | None]]:
    first, last = period.start.date(), period.last_day
    match period.precision:
        case "day":
            return list(dict.fromkeys((day.year, day.month, day.day) for day in (first, last)))
        case "month":
            return list(dict.fromkeys((day.year, day.month, None) for day in (first, last)))
        case "quarter":
            return [(first.year, first.month + step, None) for step in range(3)]
        case "year":
            return list(dict.fromkeys((day.year, None, None) for day in (first, last)))
    return [(year, None, None) for year in range(first.year, min(last.year, first.year + 100) + 1)]


def _has_year(year: int, focus: Focus) -> bool:
    """Return whether the source has the year, in full or as the end of "2023-24" or "FY24"."""
    short = re.compile(rf"(?:\d[-–/]|FY ?|['’]){year % 100:02}\b")
    return bool(focus.source.having(str(year))) or any(
        short.search(each.text) for each in focus.source.having(str(year % 100))[:200]
    )


def _is_relative(focus: Focus) -> bool:
    """Return whether the claim's date may be worked out from "next year", "on Monday" or "a term of five years"."""
    quote = " ".join((focus.statement.claim.quote or "").split())
    if focus.main == focus.quoted and dates_in(quote) and not _SPAN.search(quote):
        return False
    texts = [sentence.text for sentence in focus.main or focus.retrieved[:2]]
    if any(_SPAN.search(text) or ONE_STEP.search(text) for text in texts):
        return True
    return any(_RELATIVE.search(text) and not dates_in(text) for text in texts)


def _is_an_amount(claimed: Date, focus: Focus) -> bool:
    """1500 may be a count that the source writes as 1,500."""
    year, month, _ = claimed.parts
    amounts = (amount for sentence in focus.all for amount in amounts_in(sentence.text))
    return month is None and any(year in amount.ends for amount in amounts)


def _is_given_elsewhere(claimed: Date, source: Source) -> bool:
    year, month, day = claimed.parts
    keys = {str(part) for part in (year, day) if part} | ({root(month_name(month).lower())} if month else set())
    return any(states_date(date, claimed) for sentence in source.candidates(keys) for date in dates_in(sentence.text))


def has_invented_end(claim: Claim, document: Document | None) -> bool:
    """Return whether the claim ends at a time that no sentence about either of its ends gives."""
    if claim.valid_to is None or document is None:
        return claim.valid_to is not None
    source = source_of((document,))
    ends = {token.root for token in tokens_of(f"{claim.subject.name} {claim.object.name}")}
    # Valid time ends where `to` begins, so that may be the year after the source's.
    dated = (each for back in (0, 1) for each in source.having(str(claim.valid_to.start.year - back)))
    began = claim.valid_from.start.year if claim.valid_from else None
    for sentence in dated:
        years = {date.parts[0] for date in dates_in(sentence.text)} - {began}
        is_about_it = any(not ends.isdisjoint(each.roots) for each in (sentence, *source.around(sentence, 1, 0)))
        if is_about_it and (claim.valid_to.start.year in {*years, began} or claim.valid_to.start.year - 1 in years):
            return False
    return True
