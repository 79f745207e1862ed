"""Render with rich, to text."""

import io
import shutil
from collections.abc import Iterable

from rich.console import Console, RenderableType

SEVERITY_STYLES = {"error": "red", "warning": "yellow", "info": "cyan"}
_WIDTH_WHEN_PIPED = 100_000


def to_text(parts: Iterable[RenderableType], terminal: bool) -> str:
    """Return the parts as text: coloured and wrapped for a terminal, and as plain, long lines for a pipe or a file."""
    buffer = io.StringIO()
    width = shutil.get_terminal_size().columns if terminal else _WIDTH_WHEN_PIPED
    console = Console(file=buffer, force_terminal=terminal, width=width, markup=False, emoji=False, highlight=False)
    for part in parts:
        console.print(part)
    return "".join(f"{line.rstrip()}\n" for line in buffer.getvalue().splitlines())
