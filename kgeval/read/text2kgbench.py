"""Text2KGBench's responses and ground truth."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from kgeval.errors import KgevalError
from kgeval.io.syntax.json_lines import sound_json_rows
from kgeval.io.syntax.json_text import first_keys
from kgeval.io.text import list_folder, members_of, name_as_text
from kgeval.model.files import File, is_folder


class Sentence(NamedTuple):
    text: str
    triples: list[tuple[str, str, str]]
    line: int


def is_ground_truth(path: File) -> bool:
    files: Sequence[File] = list_folder(path, (".jsonl",)).files if is_folder(path) else [path]
    return bool(files) and all("sent" in first_keys(file) for file in files)


def read_sentences(path: File) -> dict[str, Sentence]:
    """Return the sentences by id. As in the benchmark's own script, the last row with an id wins."""
    sentences = {}
    for line, row in sound_json_rows(path):
        try:
            triples = [_triple(each) for each in row["triples"]]
            sentences[str(row["id"])] = Sentence(str(row.get("sent") or ""), triples, line)
        except (KeyError, TypeError, ValueError):
            remedy = "Give an `id`, and `triples` of three parts each."
            raise KgevalError("is not a row of Text2KGBench", remedy, path, line) from None
    return sentences


def _triple(given: Any) -> tuple[str, str, str]:
    subject, relation, value = given if isinstance(given, list) else (given[key] for key in ("sub", "rel", "obj"))
    return str(subject), str(relation), str(value)


def by_ontology(path: File, suffixes: tuple[str, ...]) -> dict[str, File]:
    """Return a folder's files by the name of their ontology, such as `1_movie`."""
    files: dict[str, File] = {}
    members = members_of(path, suffixes) if path.is_dir() else [path]
    for file in members:
        found = re.search(r"\d+_[a-z]+", file.stem.lower())
        other = files.setdefault(found[0] if found else name_as_text(file.stem), file)
        # An ontology may come in two syntaxes, and the first is used.
        if other != file and other.suffix.lower() == file.suffix.lower():
            raise KgevalError(f"has both {other.name} and {file.name} for one ontology", "Keep one of them.", path)
    return files
