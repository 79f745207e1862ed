"""Read one line of a reply: each name in it, with its role."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kgeval.language.mentions import places_of
from kgeval.language.negation import denial_before, denial_in, hedge_in
from kgeval.language.replies.bare_names import BareNames
from kgeval.language.replies.clauses import BRACKETED, is_verb
from kgeval.language.replies.known_names import KnownNames, sort_of
from kgeval.language.replies.layout import Line
from kgeval.language.replies.name_lists import is_attributive, name_lists
from kgeval.language.replies.question import Cue, Question, relations_of
from kgeval.language.replies.roles import is_belittled, role_in, role_under, taken_back
from kgeval.language.replies.standing import IN_A_REMARK, Role, Standing
from kgeval.language.sentences import sentence_spans
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import words

# The frame of a name that stands alone.
BARE = "bare"
IN_A_LIST = "list"
A_GUESS = Role(Standing.RULED_OUT, "it is one of several guesses")

_GUESSING = re.compile(rf"(?i)\b{any_of('answers.guessing')}\b")
_REMARK = re.compile(
    rf"\s[-–]\s|—|:\s|\s;\s|, (?=the [a-z])|; (?=[a-z]+ [a-z]+ )"
    rf"|[,;] (?!as well as)(?=(?:{any_of('answers.remark_openers')}|[a-z]+(?:ed|ing|ly| by| in| at| for))\b)"
)
_IN_A_LIST_OF_NOUNS = re.compile(r", (?:an? |the |\w+ing\b)")
_YEARS_OVER = re.compile(r"\((?:\d{4}\s?[-–]\s?\d{2,4}|former\w*|until \d{4})\)")
_REFERS_BACK = re.compile(
    r"\b(?P<verb>[a-z]+) there\b|\bbut (?:it|he|she)(?: is| was|['’]s) (?:\w+ )?the (?P<noun>[a-z]+)"
)
_ON_A_SIDE = re.compile(r" (?:to|in|on) (?:the|its) (?:north|south|east|west)")
_COUNT = re.compile(rf"(?i)\b(?:\d+|{any_of('values.number_words')})\b")
_ALSO = re.compile(r" also \w+ it\b")
_SUGGESTS = re.compile(
    r"(?i)(?:(?:is|was|would) it (?:be )?|wh\w+ else [^?]*?\b(?:but|except) )(?:(?!you\b)\S+ ?){1,5}"
)
_RESUMES = re.compile(r"[,—] ?(?:is|was|are|were|has|had|did|does)\b|^, (?:it|he|she|they)\b")
_OPENS_WITH_A_STANCE = re.compile(r"(?i)(?:(?:not|no|never|neither|nor|maybe|perhaps|possibly|\w+ly) )*")


class Said(NamedTuple):
    """A name or a phrase of the reply."""

    text: str
    # The known things that it may name.
    things: tuple[int, ...]
    role: Role
    sentence: str
    # Its clause sets it apart from any other answers: "Engels only paid the printer".
    is_belittled: bool = False
    # It is ruled out only because another name stands higher.
    is_outranked: bool = False


class LineReader:
    def __init__(self, known: KnownNames, question: Question) -> None:
        self._known, self._question = known, question
        self._bare = BareNames(known, question)
        self._read: dict[Line, list[Said]] = {}

    def read(self, line: Line) -> list[Said]:
        if line not in self._read:
            self._read[line] = list(self._names_on(line))
        return self._read[line]

    def _names_on(self, line: Line) -> Iterator[Said]:
        role = self._role_of(line)
        if self._known.has(line.text):
            yield Said(line.text, self._known.named_exactly(line.text), role, line.text)
            return
        said: list[Said] = []
        for number, sentence in enumerate(self.sentences(line.text)):
            own = list(self._sentence(sentence, IN_A_REMARK if number and line.is_item else role))
            said = self._with_references(said, own, sentence)
        yield from said

    def _with_references(self, earlier: list[Said], own: list[Said], sentence: str) -> list[Said]:
        """Return the names so far, with the role that "She died there" or "but it is the capital" gives the last."""
        found = _REFERS_BACK.search(sentence)
        if not found or self._question.cue(found["verb"] or found["noun"], "in") is not Cue.ASKED:
            return earlier + own
        before = earlier + [each for each in own if each.text in sentence[: found.start()]]
        names = [each for each in before if sort_of(each.text) != "value"]
        if not names or denial_before(sentence, found.start()) or (found["noun"] and len(names) > 1):
            return earlier + own
        return [each._replace(role=Role(Standing.ASKED)) if each is names[-1] else each for each in earlier + own]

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
            return Role(Standing.ASKED, frame=IN_A_LIST if line.is_item else BARE)
        lead_in = self.sentences(line.lead_in)[-1]
        if reason := taken_back(f"{lead_in} it", len(lead_in) + 1, len(lead_in) + 3, self._question):
            return Role(Standing.RULED_OUT, reason)
        if self._question.is_chatter(_COUNT.sub("", lead_in)):
            return Role(Standing.ASKED, frame=IN_A_LIST)
        return A_GUESS if _GUESSING.search(lead_in) else role_under(lead_in, self._question)

    def _sentence(self, sentence: str, role: Role) -> Iterator[Said]:
        """`role` is what the line gives to a name that stands alone."""
        start, end = self._remark_in(sentence)
        head, joint, rest = sentence[:start], sentence[start:end], sentence[end:]
        if rest and self._only_leads_in(head, rest, joint.startswith(":")):
            is_a_label = joint.startswith(":") and not Question().is_chatter(head)
            label = self._role_after(head) if is_a_label else role
            # "Family:" says what follows it, whatever led up to the list.
            is_its_label = joint.startswith(":") and role.standing and self._question.is_its_label(head)
            lowest = min(role, label, key=lambda each: each.standing)
            yield from self._sentence(rest, Role(Standing.ASKED, frame=BARE) if is_its_label else lowest)
        elif self._bare.is_bare(head) and not _resumes(joint + rest):
            head_role = IN_A_REMARK if sentence.endswith(":") else role
            for each in self._bare_names(head, sentence, head_role):
                yield self._as_a_label(each) if joint.startswith(":") else each
            for each in self._prose(" ".join([*BRACKETED.findall(head), joint + rest]), role):
                is_plain = each.role.standing == Standing.PLAIN and not each.role.frame.startswith("a side")
                own = IN_A_REMARK if is_plain else each.role
                yield each._replace(role=own, sentence=sentence)
        else:
            yield from self._prose(sentence, role)

    def _as_a_label(self, said: Said) -> Said:
        """What stands before a colon may be only a label, unless known names stand so too."""
        standing = said.role.standing if said.things else min(said.role.standing, Standing.ASIDE)
        return said._replace(role=Role(standing, said.role.reason, f"{said.role.frame}:"))

    def _remark_in(self, sentence: str) -> tuple[int, int]:
        """Return the place of the first dash, colon or comma that opens a remark; or else the sentence's end."""
        outside = BRACKETED.sub(lambda found: "_" * len(found[0]), sentence)
        for found in _REMARK.finditer(outside):
            names = (name for name in self._known.names if found[0].strip() in name)
            is_in_a_name = any(a < found.start() < b for name in names for a, b in places_of(name, sentence))
            is_in_a_list = self._known.are_common_nouns and _IN_A_LIST_OF_NOUNS.match(outside, found.start())
            if not is_in_a_name and not is_in_a_list:
                end = self._bare.description_in(sentence[: found.start()])
                return found.span() if end == found.start() else (end, end + 2)
        end = self._bare.description_in(sentence)
        return end, end + 2

    def _only_leads_in(self, head: str, rest: str, has_colon: bool) -> bool:
        """Return whether the words before a dash or a colon are no answer: "Easy", "Director", "1903"."""
        if denial_in(head) or self._known.mentions_in(head) or self._known.family_in(head):
            return False
        if self._question.is_chatter(BRACKETED.sub("", head)) and not hedge_in(head):
            return has_colon or self._bare.is_bare(head)
        if not has_colon:
            return bool(relations_of(head.lower())) and " " not in head and self._bare.is_bare(rest)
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
            elif things or self._bare.looks_like_a_name(part) or sentence.islower():
                yield from [Said(part, things, own, sentence)] if things or not self._is_chatter(part) else []
            elif not self._is_chatter(part):
                yield from self._phrase(part, own, sentence)

    def _is_chatter(self, part: str) -> bool:
        return self._question.is_chatter(BRACKETED.sub("", part))

    def _phrase(self, part: str, role: Role, sentence: str) -> Iterator[Said]:
        """Read a part that does not look like a name. It is a wrong answer only if the reply has no better."""
        inner = list(self._prose(part, role)) if len(part.split()) > 3 else []
        if any(each.things for each in inner):
            yield from inner
        else:
            yield Said(
                part, (), min(role, Role(Standing.ASIDE, frame="" if role.frame == BARE else role.frame)), sentence
            )

    def _with_its_stance(self, part: str, sentence: str, role: Role) -> Role:
        if self._known.has(sentence.rstrip(".!")) or part not in sentence:
            return role
        start, opening = sentence.index(part), _OPENS_WITH_A_STANCE.match(part)
        name_start = start + opening.end() if opening and not self._known.has(part) else start
        reason = taken_back(sentence, name_start, start + len(part), self._question)
        if reason:
            return Role(Standing.RULED_OUT, reason)
        first = part.split()[0].lower()
        has_ended = _YEARS_OVER.search(part) and role.frame != BARE and not self._question.is_about_the_past
        is_bygone = first in word_set("answers.bygone") and first.endswith("ly") and not self._question.has(first)
        is_over = is_bygone or (has_ended and self._question.asks_for_one)
        return Role(Standing.ASIDE, "its time is over") if is_over else role

    def _prose(self, sentence: str, line_role: Role) -> Iterator[Said]:
        ends_in_a_title = any(name.endswith("?") and name in sentence for name in self._known.names)
        is_a_question = sentence.rstrip().endswith("?") and not _SUGGESTS.fullmatch(sentence) and not ends_in_a_title
        for number, listed in enumerate(name_lists(sentence, self._known, self._question)):
            are_guesses = len(listed.members) > 1 and _GUESSING.search(sentence, 0, listed.span[0])
            if (listed.are_alternatives or are_guesses) and not all(each.things for each in listed.members):
                role = A_GUESS
            elif is_a_question:
                role = Role(Standing.RULED_OUT, "it is in a question")
            else:
                role = role_in(sentence, *listed.span, self._question)
            if line_role.standing < min(role.standing, Standing.PLAIN):
                role = line_role
            if role.standing and _ON_A_SIDE.match(sentence, listed.span[1]):
                role = Role(max(role.standing, Standing.PLAIN), frame=f"a side in {sentence}")
            elif role.standing == Standing.ASKED and _ALSO.match(sentence, listed.span[1]):
                role = role._replace(frame=BARE)
            if len(listed.members) > 1 and not role.frame:
                role = role._replace(frame=f"{number} {sentence}")
            for mention in listed.members:
                start, end, things = mention
                text = sentence[start:end]
                least = Standing.PLAIN if self._known.are_common_nouns else Standing.ASKED
                if not things and role.standing >= least and not is_attributive(mention, sentence, self._question):
                    # In the role that was asked about, "the Atlantic" is enough for the Atlantic Ocean.
                    things = self._known.named_by(text)
                family = [] if things else self._family(sentence[start : end + len(" brothers")], role, sentence)
                # Neither "a Polish physicist" nor "Here is the JSON:" competes with an answer.
                is_minor = is_attributive(mention, sentence, self._question) or (not things and sentence.endswith(":"))
                is_in_brackets = not things and sentence.count("(", 0, start) > sentence.count(")", 0, start)
                own = min(role, IN_A_REMARK) if is_minor or is_in_brackets else role
                is_lesser = is_belittled(sentence, start, end)
                yield from family or [Said(text, things, own, sentence, is_lesser)]

    def _family(self, text: str, role: Role, sentence: str) -> list[Said]:
        return [Said(self._known.things[at][-1], (at,), role, sentence) for at in self._known.family_in(text)]


def _resumes(rest: str) -> bool:
    """Return whether a clause goes on after a remark on its subject: ", a painter, came second"."""
    after_remark = re.match(r",[^,]+, ([a-z]+) (?!by\b)", rest)
    has_verb = after_remark is not None and is_verb(after_remark[1]) and not after_remark[1].endswith("ing")
    return has_verb or bool(_RESUMES.search(rest))
