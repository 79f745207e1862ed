"""Give Python values the form of files, so that each format has one reader, however it comes."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime, time
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from kgeval.errors import KgevalError
from kgeval.io.text import composed, read_text
from kgeval.model.files import AnyPath, File, InMemory

# A path, or a value: records in a list, a dict or a DataFrame; an rdflib graph; an Oxigraph store.
Input = AnyPath | Iterable[Any]
# A folder, or each document's text by its slug.
Documents = AnyPath | Mapping[str, str | PathLike[str]]

_JSON_TEXT = re.compile(r'\s*[\[{][\s\[{]*"')


def as_file(given: Input | InMemory, name: str) -> File:
    """Return the path, or the value as a file whose line N holds its record N. Text is always a path."""
    if isinstance(given, InMemory):
        return given
    if isinstance(given, str) and _JSON_TEXT.match(given):
        raise KgevalError("is JSON text, not a path", "Give json.loads(text), or a reply as {slug: text}.", f"<{name}>")
    if isinstance(given, str | PathLike):
        return Path(given)
    if _is_instance(given, "rdflib", "Graph"):
        graph: Any = given
        syntax = "trig" if graph.context_aware else "nt"
        return InMemory(f"<{name}>", name, f".{syntax}", graph.serialize(format=syntax))
    if _is_instance(given, "pyoxigraph", "Store") or _is_instance(given, "pyoxigraph", "Dataset"):
        return InMemory(f"<{name}>", name, ".nq", "".join(f"{quad} .\n" for quad in given))
    return InMemory(f"<{name}>", name, ".json", _json_text(given, name))


def optional_file(given: Input | InMemory | None, name: str) -> File | None:
    return None if given is None else as_file(given, name)


def as_folder(values: Mapping[str, Any], name: str, suffix: str) -> InMemory:
    """Return a folder with a file for each key. Here, text is the file's content."""
    files = []
    for key, value in values.items():
        slug = composed(str(key))
        if isinstance(value, str):
            files.append(InMemory(f"<{slug}>", slug, suffix, value))
        else:
            file = as_file(value, slug)
            files.append(InMemory(file.name, slug, file.suffix, read_text(file)))
    return InMemory(f"<{name}>", name, files=tuple(sorted(files, key=lambda file: file.stem)))


def texts_of(values: Mapping[str, Any], name: str) -> dict[str, str]:
    """Return each key's text, which is read from its file where the value is a Path."""
    for key, value in values.items():
        if not isinstance(value, str | PathLike):
            raise KgevalError(f"has no text for '{key}'", "Give each as a str or a Path.", f"<{name}>")
    return {key: value if isinstance(value, str) else read_text(Path(value)) for key, value in values.items()}


def _is_instance(value: object, module: str, class_name: str) -> bool:
    """Tell a library's object without importing the library: whoever made it has done that."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], class_name))


def _json_text(given: Any, name: str) -> str:
    if _is_instance(given, "pandas", "DataFrame"):
        given = _rows(given, name)
    elif _is_instance(given, "polars", "DataFrame"):
        given = given.to_dicts()
    if isinstance(given, bytes) or not isinstance(given, Iterable):
        remedy = "Give a path, a list of dicts, a dict, a DataFrame, an rdflib graph or an Oxigraph store."
        raise KgevalError(f"is of the type {type(given).__name__}", remedy, f"<{name}>")
    if isinstance(given, Mapping):
        return _encoded(given, name, None)
    return "[" + ",\n".join(_encoded(record, name, line) for line, record in enumerate(given, 1)) + "]"


def _rows(frame: Any, name: str) -> Iterator[dict[str, Any]]:
    """Yield each row without its empty cells. A column of whole numbers with a gap in it stays whole."""
    if frame.columns.has_duplicates:
        repeated = frame.columns[frame.columns.duplicated()][0]
        raise KgevalError(f"has the column '{repeated}' twice", "Remove or rename one.", f"<{name}>")
    # Under `s`, plain names would be claims that lack their prefix. Under `subject` they are triples, as in a CSV.
    if "s" in frame and "subject" not in frame and not any(":" in str(subject) for subject in frame["s"]):
        frame = frame.rename(columns={"s": "subject"})
    columns = list(frame.columns)
    rows = zip(*(column.array for _, column in frame.convert_dtypes().items()), strict=True)
    for number, (row, filled) in enumerate(zip(rows, frame.notna().to_numpy().tolist(), strict=False)):
        cells = {column: cell for column, cell, is_filled in zip(columns, row, filled, strict=True) if is_filled}
        # The keys of the first row tell the format, so it keeps them all.
        yield dict.fromkeys(columns) | cells if number == 0 else cells


def _encoded(value: object, name: str, line: int | None) -> str:
    try:
        return _ENCODER.encode(value).decode()
    except (TypeError, ValueError, RecursionError) as error:
        remedy = "Keep to dicts, lists, text, numbers, booleans and dates."
        raise KgevalError(f"has a value that can't be read ({error})", remedy, f"<{name}>", line) from None


def _plain(value: Any) -> Any:
    """Return a pandas or numpy scalar, or a mapping of another class, as Python's own."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, datetime):
        # pandas keeps a date as its midnight.
        return value.date() if value.time() == time() and value.tzinfo is None else value.isoformat()
    if _is_instance(value, "pydantic", "BaseModel"):
        return value.model_dump(mode="json")
    if isinstance(value, Mapping) or _is_instance(value, "pandas", "Series"):
        return dict(value)
    if isinstance(value, str) or _is_instance(value, "pandas", "Period"):
        return str(value)
    if _is_instance(value, "numpy", "datetime64"):
        return None if str(value) == "NaT" else re.sub(r"T[0:.]+$", "", str(value))
    if _is_instance(value, "numpy", "floating"):
        # By way of its text, since a float32's 0.1 is 0.10000000149 as a float.
        return float(str(value))
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"its type is {type(value).__name__}")


_ENCODER = msgspec.json.Encoder(enc_hook=_plain, decimal_format="number")
