"""Find the records in a model's reply, among reasoning blocks, prose, fences and broken JSON."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kgeval.errors import KgevalError
from kgeval.io.syntax.json_repair import Uncounted, decode_at, repair_object
from kgeval.io.syntax.replies import END_TOKEN, REASONING_TAG, end_of_reasoning
from kgeval.limits import TOO_DEEP, nests_too_deeply

_CLAIM_START = r"""\{\s*["']?(?:[spoach]|subject|predicate|object|doc|text)["']?\s*:"""
_LANDMARK = re.compile(
    rf"(?P<reasoning>{REASONING_TAG})|(?P<fence>(?:```|~~~)[\w-]*)"
    rf"""|(?P<array>\[)|(?P<object>\{{(?=\s*["']?\w+["']?\s*:))""",
    re.IGNORECASE,
)
_RECORD_START = re.compile(_CLAIM_START, re.IGNORECASE)
# Tried at every bracket of the prose, so it looks only a short way ahead.
_ARRAY_OF_RECORDS = re.compile(
    rf"\[\s*+(?:(?://[^\n]{{0,300}}+|/\*.{{0,300}}?\*/)\s*+){{0,10}}+[{{\]]|\[[^\[\]{{}}]{{1,200}},\s*+{_CLAIM_START}",
    re.DOTALL,
)
_GAP = re.compile(r"(?:[\s,]|//[^\n]*|/\*.*?(?:\*/|\Z))*+", re.DOTALL)
_AFTER_RECORD = re.compile(rf'(?P<next>(?i:{_CLAIM_START})|(?<=\n)\{{"slug"|```)|\}}[\s,]*+\]|\n[^\S\n]*+\]')
_DECIMAL_COMMA = re.compile(r'"\s*:\s*-?\d+,\d')
_CLOSING_BRACE = re.compile(r"\s*\}?")
_WRAPPER = re.compile(r'\{[^\[\]{}]*?"\w+"\s*:\s*(?=\[\s*[{\]])')
_CLAIMS_KEY = re.compile(r'"claims"\s*:\s*(?=\[)')
_SLUG_KEY = re.compile(r'"slug"\s*:\s*')

# A shorter record can't nest deeply enough to do harm, and is not worth the time to measure.
_MEASURED_FROM = 1000

SHAPE_REMEDY = 'Give a JSON array of claims such as [{"s": "ex:ana", "p": "owns", "o": "ex:kiln", "a": "…"}].'


class Record(NamedTuple):
    value: Any
    line: int


class Fault(NamedTuple):
    """Something that reading had to get past. `lost` holds the text that could not be used."""

    rule: str
    message: str
    line: int
    lost: str | None = None


@dataclass
class Block:
    """An array of records, or one record that stands alone."""

    line: int
    fenced: bool
    slug: str | None = None
    bare: bool = False
    # What a wrapper round an empty array gives as its error.
    call_failed: str | None = None
    records: list[Record] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)


@dataclass
class Reply:
    blocks: list[Block] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    prose: str = ""


def scan_reply(text: str, file: str, first_line: int = 1) -> Reply:
    """Return every block of records in a reply. Raises if there is none."""
    return _Scanner(text, file, first_line).scan()


class _Scanner:
    def __init__(self, text: str, file: str, first_line: int) -> None:
        self._first_line = first_line
        self._text = text
        self._file = file
        self._line_ends = [found.end() for found in re.finditer("\n", text)]
        self._reply = Reply()
        self._prose: list[str] = []
        self._fenced = False
        self._decodable = text

    def scan(self) -> Reply:
        position, whole = 0, self._text.lstrip().startswith('"') and decode_at(self._text.strip(), 0)
        if whole and self._read_array_in_a_string(whole[:1], 0):
            return self._reply
        while found := _LANDMARK.search(self._text, position):
            self._note_prose(position, found.start())
            position = self._read_landmark(found)
        self._note_prose(position, len(self._text))
        if not self._reply.blocks:
            problem = "holds no JSON array of claims" if self._text.strip() else "is empty"
            raise KgevalError(problem, SHAPE_REMEDY, self._file, 1)
        self._prefer_fenced_blocks()
        self._reply.prose = "".join(self._prose)
        return self._reply

    def _line(self, position: int) -> int:
        return bisect_right(self._line_ends, position) + self._first_line

    def _decode(self, position: int) -> tuple[Any, int] | None:
        decoded = decode_at(self._decodable, position)
        if decoded is None and not isinstance(self._decodable, Uncounted):
            self._decodable = Uncounted(self._text)
        return decoded

    def _fault_once(self, rule: str, message: str, position: int) -> None:
        if all(fault.rule != rule for fault in self._reply.faults):
            self._reply.faults.append(Fault(rule, message, self._line(position)))

    def _note_prose(self, start: int, end: int) -> None:
        prose = END_TOKEN.sub("", self._text[start:end])
        if prose.strip():
            self._prose.append(prose)
            start += len(prose) - len(prose.lstrip())
            self._fault_once("surrounding_text", "Text outside the JSON was passed over. Return JSON alone.", start)

    def _read_landmark(self, found: re.Match[str]) -> int:
        """Read what starts at a landmark, and return where it ends."""
        start = found.start()
        if found["reasoning"]:
            return self._skip_reasoning(found)
        if found["fence"]:
            self._fenced = not self._fenced
            self._fault_once("code_fence", "The JSON is inside a code fence. Return it bare.", start)
            return found.end()
        if found["object"]:
            return self._read_object(start)
        if _ARRAY_OF_RECORDS.match(self._text, start):
            return self._read_array(start, self._new_block(start))
        self._note_prose(start, found.end())
        return found.end()

    def _skip_reasoning(self, found: re.Match[str]) -> int:
        end = end_of_reasoning(found)
        if end is None and not any(block.records for block in self._reply.blocks):
            problem = f"{found[0]} is never closed, so the reply was cut before its answer"
            raise KgevalError(problem, "Raise the model's token limit.", self._file, self._line(found.start()))
        if found["closing_tag"]:
            # Some chat templates open the block in the prompt: all that came before was reasoning.
            self._reply, self._prose, self._fenced = Reply(), [], False
        self._fault_once("reasoning_block", "A reasoning block was passed over. Strip it.", found.start())
        return end or len(self._text)

    def _new_block(self, position: int, slug: str | None = None, bare: bool = False) -> Block:
        block = Block(self._line(position), self._fenced, slug, bare)
        self._reply.blocks.append(block)
        return block

    def _read_object(self, start: int) -> int:
        """Read an object outside an array: a row of JSON Lines, a wrapper round the array, or a lone claim."""
        value, end = self._decode(start) or (None, len(self._text))
        claims_key = _CLAIMS_KEY.search(self._text, start, end) if value and "claims" in value else None
        inner = claims_key
        if inner is None and not _RECORD_START.match(self._text, start):
            if value and "slug" not in value and self._read_array_in_a_string(value.values(), start):
                return end
            # The list that holds claims is the one to read, whatever stands before it.
            holding = [key for key, items in (value or {}).items() if _holds_claims(items)]
            if len(holding) == 1:
                claims_key = re.compile(rf'"{re.escape(holding[0])}"\s*:\s*(?=\[)').search(self._text, start, end)
            inner = claims_key or _WRAPPER.match(self._text, start)
        if inner is None:
            return self._read_record(start, self._new_block(start, bare=True))
        block = self._new_block(start, self._slug(start, inner.end(), value))
        if block.slug is None:
            message = "The array is wrapped in an object. Return the array alone."
            block.faults.append(Fault("wrapped_array", message, block.line))
        if value and not claims_key and (unread := _later_arrays(value)):
            message = f"Only the first array of this object was read, and not {unread[0]!a}. Return one array."
            block.faults.append(Fault("claim_unreadable", message, block.line))
        array_end = self._read_array(inner.end(), block)
        if value is not None:
            failure = value.get("call_failed") or value.get("error")
            if failure and not block.records:
                block.call_failed = str(failure)[:200]
            return end
        closing = _CLOSING_BRACE.match(self._text, array_end)
        return closing.end() if closing else array_end

    def _read_array_in_a_string(self, values: Iterable[Any], start: int) -> bool:
        """Read claims that were written as JSON twice over, and return whether there were any."""
        for text in (each for each in values if isinstance(each, str) and each.lstrip().startswith("[")):
            items, _ = decode_at(text.strip(), 0) or (None, 0)
            if _holds_claims(items) and not nests_too_deeply(items):
                block = self._new_block(start)
                block.records = [Record(each, block.line) for each in items or ()]
                block.faults.append(
                    Fault("json_repaired", "The array is inside a string. Return the array.", block.line)
                )
                return True
        return False

    def _slug(self, start: int, array_start: int, wrapper: dict[str, Any] | None) -> str | None:
        slug = wrapper.get("slug") if wrapper else None
        if wrapper is None and (key := _SLUG_KEY.search(self._text, start, array_start)):
            slug, _ = self._decode(key.end()) or (None, 0)
        return str(slug) if isinstance(slug, str) else None

    def _read_array(self, start: int, block: Block) -> int:
        position, separator = start + 1, ""
        while gap := _GAP.match(self._text, position):
            position = gap.end()
            if self._is_cut_at(position):
                if not any(fault.rule == "truncated" for fault in block.faults):
                    message = "The array is never closed, so claims may be missing. Raise the token limit."
                    block.faults.append(Fault("truncated", message, self._line(gap.start()), ""))
                break
            closed = self._text[position] == "]"
            if gap[0].strip() != ("" if closed else separator):
                message = "A comma is missing or spare here, or there is a comment. Return strict JSON."
                block.faults.append(Fault("json_repaired", message, self._line(gap.start())))
            if closed:
                return position + 1
            position, separator = self._read_record(position, block), ","
        return position

    def _is_cut_at(self, position: int) -> bool:
        return position == len(self._text) or self._text.startswith(("```", '{"slug"'), position)

    def _read_record(self, start: int, block: Block) -> int:
        line = self._line(start)
        if decoded := self._decode(start):
            self._keep(decoded[0], start, decoded[1], line, block)
            return decoded[1]
        end = self._end_of_broken_record(start)
        text = self._text[start:end].rstrip(", \t\n")
        whole = text[: text.rfind("}") + 1]
        if repaired := repair_object(whole):
            self._keep(repaired[0], start, end, line, block)
            block.faults.append(Fault("json_repaired", f"This claim has {repaired[1]}. Return strict JSON.", line))
            return start + len(whole)
        if self._is_cut_at(end) and not text.endswith("}"):
            message = "The reply ends inside this claim, which is not used. Raise the token limit."
            block.faults.append(Fault("truncated", message, line, text))
        else:
            message = f"This is not a JSON object. {_remedy_for(text)}"
            block.faults.append(Fault("claim_unreadable", message, line, text))
        return start + max(len(text), 1)

    def _keep(self, value: Any, start: int, end: int, line: int, block: Block) -> None:
        if end - start >= _MEASURED_FROM and nests_too_deeply(value):
            block.faults.append(Fault("claim_unreadable", f"This {TOO_DEEP}. Flatten it.", line, self._text[start:end]))
        else:
            block.records.append(Record(value, line))

    def _end_of_broken_record(self, start: int) -> int:
        """Return where the next claim starts or the array ends, since a broken record's quotes can't be trusted."""
        found = _AFTER_RECORD.search(self._text, start + 1 if self._text[start] == "{" else start)
        if found is None:
            return len(self._text)
        return found.start() if found["next"] else found.end() - 1

    def _prefer_fenced_blocks(self) -> None:
        """Drop the arrays in the prose if there is a fenced answer: they are examples or drafts."""
        blocks = self._reply.blocks
        if any(block.fenced and block.records for block in blocks):
            message = "JSON outside the code fence was passed over. Return one array."
            self._reply.faults += [Fault("unfenced_json", message, b.line) for b in blocks if not b.fenced]
            self._reply.blocks = [block for block in blocks if block.fenced]


def _holds_claims(items: object) -> bool:
    first = items[0] if isinstance(items, list) and items else None
    return isinstance(first, dict) and (first.keys() >= set("spo") or first.keys() >= {"subject", "object"})


def _later_arrays(wrapper: dict[str, Any]) -> list[str]:
    """Return the keys of the arrays of objects that follow the one that is read."""
    lists = {key: item for key, item in wrapper.items() if isinstance(item, list)}
    arrays = [key for key, items in lists.items() if not items or isinstance(items[0], dict)]
    return [key for key in arrays[1:] if wrapper[key]]


def _remedy_for(broken: str) -> str:
    keys = Counter(re.findall(r'[{,]\s*+"(\w{1,20})"\s*+:', broken))
    if twice := [key for key, count in keys.items() if count > 1 and broken.count("{") == 1]:
        return f"Give its key '{twice[0]}' once."
    return "Write its number with a decimal point." if _DECIMAL_COMMA.search(broken) else "Mend its syntax."
