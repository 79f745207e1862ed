"""Which of the names in a reply are its answers."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from kgeval.io.replies import answer_in
from kgeval.language.mentions import gives
from kgeval.language.names import name_of
from kgeval.language.negation import denial_before, denial_in, hedge_in
from kgeval.language.replies.known_names import KnownNames, sort_of
from kgeval.language.replies.layout import Line, lines_of, plain_text
from kgeval.language.replies.question import Cue, Question
from kgeval.language.replies.roles import Role, Standing
from kgeval.language.replies.statements import A_GUESS, BARE, IN_A_LIST, LineReader, Said
from kgeval.language.word_lists import any_of
from kgeval.language.words import words

_ABSTAINS = re.compile(rf"(?i)\W*{any_of('answers.abstentions')}(?: \([^()]*\))?\W*")
_REFUSES = re.compile(rf"(?i)\b{any_of('answers.inabilities')}\b")
_DISCLAIMER = re.compile(rf"{_REFUSES.pattern}[^.;]{{0,60}}?\b{any_of('answers.disclaiming')}\b[^.;]{{0,80}}?\bbut\b")
_DOUBTS = re.compile(r"(?i)\b(?:i['’]m |i am )?not (?:\S+ )?(?:sure|certain|confident)\b")
_RETRACTS = re.compile(rf"(?i)\b{any_of('answers.retractions')}\b|(?<=[.,—–…?] )no[,—–](?! (?:not|wait)\b)")
_CORRECTS = re.compile(rf"(?i)\b{any_of('answers.corrections')}\b|(?<=[.—–…] )(?:actually|sorry)[,:]")
_SETTLES = re.compile(rf"(?i)\b{any_of('answers.settling')}\b")
_CONCLUDES = re.compile(r"(?:^|(?<=[.!?] ))(?:So|Therefore|Thus|Hence)\b,?(?=[^.!?]*[.!]?$)")
_ADDS = re.compile(rf"(?i)\b{any_of('answers.additions')}\b")
_UNDECIDED = re.compile(
    r"(?i)\b(?:sure|say|know|remember|recall|tell|certain) which\b|\bone of (?:these|those)\b|\btorn between\b"
)
# "She never married."
_NEVER = re.compile(r"[^.,;]{1,60} (?:never|had no|has no) ([a-z]+)[.,;]")
_ALONE = (BARE, IN_A_LIST)
_CHANCE = re.compile(r"\b(\d{1,3})(?:\.\d+)? ?%\)?$")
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
    lines, withdrawn = _after_corrections([line for line in lines if line not in abstentions], reader, known)
    said = [each for line in lines for each in reader.read(line)]
    prose = [line.text for line in lines if not known.has(line.text)]
    least = max((_least_standing(text, question) for text in prose), default=Standing.ASIDE)
    said = _outranked(_without_guesses(said, lines, question, len(things) == 1), known, question, least)

    answers = _answers(said, known, question)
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


def _after_corrections(lines: list[Line], reader: LineReader, known: KnownNames) -> tuple[list[Line], list[Said]]:
    """Return the lines that stand once the reply has corrected itself, and the names that it took back."""
    for at, line in reversed(list(enumerate(lines))):
        marks = [*_RETRACTS.finditer(line.text), *_CORRECTS.finditer(line.text), *_SETTLES.finditer(line.text)]
        if len(known.things) == 1 and at == len(lines) - 1:
            marks += _CONCLUDES.finditer(line.text)
        if not marks or known.has(line.text):
            continue
        mark = max(marks, key=lambda each: each.end())
        rest = re.sub(r"(?i)^(?:\W|\bno\b|\bactually\b)*", "", line.text[mark.end() :])
        later = [*([Line(rest)] if rest else []), *lines[at + 1 :]]
        least = Standing.ASKED if mark.re in (_SETTLES, _CONCLUDES) else Standing.PLAIN
        offered = (each for line in later for each in reader.read(line) if each.role.standing >= least)
        if mark.re is _SETTLES and denial_before(line.text, mark.start()) + hedge_in(line.text[: mark.start()][-30:]):
            break
        is_replaced = any(each.things or sort_of(each.text) in known.sorts for each in offered)
        if (is_replaced and not _ADDS.search(rest)) or (mark.re is _RETRACTS and not mark[0].lower().startswith("no")):
            earlier = [*lines[:at], line._replace(text=line.text[: mark.start()])]
            taken_back = Role(Standing.RULED_OUT, "the reply takes it back")
            return later, [each._replace(role=taken_back) for line in earlier for each in reader.read(line)]
        break
    return lines, []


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


def _without_guesses(said: list[Said], lines: Sequence[Line], question: Question, has_one_answer: bool) -> list[Said]:
    """Rule out the names that are each offered with a question mark, and a list that should have been one name."""
    offered = [each for each in said if each.role.standing >= Standing.PLAIN]
    offered = list({each.things or each.text: each for each in offered}.values())
    sizes = Counter((each.role.frame, sort_of(each.text)) for each in offered if each.role.frame)
    is_undecided = any(_UNDECIDED.search(line.text) for line in lines)
    chances = [int(found[1]) for line in lines if line.is_item and (found := _CHANCE.search(line.text))]
    if has_one_answer and len(chances) > 1 and max(chances) <= 50:
        return [each._replace(role=A_GUESS) for each in said]
    takes_one = has_one_answer and question.asks_for_one

    def is_a_guess(name: Said) -> bool:
        size = sizes[name.role.frame, sort_of(name.text)]
        is_asked = name.sentence.endswith("?") and len(offered) > 1
        return bool(name.role.standing) and (is_asked or (is_undecided and size > 1) or (takes_one and size > 2))

    return [each._replace(role=A_GUESS) if is_a_guess(each) else each for each in said]


def _outranked(said: list[Said], known: KnownNames, question: Question, least: Standing) -> list[Said]:
    """Rule out each name that stands lower than a rival: another name of its sort that is not a known one.

    A rival that is not in the role asked about wins only over a later name, and only where one answer is wanted.
    """
    frames = {each.role.frame for each in said if each.things and each.role.standing} - {""}

    def is_a_rival(name: Said) -> bool:
        is_another = not name.things and not name.is_belittled
        return is_another and _is_of_the_sort(name, known) and name.role.frame not in frames

    best = next((each for each in said if is_a_rival(each) and each.role.standing == Standing.ASKED), None)
    # A place may lie within its rival, so there neither has the better claim.
    outspoken = [each for each in said if is_a_rival(each) and each.role.is_in_its_words and not question.asks_where]
    has_answered = any(each.role.standing >= Standing.PLAIN and not each.is_belittled for each in said)
    ranked = []
    for each in said:
        role = each.role
        if role.standing and each.things and _gives_way(role, outspoken, known):
            role = Role(Standing.RULED_OUT, f"the answer is {outspoken[0].text}")
        elif role.standing and best and role.standing < best.role.standing:
            role = Role(Standing.RULED_OUT, f"{role.reason or 'it is only mentioned'}, and the answer is {best.text}")
        elif role.standing and role.standing < least:
            role = Role(Standing.RULED_OUT, "the reply declines to answer")
        elif role.standing and each.is_belittled and has_answered and role.standing < Standing.ASKED:
            role = Role(Standing.RULED_OUT, "the reply sets it apart from its answer")
        elif role.standing and each.things and _is_left_out(each, said):
            role = Role(Standing.RULED_OUT, role.reason or "it is not among those that the reply gives")
        elif not best and role.standing == Standing.PLAIN and len(known.things) == 1 and is_a_rival(each):
            best = each
        ranked.append(each._replace(role=role, is_outranked=role != each.role and "the answer is" in role.reason))
    return ranked


def _is_left_out(name: Said, said: Sequence[Said]) -> bool:
    """Return whether the reply has given other known things as its answer, and only goes on to mention this one."""
    if name.role.standing == Standing.ASKED or name.role.frame or _ADDS.search(name.sentence):
        return False
    given = [each for each in said if each.things and each.role.standing == Standing.ASKED]
    return bool(given) and all(each.things != name.things and each.sentence != name.sentence for each in given)


def _gives_way(role: Role, outspoken: Sequence[Said], known: KnownNames) -> bool:
    """Return whether the one answer wanted has its role in other words, while a rival has it in the question's own."""
    return bool(outspoken) and len(known.things) == 1 and _is_in_a_clause(role) and not role.is_in_its_words


