"""Find the pairs of a wiki's statements that can't both be true, without comparing each with every other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from propcache import cached_property

from kgeval.language.facts.differences import opposed, states_measure
from kgeval.language.facts.fact import Fact, Measure, concepts_of_name
from kgeval.language.negation import denial_in, hedge_in
from kgeval.language.word_lists import word_set
from kgeval.language.words import words
from kgeval.limits import MAX_FACT_CHARACTERS
from kgeval.model.judging import SupportRequest
from kgeval.model.wiki import AssessedPage, Conflict, PlacedStatement
from kgeval.read.wiki.titles import is_a_usual_section

# A statement is filed under this many of its rarest words, and compared with this many under each.
_RAREST, _MOST_FILED = 3, 20
_NAME = re.compile(r"\b[A-Z][\w-]*(?: [A-Z][\w-]*)*")
# Statements that share this much of their words are put to a judge that can tell a conflict from a difference.
_ALIKE = 0.6


class _Said:
    def __init__(self, placed: PlacedStatement) -> None:
        self.placed, self.statement = placed, placed.said.statement
        self.fact = Fact("", "", self.statement.text)
        self.concepts = self.fact.concepts

    @cached_property
    def topic(self) -> frozenset[str]:
        """The words of what it is about, if it does not say: its heading, or else its page."""
        own = (each for each in reversed(self.statement.headings) if not is_a_usual_section(each))
        return concepts_of_name(next(own, self.placed.page.title))

    @cached_property
    def title(self) -> frozenset[str]:
        return concepts_of_name(self.placed.page.title)

    @cached_property
    def subject(self) -> frozenset[str]:
        """The name that it opens with, if it opens with one."""
        text = re.sub(r"^(?:The|An?) ", "", self.statement.text)
        found = _NAME.match(text)
        is_a_name = found and (
            " " in found[0] or text != self.statement.text or concepts_of_name(found[0]) == self.title
        )
        return concepts_of_name(found[0]) if found and is_a_name else frozenset()

    @cached_property
    def owns_up(self) -> bool:
        texts = (self.statement.text, self.statement.lead_in, *self.statement.headings, self.placed.page.stem)
        return _has_a_mark(" ".join(texts))


def _has_a_mark(text: str) -> bool:
    return not word_set("wikis.conflict_marks").isdisjoint(words(text))


def conflicts_among(pages: Sequence[AssessedPage], asks_a_judge: bool) -> Iterator[Conflict]:
    said = [
        _Said(PlacedStatement(page.page, each))
        for page in pages
        for each in page.statements
        if not each.statement.ended and len(each.statement.text) <= MAX_FACT_CHARACTERS
    ]
    admitted = [each.statement.text for each in said if each.owns_up]
    # A page that lists the wiki's contradictions has no statements of its own.
    listing = (
        each.page for each in pages if each.page.is_a_list and _has_a_mark(f"{each.page.stem} {each.page.title}")
    )
    admitted += (line for page in listing for line in page.text.split("\n") if len(line) <= MAX_FACT_CHARACTERS)
    owned_up = [{figure.text for figure in Fact("", "", text).measures} for text in admitted]
    for one, other in _alike([each for each in said if not each.owns_up and len(each.concepts) > 0]):
        if not _are_about_one_thing(one, other):
            continue
        figures = {each.text for each in _unshared(one.fact, other.fact) + _unshared(other.fact, one.fact)}
        if figures and any(figures <= each for each in owned_up):
            continue
        if reason := _why_not_both(one, other):
            yield Conflict(one.placed, other.placed, reason)
        elif asks_a_judge and one.concepts != other.concepts and _overlap(one, other) >= _ALIKE:
            premise, claim = (f"{each.placed.page.title}: {each.statement.text}" for each in (one, other))
            yield Conflict(one.placed, other.placed, request=SupportRequest(claim, (premise,)))


def _alike(said: Sequence[_Said]) -> Iterator[tuple[_Said, _Said]]:
    """Yield the pairs that share one of their rarest words, the earlier statement first."""
    counts = Counter(concept for each in said for concept in each.concepts)
    filed: dict[str, list[_Said]] = defaultdict(list)
    for each in said:
        shared = sorted((counts[concept], concept) for concept in each.concepts if counts[concept] > 1)
        keys = [concept for _, concept in shared[:_RAREST]]
        for earlier in dict.fromkeys(one for key in keys for one in filed[key][-_MOST_FILED:]):
            if _overlap(earlier, each) >= _ALIKE / 2 and not _are_siblings(earlier, each):
                yield earlier, each
        for key in keys:
            filed[key].append(each)


def _overlap(one: _Said, other: _Said) -> float:
    return len(one.concepts & other.concepts) / len(one.concepts | other.concepts)


def _are_siblings(one: _Said, other: _Said) -> bool:
    """The rows of a table and the items of a list differ by design, and facts have a rule of their own."""
    first, second = one.statement, other.statement
    are_in_one_list = first.headings == second.headings and (
        first.is_row or bool(first.lead_in) or second.line - first.line <= 1
    )
    return (one.placed.page is other.placed.page and are_in_one_list) or (
        one.placed.said.is_fact and other.placed.said.is_fact
    )


def _are_about_one_thing(one: _Said, other: _Said) -> bool:
    if one.placed.page is other.placed.page and one.topic == other.topic:
        return one.statement.lead_in == other.statement.lead_in
    if (one.subject and one.subject <= other.concepts) or (other.subject and other.subject <= one.concepts):
        return True
    return any(
        first.topic and first.topic <= second.concepts and first.title <= second.concepts | second.title | first.topic
        for first, second in ((one, other), (other, one))
    )


def _why_not_both(one: _Said, other: _Said) -> str | None:
    mine, theirs = one.concepts - other.concepts - other.topic, other.concepts - one.concepts - one.topic
    own, rival = _unshared(one.fact, other.fact), _unshared(other.fact, one.fact)
    denials = [bool(denial_in(each.statement.text)) for each in (one, other)]
    if one.fact.numbers != other.fact.numbers or any(hedge_in(each.statement.text) for each in (one, other)):
        return None
    if len(mine) == len(theirs) == 1 and not (own or rival) and opposed(one.fact, other.fact):
        # Within one section, opposites are a pair of cases: what "before" does, and what "after" does.
        is_a_pair = one.placed.page is other.placed.page and one.statement.headings == other.statement.headings
        return "they have opposite words" if denials[0] == denials[1] and not is_a_pair else None
    if mine or theirs:
        return None
    if not (own or rival):
        return "one denies what the other says" if denials[0] != denials[1] else None
    if len(own) == len(rival) == 1 and not any(denials) and _are_rivals(own[0], rival[0], one):
        return f"one says {own[0].text}, and the other {rival[0].text}"
    return None


def _unshared(fact: Fact, other: Fact) -> list[Measure]:
    def is_shared(measure: Measure) -> bool:
        return any(states_measure(measure, each) or states_measure(each, measure) for each in other.measures)

    return [each for each in fact.measures if not is_shared(each)]


def _are_rivals(own: Measure, rival: Measure, said: _Said) -> bool:
    """A date that opens a sentence only says when the rest held, and a bound leaves room for another figure."""
    units = [each.value.quantity.unit if each.value.quantity else None for each in (own, rival)]
    dimensions = {unit.dimension if unit else None for unit in units}
    dates_it = own.value.period and said.statement.text.find(own.text) < len("As of ") + 1
    return (
        bool(own.value.kinds & rival.value.kinds)
        and len(dimensions) == 1
        and not (own.bound or rival.bound or dates_it)
    )
