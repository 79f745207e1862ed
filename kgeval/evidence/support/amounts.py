"""The rule for another number, unit or bound."""

import re
from itertools import takewhile

from kgeval.evidence.support.amount import ROUGHLY, Amount, amounts_in, follows
from kgeval.evidence.support.arithmetic import is_worked_out, may_be_derived
from kgeval.evidence.support.focus import Focus, cell_for, never_gives, share_in
from kgeval.evidence.support.layout import Sentence, roots_in, tokens_of
from kgeval.evidence.support.source import Source, evidence_of
from kgeval.evidence.support.statement import Statement
from kgeval.language.negation import clause_before
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.values.measures import unit_in
from kgeval.language.values.rounding import in_units_of
from kgeval.language.word_lists import any_of, word_map, word_set
from kgeval.language.words import FUNCTION_WORDS, root, root_set, words
from kgeval.limits import MAX_AMOUNTS_VERIFIED
from kgeval.model.support import Support

_BOUNDING = word_set("support.bounding")
# A count up to this may have been made by counting, and so need not be written anywhere.
_COUNTABLE = 12
# "At least 30 days" often is the notice period; "more than 30" is not 30.
_LOOSE_BOUND = re.compile(r"(?i)(?:more|fewer|less) than")
# A threshold in a rule or a condition is not the value of anything.
_CONDITIONAL = re.compile(rf"(?i)\b(?:when|not|no|{any_of('support.conditions')})\b(?! (?:less|more|fewer) than)")
_FRACTION = re.compile(r"(?i)\b(?:half|thirds?|quarters?|fifths?|twice|double[ds]?|triple[ds]?)\b")
_RATE = re.compile(r"(?<![\d.,])(\d[\d.,]*) ?([A-Za-zµ]{1,4})/([A-Za-z]\w{0,3})\b")
_LOWER_CASE_WORDS = re.compile(r"(?: [a-z]+){1,2}\b")
_ORDINALS = word_map("values.ordinals")
_NUMBER_ROOTS = root_set("values.number_words")


def amount_fault(focus: Focus) -> Support | None:
    for claimed in _claimed_amounts(focus.statement)[:MAX_AMOUNTS_VERIFIED]:
        if fault := _wrong_cell(claimed, focus) or _wrong_amount(claimed, focus):
            return fault
    return _other_rate(focus)


def _other_rate(focus: Focus) -> Support | None:
    """Return a fault for "5 mg/kg" where the quote has "5 mg/ml": units that the rules know only by their letters."""
    for claimed in list(_RATE.finditer(focus.statement.value))[:MAX_AMOUNTS_VERIFIED]:
        for sentence in focus.main:
            twins = [found for found in _RATE.finditer(sentence.text) if found.group(1, 2) == claimed.group(1, 2)]
            if twins and all(found[3][0].lower() != claimed[3][0].lower() for found in twins):
                return Support(
                    "contradicted", f"the source says {twins[0][0]}, not {claimed[0]}", evidence_of(sentence)
                )
    return None


def _claimed_amounts(statement: Statement) -> list[Amount]:
    if (
        statement.claim.negated
        or statement.is_flag
        or (statement.claim.object.kind == "node" and not statement.whole_value)
    ):
        return []
    lead = statement.said.removesuffix(statement.value)
    amounts = []
    for amount in amounts_in(statement.value):
        quantity = amount.quantity
        # `lengthKm` and `amountUsd` give the unit of a bare number.
        if quantity.unit is None and statement.whole_value and len(statement.predicate_words) > 1:
            quantity = quantity._replace(unit=unit_in(statement.predicate))
        if quantity.unit or amount.text.lower() not in ("one", "a one", "1"):
            amounts.append(Amount(quantity, amount.text, statement.said, len(lead) + amount.start))
    return amounts


