"""A YAML or JSON file read against a schema, with errors that give the line and the valid keys."""

import contextlib
import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect
from propcache import cached_property

from kgeval.errors import KgevalError, choose_from
from kgeval.io.syntax.json_text import lines_in_json, parse_json
from kgeval.io.syntax.yaml_tree import Location, parse_yaml
from kgeval.io.text import composed, read_text
from kgeval.limits import MAX_FILE_BYTES
from kgeval.model.files import File

T = TypeVar("T", bound=Struct)

_PLAIN_WORDS = {
    "`str` matching regex": "text that is not blank",
    "`str | null`": "text",
    "`str`": "text",
    "`array | str`": "a list or text",
    "`array`": "a list",
    "`object`": "keys and values",
    "`bool`": "true or false",
    "`float`": "a number",
    "`int`": "a whole number",
    "`null`": "nothing",
}
COMMA_REMEDY = "Write a number with a decimal point, and put quotes round text that holds a comma."


class StructuredFile:
    def __init__(self, path: File, limit: int = MAX_FILE_BYTES) -> None:
        self.path = path
        self._text = read_text(path, limit)
        self._is_json = path.suffix.lower() == ".json"
        self.data: Any = self.parsed(str)

    def parsed(self, unquoted: Callable[[str], Any]) -> Any:
        """Return the content, with each number or unquoted word as `unquoted` reads it. `data` keeps them as text."""
        if self._is_json:
            return parse_json(self._text, self.path, number=unquoted)
        return parse_yaml(composed(self._text), self.path, unquoted=unquoted)

    def convert(self, schema: type[T]) -> T:
        return self.convert_part(self.data or {}, schema, ())

    def convert_part(self, value: Any, schema: type[T], location: Location) -> T:
        with contextlib.suppress(msgspec.ValidationError):
            return msgspec.convert(value, schema, strict=False)
        # msgspec's paths hide the keys of mappings, so a file that fails is converted from the inside out.
        converted: T = self._conform(value, inspect.type_info(schema), location)
        return converted

    def error(self, location: Location, problem: str, remedy: str) -> KgevalError:
        where = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in location).lstrip(".")
        return KgevalError(f"{where}: {problem}" if where else problem, remedy, self.path, self.line(location))

    def line(self, location: Location) -> int | None:
        known = (location[:length] for length in range(len(location), -1, -1))
        return next((self.lines[prefix] for prefix in known if prefix in self.lines), None)

    def written_at(self, location: Location) -> str:
        return self._text.split("\n")[(self.line(location) or 1) - 1]

    @cached_property
    def lines(self) -> dict[Location, int]:
        if self._is_json:
            return lines_in_json(composed(self._text))
        lines: dict[Location, int] = {}
        parse_yaml(composed(self._text), self.path, lines)
        return lines

    def _conform(self, value: Any, expected: inspect.Type, location: Location) -> Any:
        options = expected.types if isinstance(expected, inspect.UnionType) else (expected,)
        if isinstance(value, bool) and any(isinstance(option, inspect.StrType) for option in options):
            return json.dumps(value)
        choices = [str(each) for option in options if isinstance(option, inspect.LiteralType) for each in option.values]
        if choices and isinstance(value, str) and value not in choices:
            raise self.error(location, f"unknown value '{value}'", choose_from(value, choices, "values"))
        if isinstance(value, dict) and (valid := _valid_keys(expected)) is not None:
            for key in value:
                # In {o: 12,5}, the comma ends the value.
                if key not in valid and key[:1].isdigit() and value[key] is None:
                    raise self.error((*location, key), f"a comma cuts '{key}' off its value", COMMA_REMEDY)
                if key not in valid:
                    raise self.error((*location, key), f"unknown key '{key}'", choose_from(key.lower(), valid, "keys"))
        if (members := _members(value, expected)) is not None:
            inner = {key: self._conform(item, kind, (*location, key)) for key, item, kind in members}
            value = list(inner.values()) if isinstance(value, list) else inner
        if not isinstance(expected, inspect.StructType):
            return value
        if isinstance(value, dict):
            value = {key: item for key, item in value.items() if item is not None}
        try:
            return msgspec.convert({} if value is None else value, expected.cls, strict=False)
        except msgspec.ValidationError as error:
            raise self._explain(error, expected.cls, location) from error

    def _explain(self, error: Exception, schema: type[Struct], location: Location) -> KgevalError:
        problem, _, path = str(error).partition(" - at ")
        steps = (int(index) if index else key for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", path))
        remedy = f"The keys here are: {', '.join(schema.__struct_encode_fields__)}."
        return self.error((*location, *steps), _in_plain_words(problem), remedy)


def _members(value: Any, expected: inspect.Type) -> list[tuple[Any, Any, inspect.Type]] | None:
    """Return each key or index of a container, with its value and the type that it should have."""
    match expected, value:
        case inspect.UnionType(types=options), _:
            return next((found for option in options if (found := _members(value, option)) is not None), None)
        case inspect.StructType(fields=fields), dict():
            kinds = {field.encode_name: field.type for field in fields}
            return [(key, item, kinds.get(key, inspect.AnyType())) for key, item in value.items()]
        case inspect.DictType(value_type=kind), dict():
            return [(key, item, kind) for key, item in value.items()]
        case inspect.VarTupleType(item_type=kind), list():
            return [(index, item, kind) for index, item in enumerate(value)]
    return None


def _valid_keys(expected: inspect.Type) -> list[str] | None:
    match expected:
        case inspect.StructType(fields=fields, forbid_unknown_fields=True):
            return [field.encode_name for field in fields]
        case inspect.DictType(key_type=inspect.LiteralType(values=values)):
            return [str(value) for value in values]
    return None


def _in_plain_words(problem: str) -> str:
    problem = re.sub(r"Object missing required field `(\w+)`", r"the key '\1' is missing", problem)
    problem = re.sub(r"(matching regex) .*", r"\1", problem).replace("Invalid enum value", "unknown value")
    for jargon, plain in _PLAIN_WORDS.items():
        problem = problem.replace(jargon, plain)
    return problem[0].lower() + problem[1:]
