"""Which of the names in a reply are its answers."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from kgeval.io.syntax.replies import answer_in
from kgeval.language.mentions import gives
from kgeval.language.negation import denial_in
from kgeval.language.replies.corrections import after_corrections
from kgeval.language.replies.known_names import KnownNames
from kgeval.language.replies.layout import Line, lines_of, plain_text
from kgeval.language.replies.question import Cue, Question
from kgeval.language.replies.ranking import answers_among, outranked, without_guesses
from kgeval.language.replies.standing import Role, Standing
from kgeval.language.replies.statements import BARE, IN_A_LIST, LineReader, Said
from kgeval.language.word_lists import any_of
from kgeval.language.words import words

_ABSTAINS = re.compile(rf"(?i)\W*{any_of('answers.abstentions')}(?: \([^()]*\))?\W*")
_REFUSES = re.compile(rf"(?i)\b{any_of('answers.inabilities')}\b")
_DISCLAIMER = re.compile(rf"{_REFUSES.pattern}[^.;]{{0,60}}?\b{any_of('answers.disclaiming')}\b[^.;]{{0,80}}?\bbut\b")
_DOUBTS = re.compile(r"(?i)\b(?:i['’]m |i am )?not (?:\S+ )?(?:sure|certain|confident)\b")
# "She never married."
_NEVER = re.compile(r"[^.,;]{1,60} (?:never|had no|has no) ([a-z]+)[.,;]")
_ALONE = (BARE, IN_A_LIST)
_IS_TALK = re.compile(r":$|\w \w+ .*\?$|\b(?:me|you|your)\b")


class Reading(NamedTuple):
    """What a reply puts forward."""

    answers: list[Said]
    # The known things that it names, and not as an answer. Each one's role says why.
    passed_over: list[Said]
    # It says that there is no answer, which is not the same as giving none.
    says_none: bool = False
    # The known names that the rules may have taken for an answer and are context, or the reverse.
    doubtful: Sequence[Said] = ()
    # The reply without its formatting.
    text: str = ""


def read_reply(texts: Sequence[str], things: Sequence[Sequence[str]], question: Question) -> Reading:
    """Return the answers of a reply, which is one text or a list. `things` are what it may name, each by its names."""
    known = KnownNames(things, question)
    reader = LineReader(known, question)
    lines = list(dict.fromkeys(line for text in texts for line in lines_of(text, known.has, question.is_its_label)))
    abstentions = [line for line in lines if _ABSTAINS.fullmatch(line.text) and not known.has(line.text.strip("."))]
    lines, withdrawn = after_corrections([line for line in lines if line not in abstentions], reader, known)
    said = [each for line in lines for each in reader.read(line)]
    prose = [line.text for line in lines if not known.has(line.text)]
    least = max((_least_standing(text, question) for text in prose), default=Standing.ASIDE)
    said = outranked(without_guesses(said, lines, question, len(things) == 1), known, question, least)

    answers = answers_among(said, known, question)
    given = {thing for each in answers for thing in each.things}
    passed_over = [each for each in (*withdrawn, *said) if each.things and given.isdisjoint(each.things)]
    if not things and _denies_any(lines, answers):
        return Reading([], passed_over, says_none=True)
    if answers or least > Standing.ASIDE:
        # A label leaves no doubt of a role.
        doubtful = [] if any(line.label for line in lines) else _doubtful(answers, passed_over, said, len(things))
        return Reading(answers, passed_over, doubtful=doubtful, text="\n".join(line.text for line in lines))
    says_none = not lines and all(words(line.text) in (["none"], ["no", "answer"]) for line in abstentions)
    return Reading(_as_a_whole(lines, reader, question), passed_over, says_none)


def missing_from(reply: str, things: Sequence[Sequence[str]], question: Question) -> dict[int, str]:
    """Return the things that a reply should say and does not, by their index; with the reason, if it names them.

    One of them must be its answer, unless the question is open. The others may go with that one, as its date does.
    """
    reading = Reading([], []) if question.is_open else read_reply([reply], things, question)
    given = {thing for each in reading.answers for thing in each.things}
    if given or question.is_open:
        text = "\n".join(map(plain_text, answer_in(reply).splitlines()))
        given |= {at for at, names in enumerate(things) if any(gives(text, name, question.text) for name in names)}
    reasons = {thing: each.role.reason for each in reading.passed_over for thing in each.things}
    return {at: reasons.get(at, "") for at in range(len(things)) if at not in given}


def _doubtful(answers: Sequence[Said], passed_over: Sequence[Said], said: Sequence[Said], wanted: int) -> list[Said]:
    """Return the known names whose role is unclear, or had to be told from that of other names."""
    has_others = wanted == 1 and any(not each.things for each in said)
    known = [each for each in answers if each.things]
    if not known and wanted == 1:
        return [each for each in passed_over if each.is_outranked][:1]
    return [each for each in known if has_others or not (each.role.is_in_its_words or each.role.frame in _ALONE)]


def _least_standing(text: str, question: Question) -> Standing:
    """Return how high a name must stand to be an answer, in a reply that has this line. A refusal raises that."""
    text, never = _DISCLAIMER.sub("", text), _NEVER.match(text)
    if _REFUSES.search(_DOUBTS.sub("", text)) or (never and question.cue(never[1]) is Cue.ASKED):
        return Standing.ASKED
    return Standing.PLAIN if _DOUBTS.search(text) else Standing.ASIDE


def _denies_any(lines: Sequence[Line], answers: Sequence[Said]) -> bool:
    """Return whether the reply opens by saying that there is no such thing: "She had no children"."""
    first = re.split(r"[.;:,]", lines[0].text)[0] if lines else ""
    return bool(denial_in(first)) and not _REFUSES.search(first) and not any(each.text in first for each in answers)


def _as_a_whole(lines: Sequence[Line], reader: LineReader, question: Question) -> list[Said]:
    """Return the first sentence that says anything, as the one answer of a reply in which no name stands."""
    sentences = [each for line in lines for each in reader.sentences(line.text) if not _IS_TALK.search(each)]
    telling = [each for each in sentences if not question.is_chatter(each)]
    plain = [each for each in sentences if not each.endswith("!")]
    return [Said(each, (), Role(Standing.PLAIN), each) for each in (telling or plain)[:1]]
