"""Weigh the names of a reply against each other, and choose its answers."""

import re
from collections import Counter
from collections.abc import Sequence

from kgeval.language.names import name_of
from kgeval.language.replies.corrections import ADDS
from kgeval.language.replies.known_names import KnownNames, sort_of
from kgeval.language.replies.layout import Line
from kgeval.language.replies.question import Question
from kgeval.language.replies.standing import Role, Standing
from kgeval.language.replies.statements import A_GUESS, BARE, IN_A_LIST, Said

_UNDECIDED = re.compile(
    r"(?i)\b(?:sure|say|know|remember|recall|tell|certain) which\b|\bone of (?:these|those)\b|\btorn between\b"
)
_CHANCE = re.compile(r"\b(\d{1,3})(?:\.\d+)? ?%\)?$")


def without_guesses(said: list[Said], lines: Sequence[Line], question: Question, has_one_answer: bool) -> list[Said]:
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


def outranked(said: list[Said], known: KnownNames, question: Question, least: Standing) -> list[Said]:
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
    if name.role.standing == Standing.ASKED or name.role.frame or ADDS.search(name.sentence):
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


def answers_among(said: Sequence[Said], known: KnownNames, question: Question) -> list[Said]:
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
        return distinct(highest_ones[:1] if is_a_description and len(known.things) == 1 else highest_ones)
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
    return distinct([each for each in standing if each.things or _is_offered_too(each, frames, known)])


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


def distinct(answers: Sequence[Said]) -> list[Said]:
    return list({name_of(each.text).key: each for each in answers}.values())
