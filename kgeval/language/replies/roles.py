"""The role that a sentence gives to a name: the one that was asked about, or another."""

import re

from kgeval.language.negation import stance_at
from kgeval.language.replies.clauses import (
    LINKING,
    POSSESSIVES,
    Clause,
    clause_around,
    first_verb,
    is_verb,
    tokens_of,
)
from kgeval.language.replies.governing import (
    ADVERBS,
    BYGONE,
    SECONDARY,
    by_what_follows,
    by_what_precedes,
    governed,
    up_to,
)
from kgeval.language.replies.question import Cue, Question, is_an_associate
from kgeval.language.replies.standing import IN_A_REMARK, Role, Standing
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import ARTICLES, FUNCTION_WORDS, PREPOSITIONS, is_past, words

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


def role_in(sentence: str, start: int, end: int, question: Question) -> Role:
    """Return the role of the name, or the list of names, at this place in a sentence."""
    if reason := taken_back(sentence, start, end, question):
        return Role(Standing.RULED_OUT, reason)
    if question.is_open:
        return Role(Standing.ASKED)
    if sentence.count("(", 0, start) > sentence.count(")", 0, start):
        within = by_what_precedes(tokens_of(sentence[sentence.rfind("(", 0, start) + 1 : start]), question)
        return within if within.frame or not within.standing else IN_A_REMARK
    clause = clause_around(sentence, start, end)
    if relative := _WHERE_IT_WAS.match(clause.tail):
        # "They moved to Nice, where she was born."
        there = by_what_precedes(tokens_of(" " + clause.tail[relative.end() :].partition(",")[0]), question)
        if there.standing == Standing.ASKED and there.frame not in ("", "is"):
            return there._replace(frame="")
    if relative := _WHO.match(sentence, end):
        # "Nolan, who directed it".
        its_own = by_what_follows(up_to(",", tokens_of(" " + sentence[relative.end() : end + 200])), question)
        if its_own.standing == Standing.ASKED and not _set_apart(sentence, end, clause, question):
            return its_own._replace(frame="")
    limits = (
        _set_apart(sentence, end, clause, question),
        _of_another_subject(clause, question),
        _out_of_place(clause, question),
    )
    role = governed(clause, question)
    return min([role, *filter(None, limits)], key=lambda each: each.standing)


def role_under(label: str, question: Question) -> Role:
    """Return the role of what stands under a label: a key, a column's heading, or the line before a list."""
    said = [word for word in words(label) if word not in FUNCTION_WORDS]
    if question.is_open or word_set("answers.name_labels").issuperset(said):
        return Role(Standing.ASKED, frame=label, is_in_its_words=True)
    own = [word for word in said if not question.has(word)]
    cues, reason = {question.cue(each) for each in (*said, " ".join(words(label)[:4]))}, f'it stands under "{label}"'
    is_short = len(said) < 4
    if (is_short and Cue.APART in cues) or not (BYGONE | SECONDARY).isdisjoint(own):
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
    near = {*up_to("and", clause.before[:-9:-1]), *up_to("and", up_to(",", clause.after))}
    if "first" in clause.before[-3:-1] and is_past(clause.before[-2]) and not question.has("first"):
        near.add("originally")
    if dated := [word for word in sorted(near & BYGONE) if not question.has(word)]:
        return Role(Standing.ASIDE, f'it goes with "{dated[0]}"')
    verbs = [word for word in (*clause.before, *clause.after[:1]) if is_verb(word)][:1]
    was_so = any(word in ("was", "were") or word.endswith("ed") for word in verbs) and not question.is_about_the_past
    if was_so and _IN_THE_PRESENT.search(sentence, end) and not _IN_THE_PRESENT.search(" ".join(near)):
        return Role(Standing.PLAIN, "it is in the past")
    return None


def _out_of_place(clause: Clause, question: Question) -> Role | None:
    """Return the role of a name that goes with the right word in the wrong way: "founded in Oslo", "she taught Bo"."""
    said = [word for word in clause.before if word not in ARTICLES | ADVERBS]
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
        is_the_head = at + 1 == verb or not said[at + 1].islower() or said[at + 1] in FUNCTION_WORDS | ADVERBS
        if is_owned and is_the_head and word.islower() and is_an_associate(word):
            is_asked_about = question.cue(word) is Cue.ASKED or question.has(word)
            return None if is_asked_about else Role(Standing.RULED_OUT, f"it is said of the {word}")
    name = [word for word in said[:verb] if word.lower() not in ARTICLES | ADVERBS]
    if not name or not all(word[0].isupper() for word in name) or name[0].lower() in FUNCTION_WORDS:
        return None
    is_the_subject = question.has(name[0]) or (bool(question.subject) and set(words(question.subject)) <= set(lowered))
    return None if is_the_subject else Role(Standing.PLAIN, f"it is said of {' '.join(name)}")
