"""The rule for `supported`: a sentence has the claim's subject, relation and object, joined as the claim joins them."""

import re
from collections.abc import Iterator
from itertools import product

from kgeval.evidence.support.dates import dates_in, states_date
from kgeval.evidence.support.focus import Focus, cell_for
from kgeval.evidence.support.layout import Sentence, Token, tokens_of
from kgeval.evidence.support.source import Source
from kgeval.evidence.support.statement import LIGHT, Statement
from kgeval.language.compare import Closeness, is_same
from kgeval.language.mentions import places_of
from kgeval.language.negation import clause_before, denial_in, denied_by, hedge_in
from kgeval.language.phrasing import spaced
from kgeval.language.predicates.matcher import PredicateMatcher, topic
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.values.dates import MONTHS
from kgeval.language.values.figures import figures_in
from kgeval.language.values.measures import unit_mismatch_reason
from kgeval.language.values.value import THING
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import AUXILIARIES, FUNCTION_WORDS, ends_in_s, is_past

_DOUBT = re.compile(rf"(?i)\?|\b{any_of('support.conditions', 'negation.disowning')}\b")
_OPENING = re.compile(r"(?i)\W*(?:(?:and|but|then|also|later|(?:in|on|since|by) [\w ]*\d) )?(?:the |an? )?")
_PRONOUN = re.compile(r"(?:He|She|It|They) ")
_APPOSITION = re.compile(r"^(?:, [^,]{1,80},| \([^()]{1,80}\))")
_LEADING = re.compile(r"(?i)(?:^| )(?:the|an?)$")
_GOES_ON = re.compile(r"['’]s\b|[-/]\w|[.,]\d")
_BREAK = re.compile(r"[,;:()]|\b(?:and|or)\b")
_ONLY_WORDS = re.compile(r"[\w '’-]+")
_NEXT_WORD = re.compile(r" ([\w'’]+)")
_POSSESSED = re.compile(r"['’]s? ([a-z ]{1,40}) (?:is|was|are|were)")
_COPULA = re.compile(r"(?i)(?:is|was|are|were|:|=)(?: the| an?)?")
_LONGEST_RELATION = 8
_AFTER_A_PHRASE = word_set("support.relative_times")

Span = tuple[int, int]


def states(sentence: Sentence, focus: Focus, predicates: PredicateMatcher) -> bool:
    statement = focus.statement
    if statement.is_flag or not (sentence in focus.quoted or _may_name_its_subject(sentence, statement)):
        return False
    if _DOUBT.search(sentence.text) or not _has_its_times(sentence, statement):
        return False
    if not all(places_of(spaced(value), sentence.text) for _, value in statement.claim.qualifiers):
        return False
    if sentence.lead_in and (
        denial_in(sentence.lead_in.text) or hedge_in(sentence.lead_in.text) or _DOUBT.search(sentence.lead_in.text)
    ):
        return False
    if statement.is_sentence:
        return _has_the_sentence(sentence, statement)
    if sentence.cells:
        return _has_the_cell(sentence, statement)
    return any(_joins(text, statement, predicates) for text in _wordings(sentence, focus.source))


def _may_name_its_subject(sentence: Sentence, statement: Statement) -> bool:
    """A quick test, which most of the sentences that are retrieved for a claim fail."""
    if statement.is_sentence or sentence.cells or sentence.lead_in or _PRONOUN.match(sentence.text):
        return True
    return not sentence.roots.isdisjoint(statement.subject_roots)


def _wordings(sentence: Sentence, source: Source) -> Iterator[str]:
    """Yield the sentence as it is, after its list's lead-in, and with a name in place of its opening pronoun."""
    yield sentence.text
    if sentence.lead_in:
        yield f"{sentence.lead_in.text.rstrip(': ')} {sentence.text}"
    if pronoun := _PRONOUN.match(sentence.text):
        for earlier in source.around(sentence, before=1, after=0):
            # Only a sentence with one name leaves no doubt about what the pronoun stands for.
            names = re.findall(r"[A-Z][\w-]*(?: [A-Z\d][\w-]*)*", earlier.text.removeprefix("The "))
            if len(
                [name for name in names if name.split()[0].lower() not in MONTHS]
            ) == 1 and earlier.text.removeprefix("The ").startswith(names[0]):
                yield f"{names[0]} {sentence.text[pronoun.end() :]}"


def _joins(text: str, statement: Statement, predicates: PredicateMatcher) -> bool:
    tokens = tokens_of(text)
    subjects = _name_spans(statement.subject, statement.subject_roots, text, tokens)
    if not subjects:
        return False
    for subject, value in product(subjects, _value_spans(statement, text, tokens)):
        first, second = sorted((subject, value))
        between = _LEADING.sub("", _APPOSITION.sub("", text[first[1] : second[0]]).strip())
        lead = clause_before(text, first[0])
        if (
            first[1] > second[0]
            or len(between.split()) > _LONGEST_RELATION
            or not _ends_a_phrase(text, second[1], first is value)
        ):
            continue
        if first is subject and (attribute := _attribute(lead, between)):
            lead, between = "", attribute
        is_plain = _OPENING.fullmatch(lead) and not hedge_in(text[: first[0]]) and not denial_in(text[: first[0]])
        if is_plain and _is_the_relation(between, text[second[1] :], statement, predicates, backwards=first is value):
            return True
    return False


