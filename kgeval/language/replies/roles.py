"""The role that a sentence gives to a name: the one that was asked about, or another."""

import re
from enum import IntEnum
from typing import NamedTuple

from kgeval.language.negation import stance_at
from kgeval.language.replies.clauses import (
    LINKING,
    POSSESSIVES,
    Clause,
    clause_around,
    first_verb,
    is_verb,
    is_verb_at,
    tokens_of,
)
from kgeval.language.replies.question import Cue, Question, is_an_associate, relations_of
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import ARTICLES, FUNCTION_WORDS, PREPOSITIONS, is_past, root, words

_HEARSAY = re.compile(rf"(?i)\b{any_of('answers.believers')}\b(?: [\w'’]+){{0,3}}? {any_of('answers.believing')}\b")
_CONTRAST = re.compile(r"(?i)\b(?:but|however|actually|really|yet)\b")
_MISBELIEF = re.compile(r"(?i)^(?:al)?though\b|^while\b")
_MYTH = re.compile(r"(?i)\b(?:misconception|myth that|mistaken for|misattributed)\b")
_GIVEN_UP = re.compile(rf"(?i)\b{any_of('answers.second_thoughts')}\b")
_COMPARED = re.compile(rf"(?i)\b{any_of('answers.comparing')}(?: the)? $")
_WHERE_IT_WAS = re.compile(r",? (?:where|when|in which) ")
_FALLS_SHORT = re.compile(rf" (?:was |had |just |only )?(?P<words>{any_of('answers.falling_short')})\b")
_DISPLACED = re.compile(rf"\b(?P<words>{any_of('answers.displacing')}) (?:the )?$")
_ADVICE = re.compile(
    rf"(?i)\W*(?:(?:you|i|i['’]d|please|could|can|should|might|may|want|to) )*{any_of('answers.advising')}\b"
)
_IN_THE_PRESENT = re.compile(r"\b(?:now|today|currently|since|nowadays)\b|(?:;|\bbut\b).* (?:is|are)\b")
_WHO = re.compile(r",? who ")
_LEFT_BEHIND = re.compile(rf"(?i)\b(?:{any_of('negation.changes')}|switched|relocated)\b.*\bfrom (?:the )?$")
# "… is spoken there, but has no official status".
_BUT_NOT = re.compile(r"[^.;]{0,80}?\bbut (?:it |they )?(?:is|are|was|were|has|have)(?:n['’]t| not| no) ([^.;,]{1,40})")
_ANTECEDENT = re.compile(r"([A-Z][\w'’-]+),? (?:who|which|whose)\b")
_BYGONE, _SECONDARY = word_set("answers.bygone"), word_set("answers.secondary")
_ADVERBS, _LOCATING = word_set("answers.adverbs"), word_set("answers.locating")


class Standing(IntEnum):
    """How a reply puts a name forward. A name is its answer unless another of the same sort stands higher."""

    RULED_OUT = 0
    # In the past, or in a remark.
    ASIDE = 1
    # Nothing shows that it has the role that was asked about.
    PLAIN = 2
    ASKED = 3


class Role(NamedTuple):
    standing: Standing
    # Why it stands no higher.
    reason: str = ""
    # The words that give it the role. Names with the same frame are answers alike.
    frame: str = ""
    # Those words are the question's own, and not others that may mean the same.
    is_in_its_words: bool = False


IN_A_REMARK = Role(Standing.ASIDE, "it is in a remark")


def role_in(sentence: str, start: int, end: int, question: Question) -> Role:
    """Return the role of the name, or the list of names, at this place in a sentence."""
    if reason := taken_back(sentence, start, end, question):
        return Role(Standing.RULED_OUT, reason)
    if question.is_open:
        return Role(Standing.ASKED)
    if sentence.count("(", 0, start) > sentence.count(")", 0, start):
        within = _by_what_precedes(tokens_of(sentence[sentence.rfind("(", 0, start) + 1 : start]), question)
        return within if within.frame or not within.standing else IN_A_REMARK
    clause = clause_around(sentence, start, end)
    if relative := _WHERE_IT_WAS.match(clause.tail):
        # "They moved to Nice, where she was born."
        there = _by_what_precedes(tokens_of(" " + clause.tail[relative.end() :].partition(",")[0]), question)
        if there.standing == Standing.ASKED and there.frame not in ("", "is"):
            return there._replace(frame="")
    if relative := _WHO.match(sentence, end):
        # "Nolan, who directed it".
        its_own = _by_what_follows(_up_to(",", tokens_of(" " + sentence[relative.end() : end + 200])), question)
        if its_own.standing == Standing.ASKED and not _set_apart(sentence, end, clause, question):
            return its_own._replace(frame="")
    limits = (
        _set_apart(sentence, end, clause, question),
        _of_another_subject(clause, question),
        _out_of_place(clause, question),
    )
    role = _governed(clause, question)
    return min([role, *filter(None, limits)], key=lambda each: each.standing)


