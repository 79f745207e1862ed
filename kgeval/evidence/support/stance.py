"""The rules for a denial that was dropped or added, and for a hedge that was dropped."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from kgeval.evidence.support.focus import Focus, share_in
from kgeval.evidence.support.layout import Sentence, Token, tokens_of
from kgeval.evidence.support.source import evidence_of
from kgeval.evidence.support.statement import Statement
from kgeval.language.negation import clause_before, clause_from, denial_before, denial_in, has_negative_word, hedge_in
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import root, root_set, words
from kgeval.model.support import Support

_TRANSPARENT = root_set("support.transparent")
_CONDITION = re.compile(r"(?i)\b(?:unless|until|without|except|other than|if|only|since|longer|any ?more)\b")
_ALLEGATION = re.compile(rf"(?i)\b{any_of('negation.allegations')}\b")
_AS_ALLEGED = re.compile(r"(?i), [^,]{0,60}\b(?:alleges?|alleged|claims?|claimed)\W*$")
_CONTRAST = re.compile(r"[(,—] ?(?:but |and )?not\b|\b(?:without|rather than|instead of)\b")
_SEEMS_TO_BE = re.compile(r"\b(?:be|been)\W+(?:(?:an?|the|due to|caused by)\W+)?$")


def stance_fault(focus: Focus) -> Support | None:
    statement = focus.statement
    for sentence in focus.main:
        if not _is_about_it(sentence, focus):
            continue
        if statement.is_denial:
            fault = _added_denial(sentence, focus)
        else:
            whole = _after_its_lead_in(sentence)
            fault = _dropped_denial(whole, statement) or _dropped_hedge(whole, statement)
        # A source that says both supports both.
        if fault and not any(_takes_its_side(other, focus) for other in focus.all if other is not sentence):
            return fault
    return None


def _after_its_lead_in(sentence: Sentence) -> Sentence:
    """Return an item of a list as the end of the sentence that leads into it: "It does not cover flood damage"."""
    if sentence.lead_in is None or sentence.cells or not sentence.text[:1].islower():
        return sentence
    return replace(sentence, text=f"{sentence.lead_in.text.rstrip(': ')} {sentence.text}")


def _is_about_it(sentence: Sentence, focus: Focus) -> bool:
    statement = focus.statement
    if statement.is_sentence:
        return share_in(set(statement.value_roots), sentence) >= 0.7
    roots = _after_its_lead_in(sentence).roots
    has_relation = not statement.predicate_roots or not roots.isdisjoint(statement.predicate_roots)
    has_value = (
        share_in(statement.value_roots, sentence) >= 0.5
        or share_in(statement.value_roots[:1], sentence) == 1
        or bool(statement.whole_value)
    )
    return has_relation and has_value and (sentence in focus.quoted or focus.has_subject(sentence))


def _takes_its_side(sentence: Sentence, focus: Focus) -> bool:
    statement = focus.statement
    if not _is_about_it(sentence, focus) or sentence.is_heading or share_in(statement.predicate_roots, sentence) < 0.5:
        return False
    if statement.is_denial:
        return bool(denial_in(sentence.text))
    return not any(_governing(_after_its_lead_in(sentence), statement, cue_at) for cue_at in (_denial_at, _hedge_at))


def _dropped_denial(sentence: Sentence, statement: Statement) -> Support | None:
    if statement.may_deny or statement.claim.valid_to or statement.claim.negated:
        return None
    denial = _governing(sentence, statement, _denial_at) or _negated_word(sentence, statement)
    return Support("contradicted", f'the source denies it ("{denial}")', evidence_of(sentence)) if denial else None


def _negated_word(sentence: Sentence, statement: Statement) -> str:
    """Return "unnecessary" where the claim's relation has "necessary"."""
    for found in re.finditer(r"(?i)\b(?:un|non-?)(\w{4,})", sentence.text):
        own = root(found[1].lower())
        if (
            own in statement.predicate_roots
            and own not in sentence.roots
            and not denial_before(sentence.text, found.start())
        ):
            return found[0]
    return ""


