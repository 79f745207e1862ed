"""A slip in naming the output must not cost the user what the command reads."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.graph.store.folder import STORE_PARTS
from kgeval.io.text import opening_of
from kgeval.read.documents import DOCUMENT_SUFFIXES
from kgeval.read.gold.suite import SUITE_PARTS


def _holds_claims(folder: Path, inner: Path) -> bool:
    return opening_of(folder / inner).lstrip().startswith("[")


# By option: which files of its folder are read. Any other, such as an earlier output, may be replaced.
_IS_READ: dict[str, Callable[[Path, Path], bool]] = {
    "input": _holds_claims,
    "data": _holds_claims,
    "gold": lambda _, inner: inner.parts[0].lower() in SUITE_PARTS,
    "docs": lambda _, inner: inner.suffix.lower() in DOCUMENT_SUFFIXES,
    "store": lambda _, inner: inner.parts[0] in STORE_PARTS,
}


def refuse_to_overwrite(output: Path, options: Mapping[str, Any]) -> None:
    file = output.resolve()
    for name in (name for name in (*_IS_READ, "doc", "answers") if options.get(name)):
        given = Path(options[name]).resolve()
        is_inside = name in _IS_READ and given in file.parents
        if file == given or (is_inside and _IS_READ[name](given, file.relative_to(given))):
            raise KgevalError("is an input of this command", "Give -o another file.", output)
