"""Render the HTML templates. Every value is escaped, and no template marks one as safe."""

import base64
import hashlib
import operator
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from urllib.parse import urlencode

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from kgeval.reports.plain_text import counted


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values)


def short_path(path: Path) -> str:
    """Return a path as it was given, or the end of an absolute one: a page is passed on to other people."""
    return Path(*path.parts[1:][-2:]).as_posix() if path.is_absolute() else path.as_posix()


@cache
def script_hash() -> str:
    """Return the hash by which a Content-Security-Policy lets the page's own script run, and no other."""
    digest = hashlib.sha256(render("script/all.js").encode()).digest()
    return f"sha256-{base64.b64encode(digest).decode()}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, utc=_utc, figure=_figure, signed=_signed, cost=_cost)
    environment.filters.update(view=_view, by_code=_by_code)
    environment.tests.update(has=operator.contains)
    environment.globals.update(script_hash=script_hash)
    environment.policies.update({"json.dumps_function": _json, "json.dumps_kwargs": {}})
    return environment


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _utc(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:,.1f}".removesuffix(".0").replace("-", "−")


def _signed(value: float) -> str:
    return f"{value:+.1f}".replace("-", "−") if round(value, 1) else "0.0"


def _cost(points: float | None) -> str:
    if points is None:
        return "–"
    if points < 0.05:
        return "<0.1" if points > 0.0001 else "0"
    return f"−{points:,.1f}"


def _view(settings: Mapping[str, str]) -> str:
    """Return the address of a view of the page, as its script reads it."""
    return f"#{urlencode(settings)}"


def _by_code(message: str) -> list[str]:
    """Split a message so that every second piece is code: an option, or what stood between backticks."""
    return [piece.strip("`") for piece in re.split(r"(`[^`]+`|(?<!\S)--[a-z][a-z-]+(?: local\b)?)", message)]
