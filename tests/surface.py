"""All that a program may depend on, one promise a line. `python tests/surface.py` adds the new ones to the record."""

import dataclasses
import inspect
from pathlib import Path

import click
import msgspec

import kgeval
from kgeval.cli.main import main
from kgeval.graph.sparql.parameters import declared_parameters
from kgeval.graph.sparql.saved import saved_queries
from kgeval.read.registry import KINDS

RECORD = Path(__file__).with_name("data") / "promised.txt"


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines()) if RECORD.exists() else set()


def offered():
    lines = {line for name in kgeval.__all__ for line in _python(f"kgeval.{name}", getattr(kgeval, name))}
    return {*lines, *_command("kgeval", main), *_queries(), *(f"--from {kind}" for kind in KINDS)}


def _python(name, value):
    yield name
    if inspect.isclass(value):
        yield from _class(name, value)
    elif inspect.isfunction(value):
        yield from _parameters(name, value)


def _class(name, value):
    fields = getattr(value, "__struct_fields__", ())
    fields = [each.name for each in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else fields
    yield from (f"{name}.{field}" for field in fields)
    for member, each in vars(value).items():
        if not member.startswith("_") and (inspect.isfunction(each) or isinstance(each, property)):
            yield from _python(f"{name}.{member}", each)
    # Only settings and sessions are made by users. A result is read, so its fields may come in any order.
    if name.endswith(("Settings", "Session", "Project", "Error")):
        yield from _parameters(name, value if issubclass(value, msgspec.Struct) else value.__init__)


def _parameters(name, function):
    parameters = (each for each in inspect.signature(function).parameters.values() if each.name != "self")
    for place, each in enumerate(parameters):
        is_plain = isinstance(each.default, str | int | float | tuple | None)
        default = "" if each.default is each.empty else f"={each.default!r}" if is_plain else "=…"
        if each.kind is each.VAR_KEYWORD:
            yield f"{name}(**)"
        elif not each.name.startswith("_"):
            yield f"{name}({'' if each.kind is each.KEYWORD_ONLY else f'{place}: '}{each.name}{default})"


def _command(path, command):
    yield path
    for place, each in enumerate(each for each in command.params if isinstance(each, click.Argument)):
        # What takes several also takes one.
        for dots in ("", "...") if each.nargs != 1 else ("",):
            yield f"{path} ARGUMENT {place}{dots}{' required' * each.required}"
    for each in (each for each in command.params if isinstance(each, click.Option)):
        for flag in (*each.opts, *each.secondary_opts):
            yield f"{path} {flag}{' VALUE' * (not each.is_flag)}{'...' * each.multiple}{' required' * each.required}"
        yield from (f"{path} {each.opts[-1]} {choice}" for choice in getattr(each.type, "choices", ()))
    for name, each in getattr(command, "commands", {}).items():
        yield from _command(f"{path} {name}", each)


def _queries():
    for name, template in saved_queries().items():
        yield f"query {name}"
        for each in declared_parameters(template):
            yield f"query {name} --param {each.name}{' required' * each.required}"


if __name__ == "__main__":
    RECORD.write_text("".join(f"{line}\n" for line in sorted(recorded() | offered())), encoding="utf-8")
