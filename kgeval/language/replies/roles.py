"""The role that a sentence gives to a name: the one that was asked about, or another."""

import re
from enum import IntEnum
from typing import NamedTuple

from kgeval.language.mentions import CAPITALISED
from kgeval.language.negation import stance_at
from kgeval.language.replies.name_lists import BRACKETED, MODALS, is_chatter, is_verb
from kgeval.language.replies.question import Cue, Question, is_an_associate
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import ARTICLES, AUXILIARIES, FUNCTION_WORDS, PREPOSITIONS, PRONOUNS, is_past, root, words

_CLAUSE_BREAK = re.compile(
    r"(?i)[;|]|\s[-–]\s|—|\b(?:but|whereas|while|whilst|although|though|because|however|yet|unlike|despite|"
    r"(?:and|so|before|after|as|since)(?= (?:he|she|it|they|his|her|its|their)\b))\b"
)
_RELATIVE = re.compile(r"(?i)\b(?:who|whom|whose|which|where|when)\b")
_CLOSED_REMARK = re.compile(r", (?:who|whom|whose|which|where|an?|the|\w+ed|\w+ing)\b[^,;]*,(?= [a-z])|—[^—]*—")
_TOKEN = re.compile(r"[^\W_]+(?:-[^\W_]+)*|['’](?:s|re|d)\b|[,:]")
_HEARSAY = re.compile(rf"(?i)\b{any_of('answers.believers')}\b(?: [\w'’]+){{0,3}}? {any_of('answers.believing')}\b")
_CONTRAST = re.compile(r"(?i)\b(?:but|however|actually|really|yet)\b")
_NEARBY = re.compile(
    r"(?i)\b(?:near|close to|far from|next to|(?:km|miles?|kilomet\w+) (?:\w+ )?(?:from|of)|than|like)$"
)
_BYGONE = word_set("answers.bygone")
_LINKING = AUXILIARIES | MODALS | {"'s", "'re", "'d", "remains", "being"}
_POSSESSIVES = frozenset({"his", "her", "its", "their", "whose", "'s"})
# How many words from a name its verb is looked for.
_REACH = 25


class Standing(IntEnum):
    """How a reply puts a name forward. A name is its answer unless another of the same sort stands higher."""

    RULED_OUT = 0
    # In another role, in the past, or in a remark.
    ASIDE = 1
    # Nothing shows its role.
    PLAIN = 2
    ASKED = 3


class Role(NamedTuple):
    standing: Standing
    # Why it stands no higher.
    reason: str = ""
    # The words that give it the role. Names with the same frame are answers alike.
    frame: str = ""


def role_in(sentence: str, start: int, end: int, question: Question) -> Role:
    """Return the role of the name, or the list of names, at this place in a sentence."""
    if reason := taken_back(sentence, start, end, question):
        return Role(Standing.RULED_OUT, reason)
    if question.is_open:
        return Role(Standing.ASKED)
    lead, tail = _clause_around(sentence, start, end)
    if sentence.count("(", 0, start) > sentence.count(")", 0, start):
        within = _governed(_tokens(sentence[sentence.rfind("(", 0, start) : start]), [], question)
        return within if within.frame else Role(Standing.ASIDE, "it is in brackets")
    if _NEARBY.search(lead.rstrip().removesuffix(" the")) and not question.roots & {"near", "close", "border", "next"}:
        return Role(Standing.RULED_OUT, "it is only a point of comparison")
    if _HEARSAY.search(f"{lead} _ {tail}"):
        is_corrected = _CONTRAST.search(sentence, end) or re.match(r"(?i)(?:al)?though|while", sentence)
        if is_corrected:
            return Role(Standing.RULED_OUT, "it is what others believe")
        return Role(Standing.ASIDE, "it is what others believe")
    before, after = _tokens(_RELATIVE.split(lead)[-1]), _tokens(_RELATIVE.split(tail)[0])
    role = _governed(before, after, question)
    if other := _other_subject(lead, question):
        role = min(role, other)
    own = set(before[-8:]) | set(after[: after.index(",")] if "," in after else after)
    if dated := {word for word in own & _BYGONE if root(word) not in question.roots}:
        role = min(role, Role(Standing.ASIDE, f'it goes with "{min(dated)}"'))
    return role


