"""Read one line of a reply: each name in it, with its role."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgeval.language.mentions import places_of
from kgeval.language.names import name_of
from kgeval.language.negation import denial_in, hedge_in
from kgeval.language.replies.bare_names import BareNames
from kgeval.language.replies.clauses import BRACKETED
from kgeval.language.replies.known_names import KnownNames, sort_of
from kgeval.language.replies.layout import Line
from kgeval.language.replies.name_lists import name_lists
from kgeval.language.replies.question import Cue, Question, relations_of
from kgeval.language.replies.roles import IN_A_REMARK, Role, Standing, role_in, role_under, taken_back
from kgeval.language.sentences import sentence_spans
from kgeval.language.word_lists import any_of
from kgeval.language.words import words

# The frame of a name that stands alone.
BARE = "bare"
A_GUESS = Role(Standing.RULED_OUT, "it is one of several guesses")

_GUESSING = re.compile(rf"(?i)\b{any_of('answers.guessing')}\b")
_REMARK = re.compile(
    rf"\s[-–]\s|—|:\s|\s;\s|, (?=the [a-z])|; (?=[a-z]+ [a-z]+ )"
    rf"|[,;] (?=(?:{any_of('answers.remark_openers')}|[a-z]+(?:ed|ing|ly| by| in| at| for))\b)"
)
_IN_A_LIST_OF_NOUNS = re.compile(r", (?:an? |the |\w+ing\b)")
_RESUMES = re.compile(r"[,—] ?(?:is|was|are|were|has|had|did|does)\b|^, (?:it|he|she|they)\b")
_OPENS_WITH_A_STANCE = re.compile(r"(?i)(?:(?:not|no|never|neither|nor|maybe|perhaps|possibly|\w+ly) )*")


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
        self._bare = BareNames(known, question)

    def read(self, line: Line) -> Iterator[Said]:
        role = self._role_of(line)
        if self._known.has(line.text):
            yield Said(line.text, self._known.named_exactly(line.text), role, line.text)
            return
        for number, sentence in enumerate(self.sentences(line.text)):
            yield from self._sentence(sentence, IN_A_REMARK if number and line.is_item else role)

    def sentences(self, text: str) -> list[str]:
        if not re.search(r"[.!?] ", text):
            return [text]
        found: list[str] = []
        for start, end in sentence_spans(text):
            sentence = text[start:end].strip()
            # "Warner Bros. Pictures" and "Panic! at the Disco" are no two sentences.
            across = f"{found[-1].split()[-1]} {sentence.split()[0]}".rstrip(".,") if found else ""
            if across and any(across in name for name in self._known.names):
                found[-1] += f" {sentence}"
            else:
                found.append(sentence)
        return found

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
        return A_GUESS if _GUESSING.search(lead_in) else role_under(lead_in, self._question)

    def _sentence(self, sentence: str, role: Role) -> Iterator[Said]:
        """`role` is what the line gives to a name that stands alone."""
        start, end = self._remark_in(sentence)
        head, joint, rest = sentence[:start], sentence[start:end], sentence[end:]
        if rest and self._only_leads_in(head, rest, joint.startswith(":")):
            is_a_label = joint.startswith(":") and not Question().is_chatter(head)
            label = self._role_after(head) if is_a_label else role
            yield from self._sentence(rest, min(role, label, key=lambda each: each.standing))
        elif self._bare.is_bare(head) and not _RESUMES.search(joint + rest):
            yield from self._bare_names(head, sentence, role)
            for each in self._prose(" ".join([*BRACKETED.findall(head), joint + rest]), role):
                own = IN_A_REMARK if each.role.standing == Standing.PLAIN else each.role
                yield each._replace(role=own, sentence=sentence)
        else:
            yield from self._prose(sentence, role)

    def _remark_in(self, sentence: str) -> tuple[int, int]:
        """Return the place of the first dash, colon or comma that opens a remark; or else the sentence's end."""
        outside = BRACKETED.sub(lambda found: "_" * len(found[0]), sentence)
        for found in _REMARK.finditer(outside):
            names = (name for name in self._known.names if found[0].strip() in name)
            is_in_a_name = any(a < found.start() < b for name in names for a, b in places_of(name, sentence))
            is_in_a_list = self._known.are_common_nouns and _IN_A_LIST_OF_NOUNS.match(outside, found.start())
            if not is_in_a_name and not is_in_a_list:
                return found.span()
        return len(sentence), len(sentence)

    def _only_leads_in(self, head: str, rest: str, has_colon: bool) -> bool:
        """Return whether the words before a dash or a colon are no answer: "Easy", "Director", "1903"."""
        if denial_in(head) or self._known.mentions_in(head) or self._known.family_in(head):
            return False
        if self._question.is_chatter(BRACKETED.sub("", head)) and not hedge_in(head):
            return has_colon or self._bare.is_bare(head)
        if not has_colon:
            return False
        if not self._bare.is_bare(head):
            return self._bare.is_bare(_REMARK.split(rest)[0])
        is_a_role = any(relations_of(word) or self._question.cue(word) is Cue.ASKED for word in words(head))
        is_a_role = is_a_role or bool(_GUESSING.search(head))
        return is_a_role or sort_of(head) not in self._known.sorts or bool(self._known.named_exactly(rest))

    def _role_after(self, label: str) -> Role:
        if _GUESSING.search(label) or hedge_in(label):
            return A_GUESS
        role = role_under(label, self._question)
        return role._replace(frame=BARE) if role.standing == Standing.ASKED else role

    def _bare_names(self, head: str, sentence: str, role: Role) -> Iterator[Said]:
        named = self._bare.names_in(head, sentence)
        if self._bare.are_guesses(head, named):
            role = A_GUESS
        for part, things in named:
            own = self._with_its_stance(part, sentence, role)
            family = [] if things else self._family(part, own, sentence)
            if family:
                yield from family
            elif things or not self._question.is_chatter(BRACKETED.sub("", part)):
                yield Said(part, things, own, sentence)

    def _with_its_stance(self, part: str, sentence: str, role: Role) -> Role:
        if self._known.has(sentence.rstrip(".!")) or part not in sentence:
            return role
        start, opening = sentence.index(part), _OPENS_WITH_A_STANCE.match(part)
        name_start = start + opening.end() if opening and not self._known.has(part) else start
        reason = taken_back(sentence, name_start, start + len(part), self._question)
        return Role(Standing.RULED_OUT, reason) if reason else role

    def _prose(self, sentence: str, line_role: Role) -> Iterator[Said]:
        is_a_question = sentence.rstrip().endswith("?") and not re.match(r"(?i)(?:is|was|would) it\b", sentence)
        for number, listed in enumerate(name_lists(sentence, self._known, self._question)):
            if listed.are_alternatives and not all(each.things for each in listed.members):
                role = A_GUESS
            elif is_a_question:
                role = Role(Standing.RULED_OUT, "it is in a question")
            else:
                role = role_in(sentence, *listed.span, self._question)
            if line_role.standing < min(role.standing, Standing.PLAIN):
                role = line_role
            if len(listed.members) > 1 and not role.frame:
                role = role._replace(frame=f"{number} {sentence}")
            for start, end, things in listed.members:
                text = sentence[start:end]
                family = [] if things else self._family(sentence[start : end + len(" brothers")], role, sentence)
                # The "Polish" of "a Polish physicist" competes with no answer.
                is_an_adjective = not things and name_of(text).is_demonym and re.match(r"[ -][a-z]{4}", sentence[end:])
                yield from family or [Said(text, things, min(role, IN_A_REMARK) if is_an_adjective else role, sentence)]

    def _family(self, text: str, role: Role, sentence: str) -> list[Said]:
        return [Said(self._known.things[at][-1], (at,), role, sentence) for at in self._known.family_in(text)]