def _added_denial(sentence: Sentence, focus: Focus) -> Support | None:
    statement = focus.statement
    value = set(statement.value_roots) - root_set("negation.denials")
    places = [token for token in sentence.tokens if token.root in {*statement.predicate_roots, *value}]
    # In "a playbook (not the docs)", the denial only sets one thing against another.
    is_a_contrast = statement.is_sentence and _CONTRAST.search(statement.value)
    if is_a_contrast or (sentence.heading and has_negative_word(sentence.heading.text)):
        return None
    if not places or sentence.cells or statement.whole_value or not focus.has_subject(sentence):
        return None
    if (
        share_in(statement.predicate_roots, sentence) < 1
        or share_in(value, sentence) < 0.75
        or not _is_in_order(sentence, statement)
    ):
        return None
    # Only the clauses that hold the claim's words could deny it.
    clauses = clause_before(sentence.text, places[0].start) + clause_from(
        sentence.text, places[0].start, places[-1].end
    )
    around = f"{sentence.lead_in.text if sentence.lead_in else ''} {clauses}"
    others = " ".join(word for word in words(around) if root(word) not in statement.roots)
    if (
        denial_in(f"{sentence.heading.text if sentence.heading else ''} {around}")
        or hedge_in(around)
        or has_negative_word(others)
    ):
        return None
    return Support("contradicted", "the source states it, and the claim denies it", evidence_of(sentence))


def _is_in_order(sentence: Sentence, statement: Statement) -> bool:
    """Return False where the object comes before the subject: "Bo owns Kiln" leaves "Kiln does not own Bo" true."""
    subject, value = (
        [token.start for token in sentence.tokens if token.root in roots]
        for roots in (statement.subject_roots, statement.value_roots)
    )
    return not subject or not value or min(subject) <= max(value) or " by " in sentence.text


def _dropped_hedge(sentence: Sentence, statement: Statement) -> Support | None:
    hedge = "" if statement.is_hedged else _governing(sentence, statement, _hedge_at)
    if not hedge:
        return None
    return Support("unsupported", f'the source hedges it ("{hedge}"), and the claim does not', evidence_of(sentence))


def _governing(sentence: Sentence, statement: Statement, cue_at: Callable[[Sentence, Token, Statement], str]) -> str:
    """Return the cue that governs a word of the claim's relation or object, wherever the sentence has that word."""
    cues: dict[str, list[str]] = defaultdict(list)
    for token in sentence.tokens:
        if token.root in statement.predicate_roots or token.root in statement.value_roots:
            cues[token.root].append(cue_at(sentence, token, statement))
    return next((found[0] for found in cues.values() if all(found)), "")


def _denial_at(sentence: Sentence, token: Token, statement: Statement) -> str:
    denial = denial_before(sentence.text, token.start)
    if not denial:
        return ""
    # "It can be changed without a restart" may be said of another design, in a sentence with just the same words.
    if statement.is_sentence and denial.lower() in word_set("negation.exclusions"):
        return ""
    at = sentence.text.rfind(denial, 0, token.start)
    rest = clause_from(sentence.text, at, token.end)
    # "Not without consent" and "not until May" leave room for the claim.
    if _CONDITION.search(sentence.text, at + 1, at + len(rest) + len(" unless")):
        return ""
    if token.root in statement.predicate_roots or statement.is_sentence:
        clause = {each.root for each in tokens_of(clause_before(sentence.text, at) + rest)}
        is_denied, room = not statement.value_roots or not clause.isdisjoint(statement.value_roots), 1
    else:
        # It is the object that is denied, as in "paid no dividend".
        verbs = [each.start for each in sentence.tokens if each.root in statement.predicate_roots]
        is_denied, room = not statement.whole_value and (not verbs or min(verbs) < at), int(denial.lower() == "no")
    room = 2 if denial.lower() in word_set("negation.exclusions") else room
    return denial if is_denied and _words_between(sentence, denial, token, statement) <= room else ""


def _hedge_at(sentence: Sentence, token: Token, statement: Statement) -> str:
    lead = clause_before(sentence.text, token.start)
    is_relation = token.root in statement.predicate_roots or statement.is_sentence
    if (
        is_relation
        and not statement.whole_value
        and (found := _ALLEGATION.search(lead) or _AS_ALLEGED.search(sentence.text, token.end))
    ):
        return found[0].strip(", .")
    hedge = hedge_in(lead)
    if not hedge or denial_in(lead) or not (is_relation or _SEEMS_TO_BE.search(lead)):
        return ""
    return hedge if _words_between(sentence, hedge, token, statement) == 0 else ""


def _words_between(sentence: Sentence, cue: str, token: Token, statement: Statement) -> int:
    """Return how many words that the claim lacks stand between a cue and a word of the claim."""
    start = sentence.text.rfind(cue, 0, token.start) + len(cue)
    between = (each for each in sentence.tokens if start <= each.start < token.start)
    return sum(
        each.root not in statement.roots
        and each.root not in _TRANSPARENT
        and not sentence.text[: each.end].endswith("ly")
        for each in between
    )
