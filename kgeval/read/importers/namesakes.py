"""Keep apart the things that have one name and types of different kinds, as a town and a firm may."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from kgeval.language.entity_types import kind_of, types_apart
from kgeval.model.output.results import Finding
from kgeval.read.importers.records import node_named

# A row's line, and its cells by the keys of a claim. `s_type` and `o_type` hold the types of its ends.
Row = tuple[int | None, dict[str, Any]]


def split_namesakes(rows: Sequence[Row], file: str) -> list[Finding]:
    """Take the types out of the rows, and add its type to each name that needs it. Return a note on each such name."""
    mentions: dict[str, list[tuple[Row, str, str]]] = defaultdict(list)
    for row, end, entity_type in _typed_ends(rows):
        mentions[node_named(row[1][end]).text].append((row, end, entity_type))
    findings = []
    for found in mentions.values():
        if apart := types_apart(entity_type for *_, entity_type in found):
            (line, first), first_end, _ = found[0]
            name = first[first_end]
            for (_, fields), end, entity_type in found:
                if kind := kind_of(entity_type):
                    fields[end] = f"{fields[end]} {apart[kind]}"
            nodes = " and ".join(node_named(f"{name} {each}").text for each in apart.values())
            message = f"{name} has the types {' and '.join(apart.values())}, so it is read as {nodes}."
            findings.append(
                Finding(rule="namesakes", severity="info", file=file, line=line, value=name, message=message)
            )
    return findings


def _typed_ends(rows: Sequence[Row]) -> Iterator[tuple[Row, str, str]]:
    for row in rows:
        for end in "so":
            entity_type = row[1].pop(f"{end}_type", None)
            if isinstance(entity_type, str) and isinstance(row[1].get(end), str):
                yield row, end, entity_type