def _is_in_a_clause(role: Role) -> bool:
    return role.frame not in (BARE, IN_A_LIST, "is") and not role.frame.endswith(":")


def _is_of_the_sort(said: Said, known: KnownNames) -> bool:
    return sort_of(said.text) in known.sorts or (name_of(said.text).is_demonym and "country" in known.sorts)


def _answers(said: Sequence[Said], known: KnownNames, question: Question) -> list[Said]:
    """Return the known names that stand, and the others that are offered in the same way."""
    standing = [each for each in said if each.role.standing]
    # A name that the reply gives as its answer may come up again in a list of other things.
    highest = {each.things: each.role.standing for each in sorted(standing, key=lambda each: each.role.standing)}
    frames = {each.role.frame for each in standing if each.things and each.role.standing == highest[each.things]} - {""}
    if not any(each.things for each in standing):
        alike = [each for each in standing if _is_of_the_sort(each, known) or each.role.frame == BARE] or standing
        top = max((each.role.standing for each in alike), default=Standing.RULED_OUT)
        highest_ones = [each for each in alike if each.role.standing == top]
        is_a_description = known.are_common_nouns or not highest_ones or not highest_ones[0].role.frame
        return _distinct(highest_ones[:1] if is_a_description and len(known.things) == 1 else highest_ones)
    if question.asks_who and len(known.things) > 1:
        # "The third founder was Bo" adds one to "founded by Ana and Cy".
        verbs = {frame.removeprefix("_ ").split()[0] for frame in frames}
        frames |= {
            each.role.frame
            for each in standing
            if each.role.is_in_its_words and each.role.frame.split()[:1] and each.role.frame.split()[0] in verbs
        }
    if len(known.things) == 1 and any(_is_in_a_clause(each.role) for each in standing if each.things):
        # Beside "Quito is the capital", words that stand alone are a greeting, a heading or a signature.
        outspoken = any(each.role.is_in_its_words for each in standing if each.things)
        standing = [each for each in standing if each.things or each.role.frame != BARE or not outspoken]
    return _distinct([each for each in standing if each.things or _is_offered_too(each, frames, known)])


def _is_offered_too(said: Said, frames: set[str], known: KnownNames) -> bool:
    """Return whether a name that is not known is an answer too, beside known ones that have these frames."""
    is_added = said.role.is_in_its_words or said.sentence.partition(said.text)[2].startswith(" also ")
    if is_added and " also " in said.sentence and said.role.standing >= Standing.PLAIN and len(known.things) > 1:
        return _is_of_the_sort(said, known)
    if said.role.frame != BARE:
        stands_alone = said.sentence.startswith(said.text)
        return said.role.frame in frames and (_is_of_the_sort(said, known) or stands_alone)
    if said.sentence.removesuffix("!") == said.text != said.sentence:
        # "G'day!"
        return False
    return (
        _is_of_the_sort(said, known)
        or (BARE in frames and said.sentence.removesuffix(".") != said.text)
        or said.sentence == said.text
    )


def _distinct(answers: Sequence[Said]) -> list[Said]:
    return list({name_of(each.text).key: each for each in answers}.values())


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
