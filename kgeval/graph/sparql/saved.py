"""Find a query by name, by file or as text."""

import re
from pathlib import Path

from kgeval.bundled import QUERIES
from kgeval.errors import KgevalError, choose_from
from kgeval.graph.sparql.templates import QueryTemplate, bundled_text
from kgeval.io.output import write_text
from kgeval.io.text import files_in, read_text

_SUFFIXES = (".rq", ".sparql")
_PROJECT_FOLDER = Path("queries")
_SPARQL = re.compile(r"[{\n]|^\s*(?:#|(?i:select|ask|construct|describe|prefix|base|load|clear|drop)(?:\s|$))")


def saved_queries(folder: Path | None = None) -> dict[str, QueryTemplate]:
    """Return the bundled queries, and the project's own, which take the place of any with the same name."""
    found = {path.stem: bundled_text(path) for path in sorted((QUERIES / "saved").glob("*.rq"))}
    own = folder or _PROJECT_FOLDER
    # In kgeval's own checkout, that folder holds the checks.
    if (folder or own.is_dir()) and own.resolve() != QUERIES.resolve():
        found |= {path.stem: read_text(path) for path in files_in(own, _SUFFIXES)}
    return {name: QueryTemplate(name, found[name]) for name in sorted(found)}


def is_sparql(text: str) -> bool:
    return bool(_SPARQL.search(text))


def find_query(given: str, folder: Path | None = None) -> QueryTemplate:
    if is_sparql(given):
        return QueryTemplate("given", given)
    saved, hyphened = saved_queries(folder), given.replace("_", "-")
    if name := next((name for name in (given, hyphened, hyphened.removesuffix("s")) if name in saved), None):
        return saved[name]
    path = Path(given)
    if path.suffix.lower() in _SUFFIXES or path.is_file():
        return QueryTemplate(path.stem, read_text(path))
    raise KgevalError(f"'{given}' is no saved query, file or SPARQL text", choose_from(given, saved, "names"))


def save_query(name: str, text: str, purpose: str, folder: Path | None = None) -> Path:
    if not re.fullmatch(r"\w[\w-]*", name):
        raise KgevalError(f"'{name}' can't name a query", "Use letters, digits and hyphens.")
    path = (folder or _PROJECT_FOLDER) / f"{name}.rq"
    if path.exists():
        raise KgevalError("exists already", "Choose another name, or remove that file.", path)
    write_text(path, (f"# {purpose}\n" if purpose else "") + text.strip() + "\n")
    return path
