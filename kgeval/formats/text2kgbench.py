"""Text2KGBench's responses and ground truth."""

import re
from pathlib import Path
from typing import NamedTuple

from kgeval.errors import KgevalError
from kgeval.formats.json_lines import json_rows
from kgeval.formats.text import files_in, opening_of


class Sentence(NamedTuple):
    text: str
    triples: list[tuple[str, str, str]]
    line: int


def is_ground_truth(path: Path) -> bool:
    files = files_in(path, (".jsonl",)) if path.is_dir() else [path]
    return bool(files) and all(re.match(r'\s*\{[^{]*"sent"\s*:', opening_of(file)) for file in files)


def read_sentences(path: Path) -> dict[str, Sentence]:
    """By id. As in the benchmark's own script, the last row with an id wins."""
    sentences = {}
    for line, row in json_rows(path):
        if isinstance(row, KgevalError):
            raise row
        try:
            parts = [
                [each[key] for key in ("sub", "rel", "obj")] if isinstance(each, dict) else each
                for each in row["triples"]
            ]
            sentences[str(row["id"])] = Sentence(
                row.get("sent", ""), [(str(s), str(p), str(o)) for s, p, o in parts], line
            )
        except (KeyError, TypeError, ValueError):
            raise KgevalError(
                "is not a row of Text2KGBench", "Give an `id`, and `triples` of three parts each.", path, line
            ) from None
    return sentences


def by_ontology(path: Path, suffixes: tuple[str, ...]) -> dict[str, Path]:
    """A folder's files by the name of their ontology, such as `1_movie`."""
    files = files_in(path, suffixes) if path.is_dir() else [path]
    return {
        found[0] if (found := re.search(r"\d+_[a-z]+", file.stem, re.IGNORECASE)) else file.stem: file for file in files
    }
