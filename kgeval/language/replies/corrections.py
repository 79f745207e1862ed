"""What stands of a reply that corrects itself."""

import re

from kgeval.language.negation import denial_before, hedge_in
from kgeval.language.replies.known_names import KnownNames, sort_of
from kgeval.language.replies.layout import Line
from kgeval.language.replies.standing import Role, Standing
from kgeval.language.replies.statements import LineReader, Said
from kgeval.language.word_lists import any_of

_RETRACTS = re.compile(rf"(?i)\b{any_of('answers.retractions')}\b|(?<=[.,—–…?] )no[,—–](?! (?:not|wait)\b)")
_CORRECTS = re.compile(rf"(?i)\b{any_of('answers.corrections')}\b|(?<=[.—–…] )(?:actually|sorry)[,:]")
_SETTLES = re.compile(rf"(?i)\b{any_of('answers.settling')}\b")
_CONCLUDES = re.compile(r"(?:^|(?<=[.!?] ))(?:So|Therefore|Thus|Hence)\b,?(?=[^.!?]*[.!]?$)")
ADDS = re.compile(rf"(?i)\b{any_of('answers.additions')}\b")


def after_corrections(lines: list[Line], reader: LineReader, known: KnownNames) -> tuple[list[Line], list[Said]]:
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
        if (is_replaced and not ADDS.search(rest)) or (mark.re is _RETRACTS and not mark[0].lower().startswith("no")):
            earlier = [*lines[:at], line._replace(text=line.text[: mark.start()])]
            taken_back = Role(Standing.RULED_OUT, "the reply takes it back")
            return later, [each._replace(role=taken_back) for line in earlier for each in reader.read(line)]
        break
    return lines, []