def role_under(label: str, question: Question) -> Role:
    """Return the role of what stands under a label: a key, a column's heading, or the line before a list."""
    said = [word for word in words(label) if word not in FUNCTION_WORDS]
    if question.is_open or word_set("answers.name_labels").issuperset(said):
        return Role(Standing.ASKED, frame=label, is_in_its_words=True)
    own = [word for word in said if not question.has(word)]
    cues, reason = {question.cue(each) for each in (*said, " ".join(words(label)[:4]))}, f'it stands under "{label}"'
    is_short = len(said) < 4
    if (is_short and Cue.APART in cues) or not (_BYGONE | _SECONDARY).isdisjoint(own):
        return Role(Standing.RULED_OUT if Cue.APART in cues else Standing.ASIDE, reason, label)
    if Cue.ASKED in cues or "answer" in said:
        return Role(Standing.ASKED, frame=label, is_in_its_words=True)
    return Role(Standing.ASIDE if is_short and Cue.OTHER in cues else Standing.PLAIN, reason, label)


def taken_back(sentence: str, start: int, end: int, question: Question) -> str:
    """Return why the sentence does not assert the name at this place, or an empty string if it does."""
    stance = stance_at(sentence, start, end)
    is_only_past = stance.denial.lower() in ("formerly", "used to") and question.is_about_the_past
    if stance.denial and not question.expects_denial and not is_only_past:
        return f'it is denied ("{stance.denial}")'
    is_hedged = stance.hedge and stance.hedge.lower() not in word_set("answers.hearsay")
    return f'it is hedged ("{stance.hedge}")' if is_hedged else ""


def is_belittled(sentence: str, start: int, end: int) -> bool:
    """Return whether a name is the subject of a clause such as "Engels only paid the printer"."""
    clause = clause_around(sentence, start, end)
    return first_verb(clause.before) is None and not word_set("answers.belittling").isdisjoint(clause.after[:4])


def _set_apart(sentence: str, end: int, clause: Clause, question: Question) -> Role | None:
    """Return the role of a name that is only a point of comparison, what others believe, or what once was."""
    if (compared := _COMPARED.search(clause.lead)) and not question.has(*words(compared[0])[:1]):
        return Role(Standing.RULED_OUT, f'it goes with "{compared[0].strip()}"')
    if _GIVEN_UP.search(clause.lead) or _MYTH.search(f"{clause.lead} {clause.tail}"):
        return Role(Standing.RULED_OUT, "it is a belief that the reply gives up")
    if _HEARSAY.search(f"{clause.lead} it {clause.tail}"):
        is_corrected = _CONTRAST.search(sentence, end) or _MISBELIEF.search(sentence)
        return Role(Standing.ASIDE if is_corrected else Standing.PLAIN, "it is what others believe")
    if (denied := _BUT_NOT.match(sentence, end)) and any(map(question.asks_with, words(denied[1]))):
        return Role(Standing.RULED_OUT, "the sentence goes on to deny it")
    if _LEFT_BEHIND.search(clause.lead):
        return Role(Standing.RULED_OUT, "it is what was left behind")
    found = _FALLS_SHORT.match(clause.tail)
    if question.cue("replaced") is not Cue.ASKED:
        found = found or _DISPLACED.search(clause.lead)
    if found and not question.has(words(found["words"])[0]):
        return Role(Standing.RULED_OUT, f'it goes with "{found["words"]}"')
    if re.match(r" (?:was |is )?(?:only|merely) ", clause.tail):
        return Role(Standing.PLAIN, "it had only a lesser part")
    if _ADVICE.match(clause.lead):
        return Role(Standing.ASIDE, "it is only where to look")
    year = re.match(r" (?:\w+ ){0,2}?in (\d{4})\b", clause.tail)
    if year and question.years and year[1] not in question.years:
        return Role(Standing.ASIDE, f"it goes with {year[1]}")
    near = {*_up_to("and", clause.before[:-9:-1]), *_up_to("and", _up_to(",", clause.after))}
    if "first" in clause.before[-3:-1] and is_past(clause.before[-2]) and not question.has("first"):
        near.add("originally")
    if dated := [word for word in sorted(near & _BYGONE) if not question.has(word)]:
        return Role(Standing.ASIDE, f'it goes with "{dated[0]}"')
    verbs = [word for word in (*clause.before, *clause.after[:1]) if is_verb(word)][:1]
    was_so = any(word in ("was", "were") or word.endswith("ed") for word in verbs) and not question.is_about_the_past
    if was_so and _IN_THE_PRESENT.search(sentence, end) and not _IN_THE_PRESENT.search(" ".join(near)):
        return Role(Standing.PLAIN, "it is in the past")
    return None


def _out_of_place(clause: Clause, question: Question) -> Role | None:
    """Return the role of a name that goes with the right word in the wrong way: "founded in Oslo", "she taught Bo"."""
    said = [word for word in clause.before if word not in ARTICLES | _ADVERBS]
    if not said:
        return None
    if said[-1] in PREPOSITIONS and not question.fits(said[-1]):
        return IN_A_REMARK
    if not question.asks_for_a_doer or not (question.has(said[0]) or said[0] in ("he", "she", "they")):
        return None
    verb = said[-1]
    is_its_object = len(said) > 1 and (is_verb(verb) or said[-2] == "to") and verb not in LINKING and question.has(verb)
    is_its_owner = len(said) > 2 and verb == "of" and is_an_associate(said[-2]) and question.has(said[-2])
    if is_its_object or (is_its_owner and said[1] in LINKING):
        return Role(Standing.RULED_OUT, "the reply has it the other way round")
    return None