def _attribute(lead: str, between: str) -> str | None:
    """Return "has budget" for "The budget of Kiln is" and for "Kiln's budget is"."""
    if _COPULA.fullmatch(between) and (found := re.fullmatch(r"(?i)\W*the ([a-z ]{1,40}) (?:of|for) (?:the )?", lead)):
        return f"has {found[1]}"
    found = _POSSESSED.fullmatch(between)
    return f"has {found[1]}" if found and _OPENING.fullmatch(lead) else None


def _is_the_relation(
    between: str, after: str, statement: Statement, predicates: PredicateMatcher, backwards: bool
) -> bool:
    said, claimed = between, " ".join(statement.predicate_words)
    if not _ONLY_WORDS.fullmatch(said) or bool(denial_in(said)) != statement.is_denial:
        return False
    if statement.is_denial:
        said, claimed = (_affirmed(each) for each in (said, claimed))
    if not said.strip() or not claimed.strip():
        return False
    if wording_of(said).words == wording_of(claimed).words:
        return not backwards
    first = said.split()[0].lower()
    if hedge_in(said) or not (first in AUXILIARIES or is_past(first) or ends_in_s(first) or first.endswith("ly")):
        return False
    value = statement.whole_value
    if value and not backwards:
        # "employs 310 people" and "reported revenue of $5m": the words must be those of the predicate, or light.
        given = topic(said) - LIGHT
        counted = {token.root for token in tokens_of(after)[:1]}
        if given <= topic(claimed) and set() < topic(claimed) - LIGHT <= given | counted:
            return True
    if statement.is_denial:
        # A denial of something narrower says nothing of the broader.
        return all(
            predicates.compare(*pair, backwards=backwards).match == "entailed"
            for pair in ((said, claimed), (claimed, said))
        )
    return predicates.compare(said, claimed, value.kinds if value else THING, backwards).match == "entailed"


def _affirmed(relation: str) -> str:
    """Return "pays" for "did not pay"."""
    return denied_by(relation.replace("n't", " not").replace("n’t", " not")) or relation


def _name_spans(name: str, roots: list[str], text: str, tokens: list[Token]) -> list[Span]:
    """Return where the text has the name: all of its words in order, or a proper name that is short for it."""
    spans, size = [], len(roots)
    for at, token in enumerate(tokens):
        if size and token.root == roots[0] and [each.root for each in tokens[at : at + size]] == roots:
            spans.append((token.start, tokens[at + size - 1].end))
    if spans:
        return [
            (start, end) for start, end in spans if not _BREAK.search(text[start:end]) or is_same(text[start:end], name)
        ]
    ends = {*roots[:1], *roots[-1:]}
    short = (token for token in tokens if token.root in ends and text[token.start].isupper())
    return [(token.start, token.end) for token in short if is_same(text[token.start : token.end], name.title())]


def _value_spans(statement: Statement, text: str, tokens: list[Token]) -> list[Span]:
    wanted = statement.whole_value
    if wanted is None:
        return _name_spans(statement.value, statement.value_roots, text, tokens)
    figures = (figure for figure in figures_in(text) if figure.value.states(wanted))
    return [
        (each.start, each.end)
        for each in figures
        if not unit_mismatch_reason("value", text[each.start : each.end], statement.predicate, statement.value)
    ]


def _ends_a_phrase(text: str, end: int, is_subject: bool) -> bool:
    """Return whether a name or an amount is complete at this place, and not the start of "Kiln's rival"."""
    if _GOES_ON.match(text, end):
        return False
    following = _NEXT_WORD.match(text, end)
    is_counted = following and text[end - 1].isdigit() and not is_subject and following[1].islower()
    if following is None or is_counted:
        return True
    return following[1] in FUNCTION_WORDS - {"or", "nor"} or following[1] in _AFTER_A_PHRASE


def _has_the_cell(row: Sentence, statement: Statement) -> bool:
    cell = cell_for(statement, [row])
    if cell is None or statement.is_denial or not statement.predicate_roots:
        return False
    _, header, text = cell
    header_roots = {token.root for token in tokens_of(re.sub(r"\(.*?\)", "", header))} - LIGHT
    is_the_row = any(is_same(label, statement.subject) for _, label in row.cells[:2])
    return (
        is_the_row
        and header_roots == set(statement.predicate_roots)
        and is_same(text, statement.value, Closeness.ABBREVIATION)
    )


def _has_the_sentence(sentence: Sentence, statement: Statement) -> bool:
    """Return whether the claim stands in the sentence word for word, as a clause of its own."""
    wanted = statement.value.rstrip(". ").lower()
    start = sentence.text.lower().find(wanted)
    if start < 0 or statement.claim.negated or len(statement.value_roots) < 2:
        return False
    lead = sentence.text[:start]
    is_whole = _OPENING.fullmatch(clause_before(sentence.text, start)) and not re.match(
        r"\w", sentence.text[start + len(wanted) :]
    )
    return (
        bool(is_whole)
        and _ends_a_phrase(sentence.text, start + len(wanted), True)
        and not (hedge_in(lead) or denial_in(lead))
    )


def _has_its_times(sentence: Sentence, statement: Statement) -> bool:
    bounds = [bound for bound in (statement.claim.valid_from, statement.claim.valid_to) if bound]
    if not bounds:
        return True
    given = dates_in(sentence.text)
    return all(any(states_date(one, date) for one in given for date in dates_in(str(bound))) for bound in bounds)
