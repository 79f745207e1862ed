"""A slip in -o must not cost the user what the command reads."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from kgeval.errors import KgevalError

_SUITE_PARTS = ("gold", "lexicon", "ontology", "corpus", "queries", "shapes")


def refuse_to_overwrite_input(output: Path) -> None:
    context = click.get_current_context(silent=True)
    if context and output.is_file() and _is_read(output.resolve(), context.params):
        raise KgevalError("is an input of this command", "Give -o another file.", output)


def _is_read(file: Path, params: Mapping[str, Any]) -> bool:
    from kgeval.formats.text import opening_of

    for name in ("input", "data", "gold", "doc", "docs", "answers", "store"):
        given = Path(params[name]).resolve() if params.get(name) else None
        if given is None or not file.is_relative_to(given):
            continue
        # An earlier output that lies in one of these folders may be replaced.
        top = Path(*file.relative_to(given).parts[:1])
        if (
            file == given
            or (name == "docs" and top.suffix in (".txt", ".md"))
            or (name == "gold" and top.stem.lower() in _SUITE_PARTS)
            or (name == "store" and top.stem in ("kgeval-store", "oxigraph"))
            or (name in ("input", "data") and opening_of(file).lstrip().startswith("["))
        ):
            return True
    return False