def _of_another_subject(clause: Clause, question: Question) -> Role | None:
    """Return the role of a name whose clause is about someone else: "Her husband is from", "Pierre was born in"."""
    antecedent = _ANTECEDENT.findall(clause.lead)[-1:]
    if antecedent and not question.has(*antecedent) and not {"he", "she"}.intersection(clause.before):
        return Role(Standing.PLAIN, f"it is said of {antecedent[0]}")
    said = tokens_of(" " + clause.lead)
    lowered = [word.lower() for word in said]
    verb = first_verb(said)
    if not verb or not {"he", "she"}.isdisjoint(lowered):
        return None
    for at, word in enumerate(said[:verb]):
        is_owned = not POSSESSIVES.isdisjoint(lowered[:at]) or lowered[:at] == ["the"]
        is_the_head = at + 1 == verb or not said[at + 1].islower() or said[at + 1] in FUNCTION_WORDS | _ADVERBS
        if is_owned and is_the_head and word.islower() and is_an_associate(word):
            is_asked_about = question.cue(word) is Cue.ASKED or question.has(word)
            return None if is_asked_about else Role(Standing.RULED_OUT, f"it is said of the {word}")
    name = [word for word in said[:verb] if word.lower() not in ARTICLES | _ADVERBS]
    if not name or not all(word[0].isupper() for word in name) or name[0].lower() in FUNCTION_WORDS:
        return None
    is_the_subject = question.has(name[0]) or (bool(question.subject) and set(words(question.subject)) <= set(lowered))
    return None if is_the_subject else Role(Standing.PLAIN, f"it is said of {' '.join(name)}")


def _governed(clause: Clause, question: Question) -> Role:
    """Return the role that the nearest verb or noun gives: the one after a name that is the subject, else before."""
    before, after = clause.before, _up_to(",", clause.after)
    segment = _up_to(",", before[::-1])[::-1]
    has_verb_before = first_verb(segment) is not None
    verb = [word for word in after if word not in _ADVERBS and not word.endswith("ly")][:1]
    is_before_a_verb = first_verb(verb) == 0 or any(question.cue(each) is Cue.ASKED for each in verb if each.islower())
    may_be_subject = segment[-1:] in (["with"], ["that"], ["after"]) or not (
        has_verb_before or PREPOSITIONS.intersection(segment[-1:])
    )
    if is_before_a_verb and may_be_subject:
        if question.asks_for_an_object and question.asks_with(verb[0]):
            return Role(Standing.ASIDE, "it is who does it")
        return _by_what_follows(after, question)
    if segment != before and segment[:1] != ["and"] and segment and not has_verb_before:
        attached = _by_what_precedes(segment, question)
        if attached.frame:
            return attached
        if segment[0] in ARTICLES | POSSESSIVES | {"with"}:
            return IN_A_REMARK
    # In "It borders Peru to the north and Chile to the south", the verb is understood before the second name.
    bare_before = [word for word in before if word not in ARTICLES]
    is_parallel = bare_before[-1:] in ([","], ["and"]) and bool(PREPOSITIONS.intersection(after[:1]))
    role = _by_what_precedes(before, question, is_parallel)
    is_open = role.standing == Standing.PLAIN or bare_before[-1:] == ["and"]
    following = _by_what_follows(after, question)
    return following if is_open and not role.frame and following.standing == Standing.ASKED else role


def _by_what_follows(after: list[str], question: Question) -> Role:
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


def _by_what_precedes(before: list[str], question: Question, is_parallel: bool = False) -> Role:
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
    first = _up_to(",", between)
    has_a_name = any(word[0].isupper() and not question.has(*words(word)) for word in first)
    later = [word for word in between[len(first) + 1 :] if word.islower()]
    return has_a_name and later[-1:] in (["in"], ["of"]) and not (FUNCTION_WORDS | _ADVERBS).issuperset(later)


def _by_a_linking_verb(before: list[str], question: Question) -> Role:
    """Return the role of the name in "It is Paris", "That would be Paris" or "Baghdad lies on the Tigris"."""
    content = [word for word in before if word not in LINKING | _LOCATING]
    if content == before or before[-1:] == ["from"] or not question.is_chatter(" ".join(content)):
        return Role(Standing.PLAIN)
    return Role(Standing.ASKED, frame="is" if before[-1] in LINKING | {"also"} else "")


def _is_passed_over(word: str, question: Question) -> bool:
    """Return whether a word gives no role: a function word, or part of a name."""
    if word in FUNCTION_WORDS or word in LINKING or word in _ADVERBS:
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
    return is_one_of_many or is_an_adjective or modifier in _SECONDARY | _BYGONE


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


def _up_to(stop: str, said: list[str]) -> list[str]:
    return said[: said.index(stop)] if stop in said else said
