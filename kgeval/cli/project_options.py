"""Defaults for options, from `[tool.kgeval]` of the nearest pyproject.toml."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from kgeval.errors import KgevalError, choose_from
from kgeval.io.text import opening_of, read_text
from kgeval.limits import MAX_CONFIG_BYTES

# A file that came with a checkout must not hold a key, nor say where a key or a query is sent.
_ONLY_AS_FLAGS = ("api-key", "base-url", "models", "host", "allow-network", "scheduler")
# These mean something else to these commands, so they take them only from their own table.
_NOT_INHERITED = {"check": {"store"}, "query": {"gold"}, "shell": {"gold"}}


def project_defaults(group: click.Group) -> dict[str, Any]:
    here = Path.cwd()
    path = next((file for folder in (here, *here.parents) if (file := folder / "pyproject.toml").is_file()), None)
    # Another project's file is none of kgeval's business, whatever is wrong with it.
    if path is None or "kgeval" not in opening_of(path, MAX_CONFIG_BYTES):
        return {}
    try:
        table = tomllib.loads(read_text(path, MAX_CONFIG_BYTES)).get("tool", {}).get("kgeval", {})
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise KgevalError(f"is not valid TOML: {error}", "Mend the syntax there.", path) from None
    if not isinstance(table, dict):
        raise KgevalError("tool.kgeval is not a table", "Write [tool.kgeval], and its options below that.", path)
    return _defaults(group, table, {}, path)


def _defaults(
    command: click.Command, table: Mapping[str, Any], inherited: Mapping[str, Any], path: Path
) -> dict[str, Any]:
    """Return a command's default map. An option at the top goes to every command; one in a table, to that command."""
    below = command.commands if isinstance(command, click.Group) else {}
    own = {
        key.replace("_", "-"): value for key, value in table.items() if not (key in below and isinstance(value, dict))
    }
    valid = _flags_below(command)
    for key in own:
        if key not in valid:
            raise KgevalError(f"[tool.kgeval] can't set '{key}'", choose_from(key, sorted(valid), "options"), path)
    not_inherited = _NOT_INHERITED.get(command.name or "", ())
    given = {key: value for key, value in inherited.items() if key not in not_inherited} | own
    defaults = {
        option.name: _value(option, given[flag], path) for flag, option in _flags(command).items() if flag in given
    }
    for name, each in below.items():
        defaults[name] = _defaults(each, table[name] if isinstance(table.get(name), dict) else {}, given, path)
    return {name: value for name, value in defaults.items() if name and value is not None}


def _flags(command: click.Command) -> dict[str, click.Option]:
    options = (each for each in command.params if isinstance(each, click.Option))
    flags = {flag[2:]: each for each in options for flag in each.opts if flag.startswith("--")}
    return {flag: option for flag, option in flags.items() if flag not in _ONLY_AS_FLAGS}


def _flags_below(command: click.Command) -> set[str]:
    below = command.commands.values() if isinstance(command, click.Group) else ()
    return set(_flags(command)).union(*map(_flags_below, below))


def _value(option: click.Option, value: Any, path: Path) -> Any:
    if option.multiple:
        items = [f"{key}={item}" for key, item in value.items()] if isinstance(value, dict) else value
        return [_one_value(option, item, path) for item in (items if isinstance(items, list) else [items])]
    return _one_value(option, value, path)


def _one_value(option: click.Option, value: Any, path: Path) -> Any:
    if isinstance(option.type, click.Path):
        # A path is from the file's folder. A bundled suite's name is no path.
        beside = path.parent / str(value)
        return beside if beside.exists() or option.name != "gold" else str(value)
    return value if isinstance(value, bool) else str(value)
