"""What the importers of property graphs share: edges become claims, and chunks of text become documents."""

import re
from collections.abc import Iterable, Mapping
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from kgeval.io.text import composed
from kgeval.model.claims import Capability
from kgeval.model.imports import Imported
from kgeval.model.output.results import Finding
from kgeval.read.importers.fields import COLUMNS, columns_among, field_name, field_value
from kgeval.read.importers.namesakes import Row, split_namesakes
from kgeval.read.importers.records import add_record

_CARRIED_BY: dict[Capability, tuple[str, ...]] = {"anchors": ("a",), "flags": ("h", "not"), "times": ("from", "to")}
_NAMING_A_FILE = ("file_name", "filename", "source", "file_path", "path", "url", "title", "document", "doc", "doc_id")
_FILE = re.compile(r".*\.[A-Za-z]\w{1,7}")
# What a program keeps about an edge. It says nothing of the world.
_BOOKKEEPING = re.compile(
    r"(?:.*_)?(?:id|ids|uuid|embedding)|key|weight|rank|score|color|colour|width|arrows|font|(?:created|updated|expired)_at"
    r"|reference_time|episodes|file_(?:name|path|type|size)|filename|source|(?:creation|last_modified)_date|page(?:_label)?"
)
_PROSE = ("description", "fact")


class Node(NamedTuple):
    name: Any
    type: Any = None


class GraphBuilder:
    def __init__(self, file: str, findings: Iterable[Finding] = ()) -> None:
        self._file, self.findings = file, list(findings)
        self._rows: list[Row] = []
        self._chunks: dict[str, dict[str, None]] = {}
        # The first line of each field that is not kept.
        self._dropped: dict[str, int | None] = {}

    def document(self, text: object, name: object = None) -> str | None:
        """Keep a source's text, or one more chunk of it. Return the document's slug, if it has a text or a name."""
        has_text = isinstance(text, str) and bool(text.strip())
        if not has_text and not name:
            return None
        slug = _slug(str(name)) if name else f"chunk-{len(self._chunks) + 1}"
        if has_text:
            self._chunks.setdefault(slug, {})[composed(str(text))] = None
        return slug

    def edge(
        self,
        ends: tuple[Node, Node],
        predicate: Any,
        properties: Mapping[str, Any],
        line: int | None,
        slug: str | None = None,
    ) -> None:
        """Keep an edge. Of its properties, those that are no part of a claim become its qualifiers."""
        given = {field_name(str(key)): value for key, value in properties.items() if value not in (None, "", [], {})}
        columns = {key: name for key, name in columns_among(given).items() if key not in ("s", "p", "o")}
        fields = {key: field_value(name, given.pop(name)) for key, name in columns.items()}
        named = given.get("source") or given.get("file_name")
        slug = slug or self.document(None, fields.get("doc") or (named if _FILE.fullmatch(str(named)) else None))
        fields |= {"s": ends[0].name, "p": predicate, "o": ends[1].name, "doc": slug}
        fields |= {f"{end}_type": node.type for end, node in zip("so", ends, strict=True) if node.type}
        fields["description"] = next((given.pop(name) for name in _PROSE if name in given), "")
        roles = {name: value for name, value in given.items() if not _BOOKKEEPING.fullmatch(name) and _is_plain(value)}
        self.drop((name for name in given if name not in roles and not _BOOKKEEPING.fullmatch(name)), line)
        self._rows.append((line, fields | ({"q": roles} if roles and "q" not in fields else {})))
        self.drop(roles if "q" in fields else (), line)

    def sentence(self, text: str, properties: Mapping[str, Any], line: int | None, slug: str | None) -> None:
        times = {
            key: field_value(name, properties[name])
            for key, name in columns_among(properties).items()
            if key in ("from", "to")
        }
        self._rows.append((line, {"text": text, "doc": slug, **times}))

    def row(self, fields: dict[str, Any], line: int | None) -> None:
        """Keep a record whose keys are those of a claim already."""
        self._rows.append((line, fields))

    def drop(self, names: Iterable[str], line: int | None) -> None:
        for name in names:
            self._dropped.setdefault(name, line)

    def lose(self, message: str, line: int | None, rule: str = "claim_unreadable", slug: str | None = None) -> None:
        self.findings.append(
            Finding(rule=rule, severity="error", document=slug, file=self._file, line=line, message=message)
        )

    def imported(self, lacks: frozenset[Capability] = frozenset()) -> Imported:
        present = {key for _, fields in self._rows for key in fields}
        imported = Imported(lacks | {each for each, keys in _CARRIED_BY.items() if present.isdisjoint(keys)})
        imported.texts = {slug: "\n\n".join(chunks) for slug, chunks in self._chunks.items()}
        imported.findings = self.findings + split_namesakes(self._rows, self._file)
        for line, fields in self._rows:
            add_record(imported, fields, self._file, line, description=str(fields.pop("description", "")))
        if self._dropped:
            names = ", ".join(sorted(self._dropped)[:20])
            message = f"These fields are not kept: {names}. `--map` can give one a use."
            line = min(self._dropped.values(), key=lambda each: each or 0)
            imported.findings.append(
                Finding(
                    rule="fields_dropped", severity="info", file=self._file, line=line, value=names, message=message
                )
            )
        return imported


def document_name(metadata: Mapping[str, Any]) -> Any:
    """Return what a loader's metadata calls its document."""
    return next((metadata[key] for key in _NAMING_A_FILE if isinstance(metadata.get(key), str)), None)


def part_named(key: str, given: Mapping[str, Any], *also: str) -> str | None:
    """Return the name under which a record has its subject, predicate or object: one of a table's, or of `also`."""
    names = {field_name(str(name)): name for name, value in given.items() if value is not None}
    return next((names[name] for name in (*COLUMNS[key], *also) if name in names), None)


def _slug(name: str) -> str:
    last = PurePosixPath(name.replace("\\", "/").rstrip("/"))
    return composed(last.stem if _FILE.fullmatch(last.name) else name)


def _is_plain(value: object) -> bool:
    return all(isinstance(each, str | bool) for each in (value if isinstance(value, list) else [value]))
