"""Turn one decoded record into a claim."""

import json
import math
from typing import Any

from kgeval.io.syntax.json_repair import Number
from kgeval.io.text import composed
from kgeval.language.values.dates import DATE_REMEDY, parse_period, why_not_a_date
from kgeval.limits import MAX_FACT_CHARACTERS, MAX_QUALIFIERS
from kgeval.model.claims import Claim
from kgeval.model.periods import Period
from kgeval.model.terms import Term, names_a_node
from kgeval.read.claims.model_reply import Fault, Record

_KEYS = ("s", "p", "o", "a", "c", "h", "from", "to", "not", "doc", "text", "q")
_OTHER_SPELLINGS = {
    "subject": "s",
    "predicate": "p",
    "object": "o",
    "anchor": "a",
    "quote": "a",
    "confidence": "c",
    "hypothesis": "h",
    "negated": "not",
    "document": "doc",
    "qualifiers": "q",
}
_FLAG_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False, "": False}


class _UnusableError(ValueError):
    pass


class RecordReader:
    """Reads a record. `claim` is None if it can't be used, and `faults` says what was wrong either way."""

    def __init__(self, record: Record, file: str) -> None:
        self._line = record.line
        self._fields: dict[str, Any] = {}
        self.faults: list[Fault] = []
        self.claim: Claim | None = None
        self.slug: str | None = None
        self.stray_text = ""
        try:
            self._take_fields(record.value)
            self.slug = self._text("doc")
            self.claim = self._claim(file)
        except _UnusableError as error:
            self.faults = [Fault("claim_unreadable", str(error), record.line, json.dumps(record.value))]

    def _note(self, rule: str, message: str) -> None:
        self.faults.append(Fault(rule, message, self._line))

    def _take_fields(self, value: Any) -> None:
        if not isinstance(value, dict):
            raise _UnusableError("This is not a claim. Give an object with s, p and o.")
        for key, item in value.items():
            known = key if key in _KEYS else _OTHER_SPELLINGS.get(key.strip().lower(), key.strip().lower())
            if known not in _KEYS or (known != key and known in value):
                self._note("unknown_key", f"The key {key!a} is not used. The keys are {', '.join(_KEYS)}.")
                self.stray_text += f"{json.dumps({key: item})}\n"
                continue
            if known != key:
                self._note("field_repaired", f"The key '{key}' was read as '{known}'. Write '{known}'.")
            self._fields[known] = item

    def _claim(self, file: str) -> Claim:
        sentence = self._sentence()
        if sentence:
            subject, predicate, value = "", "", Term("", "text")
        else:
            subject, predicate, value = self._required("s"), self._required("p"), self._object()
        return Claim(
            Term(subject, "node"),
            predicate,
            value,
            quote=self._quote(),
            confidence=self._confidence(),
            hypothesis=self._flag("h"),
            negated=self._flag("not"),
            valid_from=self._time("from"),
            valid_to=self._time("to"),
            file=file,
            line=self._line,
            text=sentence,
            qualifiers=self._qualifiers(),
        )

    def _sentence(self) -> str:
        """Return the claim's sentence, or an empty string if it is a triple."""
        if "text" not in self._fields:
            return ""
        if any(self._fields.get(key) is not None for key in "spo"):
            self._note("unknown_key", "The key 'text' is not used beside s, p and o. Give one form, or a quote as 'a'.")
            self.stray_text += f"{json.dumps({'text': self._fields['text']})}\n"
            return ""
        sentence = (self._text("text") or "").strip()
        if not sentence:
            raise _UnusableError("This claim's 'text' is empty. Give a sentence, or s, p and o.")
        if len(sentence) > MAX_FACT_CHARACTERS:
            raise _UnusableError(
                f"This claim's 'text' is over {MAX_FACT_CHARACTERS:,} characters. Give each sentence as a claim."
            )
        return sentence

    def _object(self) -> Term:
        written = self._fields.get("o")
        return _term(written, "" if isinstance(written, bool) else self._required("o"))

    def _qualifiers(self) -> tuple[tuple[str, Term], ...]:
        """A claim with a broken qualifier is not used: without it, the claim would say more than was meant."""
        written = self._fields.get("q")
        if written is None or written == []:
            return ()
        if not isinstance(written, dict):
            raise _UnusableError("""'q' must be an object of roles and values, such as {"dose": "10 mg"}.""")
        pairs = [(role, value) for role, given in written.items() for value in _listed(given) if value is not None]
        if len(pairs) > MAX_QUALIFIERS:
            raise _UnusableError(f"'q' has over {MAX_QUALIFIERS} values. Write them as claims of their own.")
        found = set()
        for role, value in pairs:
            name = _checked_text(role, "q")
            text = json.dumps(value) if isinstance(value, bool) else _checked_text(value, f"q.{name}")
            if name is None:
                raise _UnusableError("A role in 'q' has no name. Give it one.")
            if text is not None:
                found.add((name.strip(), _term(value, text.strip())))
        return tuple(sorted(found))

    def _text(self, key: str) -> str | None:
        return _checked_text(self._fields[key], key) if key in self._fields else None

    def _required(self, key: str) -> str:
        text = self._text(key)
        if text is None:
            raise _UnusableError(f"This claim has no '{key}'. Give s, p and o.")
        if text != text.strip() and (key != "o" or names_a_node(text.strip())):
            self._note("field_repaired", f"'{key}' was read without the spaces round it. Drop them.")
            return text.strip()
        return text

    def _quote(self) -> str | None:
        if not isinstance(self._fields.get("a"), str | None):
            self._note("field_unreadable", "'a' is not text, so the claim has no anchor. Give one quote.")
            return None
        quote = self._text("a")
        return quote and quote.removeprefix("\ufeff")

    def _confidence(self) -> float | None:
        written = self._fields.get("c")
        if written is None:
            return None
        try:
            confidence = float(written) if isinstance(written, str) else math.nan
        except ValueError:
            confidence = math.nan
        if not math.isfinite(confidence):
            self._note("field_unreadable", f"'c' is {json.dumps(written)}. Give a number from 0 to 1.")
            return None
        if not isinstance(written, Number):
            self._note("field_repaired", "'c' is a number in quotes. Drop the quotes.")
        return confidence

    def _flag(self, key: str) -> bool:
        written = self._fields.get(key)
        if written is None or isinstance(written, bool):
            return bool(written)
        flag = _FLAG_WORDS.get(written.strip().lower()) if isinstance(written, str) else None
        if flag is None:
            # Either guess could turn a denial or a hunch into a fact.
            raise _UnusableError(f"'{key}' is {json.dumps(written)}. Write true or false.")
        self._note("field_repaired", f"'{key}' was read as {json.dumps(flag)}. Write true or false.")
        return flag

    def _time(self, key: str) -> Period | None:
        text = self._text(key)
        if text is None or (key == "to" and text.lower() in ("present", "now", "ongoing")):
            return None
        period = parse_period(text)
        if period is None:
            self._note("field_unreadable", f"'{key}' is not used: {why_not_a_date(text)}. {DATE_REMEDY}")
        return period


def _checked_text(value: object, key: str) -> str | None:
    if value is None:
        return None
    if not isinstance(value, str):
        raise _UnusableError(f"'{key}' must be one piece of text or one number. Write a claim for each value.")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise _UnusableError(f"'{key}' has half of a \\u surrogate pair. Mend the escape.") from None
    return composed(str(value)) if value.strip() else None


def _term(written: object, text: str) -> Term:
    if isinstance(written, bool):
        return Term(json.dumps(written), "boolean")
    if isinstance(written, Number):
        return Term(text, "number")
    return Term(text, "node" if names_a_node(text) else "text")


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]