def role_under(label: str, question: Question) -> Role:
    """Return the role of what stands under a label: a key, a column's heading, or the line before a list."""
    said = [word for word in words(label) if word not in FUNCTION_WORDS]
    if question.is_open or word_set("answers.name_labels").issuperset(said):
        return Role(Standing.ASKED, frame=label)
    if any(word in _BYGONE | word_set("answers.secondary") and root(word) not in question.roots for word in said):
        return Role(Standing.ASIDE, f'it stands under "{label}"', label)
    cues = {question.cue(word) for word in said}
    if Cue.ASKED in cues:
        return Role(Standing.ASKED, frame=label)
    standing = Standing.ASIDE if cues - {Cue.UNKNOWN} else Standing.PLAIN
    return Role(standing, f'it stands under "{label}"', label)


def taken_back(sentence: str, start: int, end: int, question: Question) -> str:
    """Return why the sentence does not assert the name at this place, or an empty string if it does."""
    stance = stance_at(sentence, start, end)
    is_only_past = stance.denial.lower() in ("formerly", "used to") and question.is_about_the_past
    if stance.denial and not question.expects_denial and not is_only_past:
        return f'it is denied ("{stance.denial}")'
    return f'it is hedged ("{stance.hedge}")' if stance.hedge else ""


def _clause_around(sentence: str, start: int, end: int) -> tuple[str, str]:
    """Return the words of the clause before the name and after it, without the remarks that are closed there."""
    lead, tail = (
        BRACKETED.sub("", part) for part in (sentence[max(0, start - 400) : start], sentence[end : end + 400])
    )
    lead = _CLOSED_REMARK.sub(" ", lead)
    if remark := _CLOSED_REMARK.match(tail):
        tail = tail[remark.end() :]
    elif re.search(r"(?i)\bit(?: was| is|['’]s) $", lead) and tail.startswith((" who ", " that ")):
        # In "it was Ana who found it", the name is the subject of what follows.
        lead, tail = "", " " + tail.split(" ", 2)[2]
    return _CLAUSE_BREAK.split(lead)[-1], _CLAUSE_BREAK.split(tail)[0]


def _tokens(text: str) -> list[str]:
    """Return the words in lower case. A capitalised word keeps its capital, unless it opens the text."""
    found = _TOKEN.findall(text.replace("’", "'"))
    return [word.lower() if not at and not text[:1].isspace() else word for at, word in enumerate(found)]


def _governed(before: list[str], after: list[str], question: Question) -> Role:
    """Return the role that the nearest verb or noun gives: the one after a name that is the subject, else before."""
    segment = before[len(before) - before[::-1].index(",") :] if "," in before else before
    adverbs = ("also", "then", "later", "first", "alone", "himself", "herself", "both", "all", "still")
    verb = next((word for word in after if word not in adverbs and not word.endswith("ly")), "")
    has_verb_before = any(map(is_verb, segment)) and segment[-1] not in ("and", "with", "that")
    is_subject = verb.islower() and (is_verb(verb) or verb in _LINKING or question.cue(verb) is Cue.ASKED)
    if is_subject and not has_verb_before and not (segment and segment[-1] in PREPOSITIONS - {"with", "after"}):
        return _by_what_follows(after, question)
    if len(segment) < len(before) and segment and not any(map(is_verb, segment)):
        attached = _by_what_precedes(segment, question)
        if attached.frame:
            return attached
        if segment[0] in ARTICLES or segment[0] in _POSSESSIVES or segment[0] == "with":
            return Role(Standing.ASIDE, "it is in a remark")
    role = _by_what_precedes(before, question)
    return role if role.frame or role.standing != Standing.PLAIN else max(role, _by_what_follows(after, question))


def _by_what_follows(after: list[str], question: Question) -> Role:
    said = after[: after.index(",")] if "," in after else after
    first: Role | None = None
    for at, word in enumerate(said[:_REACH]):
        if word in FUNCTION_WORDS or word in _LINKING or not word.islower():
            if first and word != "and" and said[at - 1] != "and":
                break
            continue
        role = _role_of(said, at, question)
        if role.standing == Standing.ASKED and _is_of_another(said[at + 1 :], question):
            return Role(Standing.ASIDE, f'it goes with "{word}" for something else')
        if role.standing == Standing.ASKED:
            return role._replace(frame=f"_ {root(word)}")
        if is_verb(word) or role.standing != Standing.PLAIN:
            first = first or role
    return (first or Role(Standing.PLAIN))._replace(frame="")


