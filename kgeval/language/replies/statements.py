"""Read one line of a reply: each name in it, with its role."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgeval.language.mentions import places_of
from kgeval.language.names import name_of
from kgeval.language.negation import denial_in, hedge_in
from kgeval.language.replies.known_names import KnownNames, sort_of
from kgeval.language.replies.layout import Line
from kgeval.language.replies.name_lists import BRACKETED, is_an_address, is_chatter, is_verb, name_lists
from kgeval.language.replies.question import Cue, Question, relations_of
from kgeval.language.replies.roles import Role, Standing, role_in, role_under, taken_back
from kgeval.language.sentences import sentence_spans
from kgeval.language.values.value import parse_value
from kgeval.language.word_lists import any_of
from kgeval.language.words import FUNCTION_WORDS, PRONOUNS, is_past, words

BARE = "bare"
GUESSING = re.compile(rf"(?i)\b{any_of('answers.guessing')}\b")
A_GUESS = Role(Standing.RULED_OUT, "it is one of several guesses")

_REMARK = re.compile(
    r"\s[-–]\s|—|:\s|\s;\s|[,;] (?=(?:an?|his|her|its|their|not|but|though|although|who\w*|which|where|when|with|"
    r"in|on|at|near|as|from|after|since|because|about|i|it|he|she|they|\w+ed|\w+ing|\w+ly|now|then|also|better)\b)"
    r"|, (?=the [a-z])|; (?=[a-z]+ [a-z]+ )"
)
_SEPARATOR = re.compile(r"(?<!\d),|,(?! ?\d)|;| / | \| | & |\b(?:and|or|as well as)\b")
_RESUMES = re.compile(r"[,—] ?(?:is|was|are|were|has|had|did|does)\b|^, (?:it|he|she|they|i)\b")
_ANOTHER_NAME = re.compile(rf"(?i)(?:\(|, )(?:{any_of('answers.renamings')} )(?:the )?([^(),;]+)|\(([^(),;]+)\)")
_MOST_WORDS_OF_A_NAME = 12


class Said(NamedTuple):
    """A name or a phrase of the reply."""

    text: str
    # The known things that it may name.
    things: tuple[int, ...]
    role: Role
    sentence: str


class LineReader:
    def __init__(self, known: KnownNames, question: Question) -> None:
        self._known, self._question = known, question

    def read(self, line: Line) -> Iterator[Said]:
        role = self._role_of(line)
        if things := self._known.named_exactly(line.text) if self._is_one_name(line.text) else ():
            yield Said(line.text, things, role, line.text)
            return
        for number, sentence in enumerate(self.sentences(line.text)):
            is_a_remark = number and line.is_item
            yield from self._sentence(sentence, Role(Standing.ASIDE, "it is in a remark") if is_a_remark else role)

    def sentences(self, text: str) -> list[str]:
        found: list[str] = []
        for start, end in sentence_spans(text):
            # "Warner Bros. Pictures" and "Panic! at the Disco" are no two sentences.
            across = f"{found[-1].rpartition(' ')[2]} {text[start:end].partition(' ')[0]}".rstrip(".,") if found else ""
            if across and any(across in name for name in self._known.names):
                found[-1] += f" {text[start:end]}"
            else:
                found.append(text[start:end].strip())
        return found

    def _is_one_name(self, text: str) -> bool:
        return self._known.has(text) or not re.search(r"[(;]|\s[-–—]\s", text)

    def _role_of(self, line: Line) -> Role:
        """Return the role of a name that stands alone on this line."""
        if line.is_heading:
            return Role(Standing.PLAIN, "it is only a heading")
        if line.label:
            return role_under(line.label, self._question)
        if not line.lead_in:
            return Role(Standing.ASKED, frame=BARE)
        lead_in = self.sentences(line.lead_in)[-1]
        if reason := taken_back(f"{lead_in} it", len(lead_in) + 1, len(lead_in) + 3, self._question):
            return Role(Standing.RULED_OUT, reason)
        return A_GUESS if GUESSING.search(lead_in) else role_under(lead_in, self._question)

    def _sentence(self, sentence: str, role: Role) -> Iterator[Said]:
        """`role` is what the line gives to a name that stands alone."""
        found = self._remark_in(sentence)
        head, rest = (sentence[: found.start()], sentence[found.start() :]) if found else (sentence, "")
        after = sentence[found.end() :] if found else ""
        if after and self._only_leads_in(head, after, rest.startswith(":")):
            is_a_label = rest.startswith(":") and not is_chatter(head, Question())
            yield from self._sentence(after, min(role, self._label(head)) if is_a_label else role)
        elif self._is_bare(head) and not _RESUMES.search(rest):
            yield from self._bare(head, sentence, role)
            remarks = " ".join([*BRACKETED.findall(head), rest])
            for each in self._prose(remarks, min(role, Role(Standing.ASKED))):
                is_plain = each.role.standing == Standing.PLAIN
                yield each._replace(role=Role(Standing.ASIDE, "it is in a remark") if is_plain else each.role)
        else:
            yield from self._prose(sentence, role)

    def _remark_in(self, sentence: str) -> re.Match[str] | None:
        outside = BRACKETED.sub(lambda found: "_" * len(found[0]), sentence)
        names = [name for name in self._known.names if _REMARK.search(name)]
        inside = [place for name in names for place in places_of(name, sentence)]
        for found in _REMARK.finditer(outside):
            is_in_a_list = self._known.are_common_nouns and re.match(
                r", (?:an? |\w+ing\b|the )", outside[found.start() :]
            )
            if not is_in_a_list and not any(start < found.start() < end for start, end in inside):
                return found
        return None

    def _only_leads_in(self, head: str, after: str, has_colon: bool) -> bool:
        """Return whether the words before a dash or a colon are no answer: "Easy", "Director", "1903"."""
        if self._known.mentions_in(head) or self._known.family_in(head):
            return False
        if is_chatter(head, self._question) and not denial_in(head) and not hedge_in(head):
            return has_colon or self._is_bare(head)
        if not has_colon or not self._is_bare(head):
            return has_colon and not denial_in(head) and self._is_bare(_REMARK.split(after)[0])
        is_a_role = any(relations_of(word) or self._question.cue(word) is Cue.ASKED for word in words(head))
        return is_a_role or sort_of(head) not in self._known.sorts or bool(self._known.named_exactly(after))

    def _label(self, text: str) -> Role:
        if GUESSING.search(text) or hedge_in(text):
            return A_GUESS
        role = role_under(text, self._question)
        return role._replace(frame=BARE) if role.standing == Standing.ASKED else role

    def _is_bare(self, text: str) -> bool:
        """Return whether a text is a name or a list of names, and no clause."""
        text = BRACKETED.sub("", text).strip(" .!?")
        if self._known.has(text) or parse_value(text):
            return True
        said = re.findall(r"[^\W\d_]+", text)
        if len(said) > 1 and (said[0].lower() in PRONOUNS or (is_past(said[0].lower()) and said[1].islower())):
            return False
        for part in _SEPARATOR.split(text):
            own = re.findall(r"[^\W\d_]+", part)
            if len(own) > _MOST_WORDS_OF_A_NAME:
                return False
            # A verb has something after it, and in "oil painting" there is nothing.
            is_clause = any(word.islower() and self._is_a_verb(word) for word in own[1:-1] or own[1:2] * (len(own) > 2))
            if (
                is_clause or any(word in PRONOUNS for word in own) or own[-1:] in (["did"], ["is"], ["was"], ["does"])
            ) and not self._known.has(part.strip()):
                return False
        return True

    def _is_a_verb(self, word: str) -> bool:
        return is_verb(word) or (word.endswith("s") and self._question.cue(word) is Cue.ASKED)

    def _bare(self, head: str, sentence: str, role: Role) -> Iterator[Said]:
        parts = self._parts(head)
        named = [(part, self._named_by(part, sentence if len(parts) == 1 else part)) for part in parts]
        is_either = re.search(r"\bor\b", BRACKETED.sub("", head)) and len(parts) > 1
        if (is_either and not all(things for _, things in named)) or _is_a_run_of_guesses(head):
            role = A_GUESS
        for part, things in named:
            at = max(0, sentence.find(part))
            reason = (
                ""
                if self._known.has(part)
                else taken_back(sentence, at + _lead_of(part), at + len(part), self._question)
            )
            own = Role(Standing.RULED_OUT, reason) if reason else role
            if family := [] if things else self._known.family_in(part):
                yield from (Said(self._known.things[each][-1], (each,), own, sentence) for each in family)
            elif things or not is_chatter(part, self._question):
                yield Said(part, things, own, sentence)

    def _named_by(self, part: str, context: str) -> tuple[int, ...]:
        plain = BRACKETED.sub("", part).strip()
        first, *places = plain.split(", ")
        other_names = [called or bracketed for called, bracketed in _ANOTHER_NAME.findall(context)]
        for phrase in (part, plain, re.sub(r"(?i)^(?:only|just|probably|definitely|mainly|both) ", "", first)):
            if things := self._known.named_by(phrase):
                return things
        return next(filter(None, map(self._known.named_exactly, [*places, *other_names])), ())

    def _parts(self, head: str) -> list[str]:
        """Return the names of a list. "Paris, France" is one, and so is "Trinidad and Tobago"."""
        head = head.strip(" !?") if self._known.has(head) else re.sub(r"(?<!\.[A-Z])[\s.!?…]+$", "", head)
        outside = BRACKETED.sub(lambda found: "_" * len(found[0]), head)
        if parse_value(head) or self._known.named_exactly(BRACKETED.sub("", head)):
            return [head]
        whole = [place for name in self._known.names if _SEPARATOR.search(name) for place in places_of(name, head)]
        cuts = [each for each in _SEPARATOR.finditer(outside) if not any(a < each.start() < b for a, b in whole)]
        edges = zip([0, *(each.end() for each in cuts)], [*(each.start() for each in cuts), len(head)], strict=True)
        parts = [part for start, end in edges if (part := head[start:end].strip(' "“”'))]
        if len(parts) < 2:
            return parts
        things = {self._known.named_exactly(part) for part in parts} - {()}
        if all(each[0] == "," for each in cuts) and len(things) < 2 and is_an_address(parts, self._question):
            return [head]
        return self._with_surnames(parts)

    def _with_surnames(self, parts: list[str]) -> list[str]:
        """Return "Marie Curie" for the first part of "Marie and Pierre Curie"."""
        surnames = {word for part in parts for word in (part.split()[-1], part.split()[-1].removesuffix("s"))}
        return [
            next((full for surname in sorted(surnames) if self._known.has(full := f"{part} {surname}")), part)
            for part in parts
        ]

    def _prose(self, sentence: str, most: Role) -> Iterator[Said]:
        """`most` is the highest that a name on this line can stand."""
        is_a_question = sentence.rstrip().endswith("?") and not re.match(r"(?i)(?:is|was|would) it\b", sentence)
        for number, listed in enumerate(name_lists(sentence, self._known, self._question)):
            if listed.are_alternatives and not all(each.things for each in listed.members):
                role = A_GUESS
            elif is_a_question:
                role = Role(Standing.RULED_OUT, "it is in a question")
            else:
                role = role_in(sentence, *listed.span, self._question)
            if most.standing < min(role.standing, Standing.PLAIN):
                role = most
            if len(listed.members) > 1 and not role.frame:
                role = role._replace(frame=f"{number} {sentence}")
            for each in listed.members:
                text = sentence[each.start : each.end]
                family = [] if each.things else self._known.family_in(sentence[each.start : each.end + 9])
                if family:
                    yield from (Said(self._known.things[at][-1], (at,), role, sentence) for at in family)
                elif name_of(text).is_demonym and not each.things and re.match(r"[ -][a-z]", sentence[each.end :]):
                    yield Said(text, (), min(role, Role(Standing.ASIDE)), sentence)
                else:
                    yield Said(text, each.things, role, sentence)


def _lead_of(part: str) -> int:
    """Return where the name starts in a phrase such as "not Paris"."""
    opening = re.match(r"(?:(?i:not|no|never|neither|nor|maybe|perhaps|possibly|definitely|certainly) (?!\.))*", part)
    return opening.end() if opening else 0


def _is_a_run_of_guesses(text: str) -> bool:
    said = words(text)
    return len(said) > 5 and FUNCTION_WORDS.isdisjoint(said) and not re.search(r"[,;(/|]|[A-Z]\w* [a-z]+[ -]", text)
