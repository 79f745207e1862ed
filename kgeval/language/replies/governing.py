"""The role that the nearest verb or noun gives to a name."""

import re

from kgeval.language.replies.clauses import (
    LINKING,
    POSSESSIVES,
    Clause,
    first_verb,
    is_verb_at,
)
from kgeval.language.replies.question import Cue, Question, is_an_associate, relations_of
from kgeval.language.replies.standing import IN_A_REMARK, Role, Standing
from kgeval.language.word_lists import word_set
from kgeval.language.words import ARTICLES, FUNCTION_WORDS, PREPOSITIONS, is_past, root, words

BYGONE, SECONDARY = word_set("answers.bygone"), word_set("answers.secondary")
ADVERBS, _LOCATING = word_set("answers.adverbs"), word_set("answers.locating")


def governed(clause: Clause, question: Question) -> Role:
    """Return the role that the nearest verb or noun gives: the one after a name that is the subject, else before."""
    before, after = clause.before, up_to(",", clause.after)
    segment = up_to(",", before[::-1])[::-1]
    has_verb_before = first_verb(segment) is not None
    verb = [word for word in after if word not in ADVERBS and not word.endswith("ly")][:1]
    is_before_a_verb = first_verb(verb) == 0 or any(question.cue(each) is Cue.ASKED for each in verb if each.islower())
    may_be_subject = segment[-1:] in (["with"], ["that"], ["after"]) or not (
        has_verb_before or PREPOSITIONS.intersection(segment[-1:])
    )
    if is_before_a_verb and may_be_subject:
        if question.asks_for_an_object and question.asks_with(verb[0]):
            return Role(Standing.ASIDE, "it is who does it")
        return by_what_follows(after, question)
    if segment != before and segment[:1] != ["and"] and segment and not has_verb_before:
        attached = by_what_precedes(segment, question)
        if attached.frame:
            return attached
        if segment[0] in ARTICLES | POSSESSIVES | {"with"}:
            return IN_A_REMARK
    # In "It borders Peru to the north and Chile to the south", the verb is understood before the second name.
    bare_before = [word for word in before if word not in ARTICLES]
    is_parallel = bare_before[-1:] in ([","], ["and"]) and bool(PREPOSITIONS.intersection(after[:1]))
    role = by_what_precedes(before, question, is_parallel)
    is_open = role.standing == Standing.PLAIN or bare_before[-1:] == ["and"]
    following = by_what_follows(after, question)
    return following if is_open and not role.frame and following.standing == Standing.ASKED else role


def by_what_follows(after: list[str], question: Question) -> Role:
    """Return the role of a name that is the subject."""
    first: Role | None = None
    for at, word in enumerate(after):
        if _is_passed_over(word, question):
            continue
        # Past its first verb, only "wrote and directed" and "serves as the capital" still speak of the name.
        if first and not {"and", "as"}.intersection(after[max(0, at - 2) : at]):
            continue
        role = _given_by(after, at, question)
        if role.standing == Standing.ASKED:
            if _is_of_another(after[at + 1 :], question, is_object=True):
                return Role(Standing.ASIDE, f'it goes with "{word}" for something else')
            if (
                not is_verb_at(after, at)
                and after[at + 1 : at + 2]
                and relations_of(after[at + 1])
                and not question.has(after[at + 1])
                and after[at + 1] not in FUNCTION_WORDS
                and after[at + 1].islower()
            ):
                # The "state" of "state capital".
                return Role(Standing.PLAIN)
            if "by" in after[at + 1 : at + 4] and is_past(word) and not question.has("by"):
                return Role(Standing.PLAIN)
            return role._replace(frame=f"_ {root(word)}")
        if not first and after[at - 1] in POSSESSIVES and is_an_associate(word) and after[0] in LINKING - {"'s"}:
            return Role(Standing.RULED_OUT, f"it is the name of the {word}")
        if is_verb_at(after, at) or role.standing < Standing.PLAIN:
            first = first or role
    is_described = after[:1] in (["is"], ["was"]) and not ARTICLES.isdisjoint(after[1:2])
    return first or (Role(Standing.ASIDE, "it is called something else") if is_described else Role(Standing.PLAIN))