def _by_what_precedes(before: list[str], question: Question) -> Role:
    last = [word for word in before if word not in ARTICLES][-1:]
    # A noun governs only the name that it leads straight up to: "a script by", "her husband", "the capital is".
    is_attached = True
    for at in range(len(before) - 1, max(-1, len(before) - _REACH), -1):
        word = before[at]
        if word in FUNCTION_WORDS or word in _LINKING or word in ",:" or not word.islower():
            is_attached = is_attached and not (word in PREPOSITIONS - {"by", "of", "as"} and at == len(before) - 1)
            continue
        role = _role_of(before, at, question)
        if role.standing == Standing.ASKED and _is_of_another(before[at + 1 :], question):
            return Role(Standing.ASIDE, f'it goes with "{word}" for something else')
        if role.standing == Standing.ASKED:
            return role._replace(frame=" ".join([root(word), *last]))
        if is_verb(word) and before[at - 1 : at] == ["and"] and is_verb(before[at - 2]):
            # "Born and raised in".
            return max(role, _role_of([before[at - 2], *before[at + 1 :]], 0, question))
        if is_verb(word) and before[at - 1 : at] not in (["a"], ["an"], ["the"]):
            return role
        if is_attached and role.standing != Standing.PLAIN:
            return Role(Standing.ASIDE, role.reason)
        is_attached = is_attached and (word.endswith("ly") or word in word_set("answers.chatter"))
    content = " ".join(word for word in before if word not in _LINKING and word not in ",:")
    if _LINKING.intersection(before) and is_chatter(content, question):
        # "It is Paris", "That would be Paris".
        return Role(Standing.ASKED, frame="is" if before[-1] in _LINKING | {"also"} else "")
    return Role(Standing.PLAIN)


def _role_of(said: list[str], at: int, question: Question) -> Role:
    """Return the role that one word gives."""
    word, following = said[at], said[at + 1 : at + 3]
    if word == "answer":
        return Role(Standing.ASKED)
    preposition = next((each for each in following if each in PREPOSITIONS), "")
    cue = question.cue(word.removeprefix("co-"), preposition)
    if cue is Cue.ASKED:
        modifier = said[at - 1] if at and not is_past(word) else ""
        if _changes_the_role(modifier, question):
            return Role(Standing.ASIDE, f'it goes with "{modifier} {word}"')
        return Role(Standing.ASKED)
    if cue is Cue.UNKNOWN:
        return Role(Standing.PLAIN)
    return Role(Standing.RULED_OUT if cue is Cue.APART and is_verb(word) else Standing.ASIDE, f'it goes with "{word}"')


def _changes_the_role(modifier: str, question: Question) -> bool:
    """Return whether a word makes another role of the one after it: "largest city", "financial capital"."""
    if not modifier.islower() or root(modifier) in question.roots or modifier in word_set("answers.same_role"):
        return False
    is_listed = modifier in word_set("answers.secondary") | word_set("names.another_thing") | {"major"}
    return (is_listed and modifier not in FUNCTION_WORDS | word_set("values.number_words")) or bool(
        re.fullmatch(r"\w{3,}(?:est|al|ic|ive)", modifier)
    )


def _is_of_another(following: list[str], question: Question) -> bool:
    """Return whether the words after a role tie it to another subject: "the capital of Ontario"."""
    if following[:1] != ["of"]:
        return False
    owner = [word for word in following[1:4] if word[0].isupper()]
    return bool(owner) and not any(root(each) in question.roots for word in owner for each in words(word))


def _other_subject(lead: str, question: Question) -> Role | None:
    """Return the role of a name whose clause is about someone else: "Her husband is from", "Pierre was born in"."""
    said = _tokens(lead.strip())
    verb = next((at for at, word in enumerate(said) if word.islower() and is_verb(word)), None)
    if verb is None or PRONOUNS.difference(_POSSESSIVES, {"this", "that"}).intersection(said[verb:]) & {"he", "she"}:
        return None
    subject = said[:verb]
    for at, word in enumerate(subject):
        is_owned = not _POSSESSIVES.isdisjoint(subject[:at]) or subject[:at] == ["the"]
        if is_owned and word.islower() and is_an_associate(word) and question.cue(word) is not Cue.ASKED:
            is_known_role = root(word) in question.roots
            return None if is_known_role else Role(Standing.RULED_OUT, f"it is said of the {word}")
    opening = CAPITALISED.match(lead.strip())
    name = words(opening[0]) if opening and len(subject) == len(_tokens(opening[0])) else []
    asked_about = [root(word) in question.roots or word in FUNCTION_WORDS for word in name]
    if name and not asked_about[0] and not (question.subject and set(words(question.subject)) <= set(name)):
        return Role(Standing.PLAIN, f"it is said of {opening[0] if opening else ''}")
    return None
