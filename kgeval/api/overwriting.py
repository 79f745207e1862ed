"""A slip in naming the output must not cost the user what the command reads."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.graph.store.folder import STORE_PARTS
from kgeval.io.rdf_files import RDF_SUFFIXES
from kgeval.io.text import opening_of
from kgeval.read.documents import DOCUMENT_SUFFIXES
from kgeval.read.gold.suite import SUITE_PARTS


def _holds_claims(folder: Path, inner: Path) -> bool:
    return opening_of(folder / inner).lstrip().startswith("[")


def _is_rdf(folder: Path, inner: Path) -> bool:
    """An earlier report graph is RDF too, and may be replaced."""
    return inner.suffix.lower() in RDF_SUFFIXES and "ValidationReport" not in opening_of(folder / inner)


def _is_a_report(file: Path) -> bool:
    """A web page or an XML file among the documents may be an earlier output, or not exist yet."""
    return file.suffix.lower() in (".html", ".xml") and (not file.exists() or "kgeval" in opening_of(file))


# By option: which files of its folder are read. Any other, such as an earlier output, may be replaced.
_IS_READ: dict[str, Callable[[Path, Path], bool]] = {
    "input": lambda folder, inner: _holds_claims(folder, inner) or _is_rdf(folder, inner),
    "data": _holds_claims,
    "gold": lambda _, inner: inner.parts[0].lower() in SUITE_PARTS,
    "docs": lambda folder, inner: inner.suffix.lower() in DOCUMENT_SUFFIXES and not _is_a_report(folder / inner),
    "shapes": _is_rdf,
    "ontology": _is_rdf,
    "queries": lambda _, inner: inner.suffix.lower() in (".rq", ".sparql"),
    "store": lambda _, inner: inner.parts[0] in STORE_PARTS,
}


def refuse_to_overwrite(output: Path, options: Mapping[str, Any]) -> None:
    file = output.resolve()
    for name in (*_IS_READ, "doc", "answers"):
        values = options.get(name) or ()
        paths = values if isinstance(values, tuple) else (values,)
        for path in paths:
            given = Path(path).resolve()
            is_inside = name in _IS_READ and given in file.parents
            if file == given or (is_inside and _IS_READ[name](given, file.relative_to(given))):
                raise KgevalError("is an input of this command", "Give -o another file.", output)