def _wrong_amount(claimed: Amount, focus: Focus) -> Support | None:
    statement = focus.statement
    near = [(amount, sentence) for sentence in focus.all for amount in amounts_in(sentence.text)]
    in_main = [(amount, sentence) for amount, sentence in near if sentence in focus.main]
    # The same number under another bound or unit is a rival, unless another sentence on the relation has it right.
    twins = [(amount, sentence) for amount, sentence in in_main if amount.ends == claimed.ends]
    # A rate that the rules know only by its letters can't be held against one in words.
    if any(amount.quantity.unit is None and _RATE.match(amount.within, amount.start) for amount, _ in twins):
        return None
    # A bare number may have the claim's unit, from a table's header or from what the sentence is about.
    if any(_is_bare(amount, claimed) for amount, _ in twins):
        return None
    if twins:
        near = [pair for pair in near if pair[1] in focus.main or _is_as_near(pair[1], twins[0][1], statement)]
    agreeing = [pair for pair in near if _agrees(claimed, pair[0], pair[1] in focus.main and not twins)]
    if agreeing:
        return _other_bound(claimed, agreeing, statement)
    if not twins and (_is_written_loosely(claimed, focus) or may_be_derived(claimed, focus)):
        return None

    rivals = twins or [pair for pair in in_main if _is_rival(claimed, pair[0], statement)]
    if rivals and (focus.main == focus.quoted or not _is_given_elsewhere(claimed, focus.source)):
        rival, sentence = max(rivals, key=lambda pair: _likeness(pair[0], statement))
        said = (_with_its_noun(each) if rival.text == claimed.text else each.text for each in (rival, claimed))
        return Support("contradicted", "the source says {}, not {}".format(*said), evidence_of(sentence))
    is_telling = max(map(abs, claimed.ends)) > _COUNTABLE or any(end % 1 for end in claimed.ends)
    # Beside any other amount, it may be a conversion or a calculation that the rules can't follow.
    others = in_main if focus.main else near
    has_others = any(_may_lead_to(amount, claimed, statement) for amount, _ in others) or any(
        _FRACTION.search(each.text) for each in focus.main
    )
    if (
        is_telling
        and not has_others
        and not is_worked_out(statement)
        and not _is_given_elsewhere(claimed, focus.source)
    ):
        return never_gives(claimed.text, focus)
    return None


def _is_bare(given: Amount, claimed: Amount) -> bool:
    """Return whether the source's amount has no unit, no bound, and no noun that the claim lacks."""
    if given.quantity.unit or given.is_bound or claimed.is_bound or given.quantity.every:
        return False
    return roots_in(_with_its_noun(given).removeprefix(given.text)) <= {*roots_in(claimed.within), root("degree")}


def _with_its_noun(amount: Amount) -> str:
    """Return "1,200 flight cycles" for the amount 1,200."""
    following = _LOWER_CASE_WORDS.match(amount.within, amount.start + len(amount.text))
    said = takewhile(lambda word: word not in FUNCTION_WORDS, following[0].split() if following else ())
    return " ".join((amount.text, *said))


def _likeness(given: Amount, statement: Statement) -> tuple[bool, bool, int]:
    """Rank the source's amounts as rivals. One that the claim gives as well is of something else."""
    is_unclaimed = all(each.ends != given.ends for each in amounts_in(statement.value))
    return is_unclaimed, _is_quoted(given, statement), len(given.near_roots & statement.roots)


def _may_lead_to(given: Amount, claimed: Amount, statement: Statement) -> bool:
    """A sentence that gives a time or a size takes it from an amount with a unit, and not from a bare number."""
    return not (statement.is_sentence and claimed.quantity.unit) or _may_measure_it(given, claimed)


def _is_as_near(sentence: Sentence, main: Sentence, statement: Statement) -> bool:
    wanted = {*statement.subject_roots, *statement.predicate_roots} or statement.roots
    return share_in(wanted, sentence) >= share_in(wanted, main)


def _is_quoted(given: Amount, statement: Statement) -> bool:
    return given.text in " ".join((statement.claim.quote or "").split())


def _agrees(claimed: Amount, given: Amount, is_main: bool) -> bool:
    """Away from the claim's own figure, a number that only falls inside a bound or a range is chance."""
    mine, theirs = claimed.quantity, given.quantity
    are_points = mine.low == mine.high and theirs.low == theirs.high
    is_converted = bool(mine.unit and theirs.unit) and mine.unit != theirs.unit and not claimed.is_bound
    is_telling = _may_measure_it(given, claimed) and (are_points or is_converted or bool(claimed.ends & given.ends))
    return follows(claimed, given) and (is_main or is_telling)


def _may_measure_it(given: Amount, claimed: Amount) -> bool:
    """In a long source, any number stands somewhere. One with no unit is the claim's measure only in a table."""
    return bool(given.quantity.unit) or given.may_be_scaled or not claimed.quantity.unit


