"""A JSON or JSON Lines file as records, parsed once for all the importers that look at its shape."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from propcache import cached_property

from kgeval.errors import KgevalError
from kgeval.io.syntax.json_lines import json_rows
from kgeval.io.syntax.json_text import JSON_LINES_SUFFIXES, first_keys, lines_in_json, parse_json
from kgeval.io.syntax.yaml_tree import Location
from kgeval.io.text import name_as_text, opening_of, read_text
from kgeval.limits import MAX_LOCATED_CHARACTERS
from kgeval.model.files import File
from kgeval.model.output.results import Finding

# With one of these, a file holds claims, a wiki or gold in kgeval's own form.
_OUR_OWN = {"s", "p", "o", "claims", "slug", "pages", "documents", "schema"}


class JsonRecord(NamedTuple):
    value: dict[str, Any]
    # Where it stands in the file's one value; or its line, in JSON Lines.
    location: Location = ()
    line: int | None = None


class JsonFile:
    def __init__(self, path: File) -> None:
        self.name, self._text = name_as_text(path.name), read_text(path)
        # The lines that can't be read. Their neighbours are kept.
        self.findings: list[Finding] = []
        is_by_line = re.match(r"\s*\{.*\}[^\S\n]*\n\s*\S", self._text) or path.suffix.lower() in JSON_LINES_SUFFIXES
        if is_by_line and not self._text.lstrip().startswith("["):
            self.records = list(self._lines(path))
        else:
            data = parse_json(self._text, path)
            items = [((place,), each) for place, each in enumerate(data)] if isinstance(data, list) else [((), data)]
            self.records = [JsonRecord(each, location) for location, each in items if isinstance(each, dict)]

    def line(self, record: JsonRecord, *steps: str | int) -> int | None:
        """Return the line of a part of a record."""
        if record.line or "\n" not in self._text.strip():
            return record.line or 1
        return self._located.get((*record.location, *steps)) or self._located.get(record.location)

    @cached_property
    def _located(self) -> dict[Location, int]:
        return lines_in_json(self._text) if len(self._text) <= MAX_LOCATED_CHARACTERS else {}

    def _lines(self, path: File) -> Iterator[JsonRecord]:
        for line, row in json_rows(path):
            if isinstance(row, KgevalError):
                message = f"This line {row.advice}"
                self.findings.append(
                    Finding(rule="claim_unreadable", severity="error", file=self.name, line=line, message=message)
                )
            else:
                yield JsonRecord(row, line=line)


def json_file(path: File) -> JsonFile:
    status = path.stat() if isinstance(path, Path) and path.is_file() else None
    return _parsed(path, status and (status.st_mtime_ns, status.st_size))


@lru_cache(maxsize=1)
def _parsed(path: File, _version: object) -> JsonFile:
    return JsonFile(path)


def records_in(path: File, *telling: str) -> list[dict[str, Any]]:
    """Return the objects of another program's JSON, to tell its format by; and none for any other file.

    With `telling`, its first object must have one of those keys, so that most files are passed over unparsed.
    """
    if not path.is_file() or not opening_of(path).lstrip().startswith(("{", "[")):
        return []
    keys = first_keys(path)
    if not keys or not keys.isdisjoint(_OUR_OWN) or (telling and keys.isdisjoint(telling)):
        return []
    try:
        return [each.value for each in json_file(path).records]
    except KgevalError:
        return []


def objects_in(value: object) -> list[dict[str, Any]]:
    """Return the objects in a list, or the values of a mapping. Anything else has none."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return [each for each in items if isinstance(each, dict)]


def object_at(value: object, *keys: str) -> dict[str, Any]:
    """Return the object under these keys, or an empty one where there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
