"""The other names that a document itself gives to things: its abbreviations, definitions and appositions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from kgeval.language.names import name_of
from kgeval.language.words import FUNCTION_WORDS

# A blank line, or a heading. Within a block, a name may be wrapped onto the next line.
_BLOCK_END = re.compile(r"(?m)\n[^\S\n]*\n|^#.*$")
_WORD = r"[A-Z0-9][\w&'’.-]{0,40}"
_NAME = rf"(?<![\w'’-])(?=[A-Z]){_WORD}(?:,? (?:(?:of|and|for|the|&|de|van|von|der|den) ){{0,2}}{_WORD}){{0,9}}"
_QUOTED = r"(?:the )?[\"“‘'](?:the )?(?P<short>[^\"”’()]{2,40})[\"”’']"
_ROLE = r"(?P<short>[a-z]+(?: [a-z]+){0,3})"
# Each of the patterns below needs one of these, and is far slower to fail.
_MAY_DEFINE = re.compile(r"[(,\"“‘']|known as|called|referred to as|trading as|née")
_SHORT = re.compile(r"\((?:the )?(?P<short>[\w&.-]{2,12})[),;]")
_SPELT_OUT = re.compile(r"\b(?P<short>[A-Z][\w&-]{1,11}) \((?P<full>[^()]{5,100})\)")
_DEFINITIONS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<full>{_NAME})(?:, [^()]{{1,80}}?)? \((?:hereinafter,? |together,? |herein )?{_QUOTED}",
        rf"(?P<full>{_NAME}) \((?:hereinafter,? )?the (?P<short>[A-Z][a-z]+(?: [A-Z][a-z]+)?)\)",
        rf"{_QUOTED},? (?:means|refers to|is) (?:the )?(?P<full>{_NAME})",
        rf"(?P<full>{_NAME}),? \(?(?:is |was )?(?:also |better |hereinafter )?"
        rf"(?:known as|called|referred to as|trading as|née) [\"“]?(?:the )?(?P<short>{_NAME})",
    )
]
_APPOSITIONS = [
    re.compile(rf"(?P<full>{_NAME}), (?:the|its|our) {_ROLE}(?: of [^,.]{{1,60}})?[,.]"),
    re.compile(rf"\b(?:[Tt]he|[Ii]ts|[Oo]ur) {_ROLE}, (?P<full>{_NAME}),"),
]


class Alias(NamedTuple):
    name: str
    reason: str


class DocumentAliases:
    def __init__(self, text: str) -> None:
        meanings: dict[str, dict[str, tuple[str, str, str]]] = defaultdict(dict)
        blocks = (" ".join(block.split()) for block in _BLOCK_END.split(text.replace("*", "")))
        for short, full, reason in (pair for block in blocks for pair in _pairs(block)):
            meanings[name_of(short).key].setdefault(name_of(full).key, (short, full, reason))
        # A short form that stands for two things tells nothing.
        self._pairs = [pair for found in meanings.values() if len(found) == 1 for pair in found.values()]
        self._by_key: dict[str, list[Alias]] = defaultdict(list)
        for short, full, reason in self._pairs:
            self._by_key[name_of(short).key].append(Alias(full, reason))
            self._by_key[name_of(full).key].append(Alias(short, reason))

    def of(self, name: str) -> list[Alias]:
        """Return what else the document calls the thing of this name."""
        direct = self._by_key.get(name_of(name).key, []) if self._pairs else []
        return [*direct, *(each for alias in direct for each in self._by_key[name_of(alias.name).key])]

    def spelt_like(self, text: str, other: str) -> str:
        """Return the text with each abbreviation in it written out, or the reverse, where the other text has it so."""
        if not self._pairs:
            return text
        for word in {*re.findall(r"[\w&]+", text)}:
            for alias in self._by_key.get(name_of(word).key, ()):
                if alias.name.lower() in other.lower() and word.lower() not in other.lower().split():
                    text = re.sub(rf"\b{re.escape(word)}\b", alias.name.replace("\\", ""), text)
        for word in {*re.findall(r"[\w&]+", other)}:
            for alias in self._by_key.get(name_of(word).key, ()):
                if " " in alias.name and alias.name.lower() not in other.lower():
                    text = re.sub(rf"(?i)\b{re.escape(alias.name)}\b", word, text)
        return text


def _pairs(text: str) -> Iterator[tuple[str, str, str]]:
    """Yield each short form, with its full name and the reason."""
    if not _MAY_DEFINE.search(text):
        return
    for found in _SHORT.finditer(text):
        before = re.split(r"[.;:()] ", text[max(0, found.start() - 200) : found.start()])[-1].split()
        if full := _words_abbreviated(found["short"], before):
            yield found["short"], full, f"the document abbreviates {full} as {found['short']}"
    for found in _SPELT_OUT.finditer(text):
        if _words_abbreviated(found["short"], found["full"].split()) == found["full"]:
            yield found["short"], found["full"], f"the document abbreviates {found['full']} as {found['short']}"
    for patterns, verb in ((_DEFINITIONS, "defines"), (_APPOSITIONS, "introduces")):
        for found in (each for pattern in patterns for each in pattern.finditer(text)):
            short, full = found["short"].strip(" .,"), _without_its_lead(found["full"])
            if full and name_of(short).key != name_of(full).key:
                yield short, full, f'the document {verb} {full} as "{short}"'


def _words_abbreviated(short: str, before: list[str]) -> str | None:
    """Return the last words, if the short form's letters stand in them in order (Schwartz and Hearst, 2003)."""
    letters = re.sub(r"\W", "", short.removesuffix("s")).lower()
    if sum(map(str.isupper, short)) < 2:
        return None
    for size in range(1, min(len(before), len(letters) + 5, 2 * len(letters)) + 1):
        full = " ".join(before[-size:])
        rest = iter(full.lower())
        is_whole = before[-size].lower() not in FUNCTION_WORDS and len(full) > len(short) + 2
        if is_whole and full[0].lower() == letters[0] and all(letter in rest for letter in letters):
            initials = sum(word[0].lower() in letters for word in re.split(r"[ /-]+", full) if word)
            if initials >= min(len(letters), 3) or size == len(before):
                return full
    return None


def _without_its_lead(name: str) -> str:
    """A run of capitalised words may begin in the sentence before, or with a sentence's first word."""
    said = re.split(r"(?<=[a-z]{3})\. ", name)[-1].rstrip(".,").split()
    while said and said[0].lower().rstrip(",") in FUNCTION_WORDS:
        said.pop(0)
    return " ".join(said)