def _other_bound(claimed: Amount, agreeing: list[tuple[Amount, Sentence]], statement: Statement) -> Support | None:
    """Return a fault if the source's bound has become an exact number, or its minimum a maximum."""
    given, sentence = agreeing[0]
    if claimed.is_bound or given.is_denied or not all(each.is_bound for each, _ in agreeing):
        return None
    opposite = "maximum" if given.quantity.low.is_finite() else "minimum"
    if opposite in wording_of(statement.predicate or "says").words and not _CONDITIONAL.search(given.within):
        return Support("contradicted", f"the source says {given.text}, which is no {opposite}", evidence_of(sentence))
    keeps_it = ROUGHLY.search(claimed.text) or _BOUNDING.intersection(words(statement.said)) or statement.is_hedged
    if keeps_it or not _LOOSE_BOUND.match(given.text) or _CONDITIONAL.search(clause_before(given.within, given.start)):
        return None
    return Support("unsupported", f"the source says {given.text}, not {claimed.text} exactly", evidence_of(sentence))


def _is_rival(claimed: Amount, given: Amount, statement: Statement) -> bool:
    """Return whether the source's amount is of the same thing as the claim's."""
    mine, theirs = claimed.quantity, given.quantity
    if mine.unit:
        return theirs.unit is not None and in_units_of(theirs._replace(counted=frozenset()), mine) is not None
    is_small = max(map(abs, claimed.ends)) <= _COUNTABLE
    # "All but two" and "two thirds" lead to a larger number, and "four or five hundred" is hard to read.
    if not any(map(str.isdigit, given.text)) and (
        " or " in given.text or (not is_small and max(given.ends) <= _COUNTABLE)
    ):
        return False
    counted = {*statement.predicate_roots, *(set(statement.value_roots) & claimed.near_roots)}
    is_about_it = any(not each.isdigit() for each in given.near_roots & counted)
    # A small number may be a count of what the sentence only lists.
    if is_small:
        return is_about_it and theirs.unit is None
    return is_about_it or (bool(statement.whole_value) and _is_quoted(given, statement))


def _is_written_loosely(claimed: Amount, focus: Focus) -> bool:
    """Return whether the number stands near by in a form that is no amount: "88th", "17-volume", a year, a code."""
    wanted = {f"{abs(end).normalize():f}" for end in claimed.ends}
    for sentence in focus.all:
        text = sentence.text
        for amount in reversed(amounts_in(text)):
            # "400 520" may be two numbers.
            if not re.search(r"\d \d", amount.text):
                text = text[: amount.start] + ";" + text[amount.start + len(amount.text) :]
        ordinals = (_ORDINALS.get(word) for word in words(text))
        if wanted <= {*re.findall(r"\d+(?:\.\d+)?", text.replace(",", "")), *ordinals}:
            return True
    return False


def _is_given_elsewhere(claimed: Amount, source: Source) -> bool:
    """Return whether any sentence has the amount. Only those that have its first digits, or its words, are read."""
    keys = {token.root for token in tokens_of(claimed.text)[:3]}
    for end in claimed.ends:
        digits = f"{abs(end).normalize():f}"
        whole = digits.partition(".")[0]
        keys |= {whole, whole[: len(whole) % 3 or 3]}
    sentences = source.candidates({key for key in keys if key.isdigit() or key in _NUMBER_ROOTS})
    amounts = (amount for each in sentences for amount in amounts_in(each.text))
    return not claimed.is_bound and any(_may_measure_it(each, claimed) and follows(claimed, each) for each in amounts)


def _wrong_cell(claimed: Amount, focus: Focus) -> Support | None:
    """Return a fault if a table has another amount in the row of the subject and the column of the predicate."""
    statement = focus.statement
    if not statement.whole_value or not any(sentence.cells for sentence in focus.main):
        return None
    cell = cell_for(statement, [*focus.main, *focus.retrieved])
    if cell is None:
        return None
    row, header, text = cell
    given = amounts_in(text)
    if (
        len(given) != 1
        or follows(claimed, given[0]._replace(within=f": {text}", start=2 + given[0].start))
        or is_worked_out(statement)
    ):
        return None
    if any(
        follows(claimed, each) for sentence in focus.all if not sentence.cells for each in amounts_in(sentence.text)
    ):
        return None
    return Support("contradicted", f"the table has {text} under {header}, not {claimed.text}", evidence_of(row))