def by_what_precedes(before: list[str], question: Question, is_parallel: bool = False) -> Role:
    # A noun governs only the name that it leads straight up to: "a script by", "her husband", "the capital is".
    is_attached = not is_parallel and not (PREPOSITIONS - {"by", "of", "as"}).intersection(before[-1:])
    for at in reversed(range(len(before))):
        word = before[at]
        if _is_passed_over(word, question):
            continue
        if word in _LOCATING and question.cue(word) is not Cue.ASKED:
            continue
        role = _given_by(before, at, question)
        if role.standing == Standing.ASKED:
            if _is_of_another(before[at + 1 :], question, is_object=False):
                return Role(Standing.ASIDE, f'it goes with "{word}" for something else')
            if _has_moved_on(before[at + 1 :], question):
                return Role(Standing.PLAIN, f'"{word}" goes with an earlier name')
            between = before[at + 1 : at + 2] if is_parallel else before[at + 1 :]
            joints = [each for each in between if each in PREPOSITIONS or (not is_parallel and each not in ARTICLES)]
            is_near = role.is_in_its_words and len(joints) < 3
            return Role(Standing.ASKED, frame=" ".join([root(word), *joints]), is_in_its_words=is_near)
        if is_verb_at(before, at):
            if at > 1 and before[at - 1] == "and" and is_verb_at(before, at - 2):
                # "Born and raised in".
                return max(role, _given_by([before[at - 2], *before[at + 1 :]], 0, question))
            return role
        if before[at - 1 : at] != ["of"]:
            if is_attached and role.reason and (role.standing < Standing.PLAIN or before[-1] == "by"):
                return Role(Standing.ASIDE, role.reason)
            is_attached = is_attached and word.endswith("ly")
    return _by_a_linking_verb(before, question)


def _has_moved_on(between: list[str], question: Question) -> bool:
    """Return whether a role went to a name, and a new phrase began: "Born in Lyon, she first set foot in"."""
    first = up_to(",", between)
    has_a_name = any(word[0].isupper() and not question.has(*words(word)) for word in first)
    later = [word for word in between[len(first) + 1 :] if word.islower()]
    return has_a_name and later[-1:] in (["in"], ["of"]) and not (FUNCTION_WORDS | ADVERBS).issuperset(later)


def _by_a_linking_verb(before: list[str], question: Question) -> Role:
    """Return the role of the name in "It is Paris", "That would be Paris" or "Baghdad lies on the Tigris"."""
    content = [word for word in before if word not in LINKING | _LOCATING]
    if content == before or before[-1:] == ["from"] or not question.is_chatter(" ".join(content)):
        return Role(Standing.PLAIN)
    return Role(Standing.ASKED, frame="is" if before[-1] in LINKING | {"also"} else "")


def _is_passed_over(word: str, question: Question) -> bool:
    """Return whether a word gives no role: a function word, or part of a name."""
    if word in FUNCTION_WORDS or word in LINKING or word in ADVERBS:
        return True
    return not word.islower() and not question.asks_with(word)


def _given_by(said: list[str], at: int, question: Question) -> Role:
    """Return the role that one word gives."""
    word = said[at].lower()
    preposition = next((each for each in said[at + 1 : at + 3] if each in PREPOSITIONS), "")
    whole = f"{word} {said[at + 1]}" if said[at + 1 : at + 2] in (["up"], ["away"]) else word.removeprefix("co-")
    is_its_answer = word == "answer" or (word in ("say", "guess", "bet") and not {"i", "I", "my"}.isdisjoint(said[:at]))
    cue = Cue.ASKED if is_its_answer else question.cue(whole, preposition)
    if cue is Cue.ASKED:
        modifier = said[at - 1] if at and not is_past(word) else ""
        if _changes_the_role(modifier, question, is_one_of_many=at > 1 and said[at - 2] in ("a", "an")):
            return Role(Standing.ASIDE, f'it goes with "{modifier} {word}"')
        return Role(Standing.ASKED, is_in_its_words=is_its_answer or question.has(word))
    if cue is Cue.UNKNOWN:
        return Role(Standing.PLAIN)
    if cue is Cue.APART:
        return Role(Standing.RULED_OUT if is_verb_at(said, at) else Standing.ASIDE, f'it goes with "{word}"')
    return Role(Standing.ASIDE if is_an_associate(word) else Standing.PLAIN, f'it goes with "{word}"')


def _changes_the_role(modifier: str, question: Question, is_one_of_many: bool) -> bool:
    """Return whether a word makes another role of the one after it: "largest city", "a minority language"."""
    if not modifier.islower() or question.has(modifier) or modifier in word_set("answers.same_role"):
        return False
    if modifier in ("third", "other", "another") and question.asks_who and not question.asks_for_one:
        return False
    is_an_adjective = bool(re.fullmatch(r"\w{3,}(?:est|al|ic|ive)", modifier))
    return is_one_of_many or is_an_adjective or modifier in SECONDARY | BYGONE


def _is_of_another(following: list[str], question: Question, is_object: bool) -> bool:
    """Return whether the words after a role tie it to another subject: "the capital of Ontario".

    With `is_object`, so does a name that follows at once, or after the question's preposition: "directed Memento".
    """
    rest = [word for word in following if word not in ARTICLES]
    if rest[:1] == ["of"] or (is_object and rest[:1] and rest[0] in PREPOSITIONS and question.has(rest[0])):
        rest = rest[1:]
    elif not is_object:
        return False
    names = [word for word in rest[:3] if word[0].isupper()]
    return bool(rest) and rest[0] in names and not any(question.has(*words(name)) for name in names)


def up_to(stop: str, said: list[str]) -> list[str]:
    return said[: said.index(stop)] if stop in said else said
