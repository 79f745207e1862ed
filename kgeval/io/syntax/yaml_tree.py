"""YAML with every scalar kept as written, and the line of every key and item.

PyYAML's own constructors read `NO` as false and `12:30` as 750, so the tree is built from its events.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import yaml

from kgeval.errors import KgevalError
from kgeval.limits import MAX_ALIASED_VALUES, MAX_NESTING, TOO_DEEP, nests_too_deeply
from kgeval.model.files import File

Location = tuple[str | int, ...]

# Against the limit on aliases, long text counts as several values.
_CHARACTERS_PER_VALUE = 100
_NULLS = {"", "~", "null"}
_CAUSES = {
    "\t": "There is a tab there: indent with spaces.",
    "\u00a0": "There is a no-break space there: type an ordinary one.",
    "```": "Remove the code fence.",
}
_USUAL_REMEDY = "Check the indentation and brackets, and put quotes round text with a colon or a # in it."
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def parse_yaml(
    text: str,
    file: File | str,
    lines: dict[Location, int] | None = None,
    *,
    unquoted: Callable[[str], Any] = str,
    max_aliased: int = MAX_ALIASED_VALUES,
) -> Any:
    """Parse YAML into dicts, lists, text and None. `lines`, if given, is filled with the line of each location.

    `unquoted` is given each value that has no quotes round it.
    """
    try:
        return _Builder(yaml.parse(text, Loader=_LOADER), file, lines, unquoted, max_aliased).document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        # libyaml looks ahead, and may reach a limit of its own first.
        if "nesting depth" in str(error.problem):
            raise KgevalError(TOO_DEEP, "Flatten it.", file, line) from error
        nearby = "\n".join(text.split("\n")[max(0, (line or 1) - 2) : line])
        remedy = next((advice for sign, advice in _CAUSES.items() if sign in nearby), _USUAL_REMEDY)
        raise KgevalError(f"is not valid YAML: {error.problem}", remedy, file, line) from error
    except yaml.YAMLError as error:
        problem = f"is not valid YAML: {str(error).splitlines()[0]}"
        control = yaml.reader.Reader.NON_PRINTABLE.search(text)
        line = text.count("\n", 0, control.start()) + 1 if control else None
        raise KgevalError(problem, "Remove the control character.", file, line) from error


@dataclass
class _Builder:
    _events: Iterator[Any]
    _file: File | str
    _lines: dict[Location, int] | None
    _unquoted: Callable[[str], Any]
    _max_aliased: int
    _anchors: dict[str, tuple[Any, int]] = field(default_factory=dict)
    _nodes: int = 0
    _aliased: int = 0

    def document(self) -> Any:
        root = None
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent) and (value := self._node(next(self._events), ())) is not None:
                if root is not None:
                    raise self._error(event, "holds a second YAML document", "Remove the `---` line.")
                if self._aliased and nests_too_deeply(value):
                    raise self._error(event, f"{TOO_DEEP} through its aliases", "Flatten it.")
                root = value
        return root

    def _node(self, event: Any, location: Location) -> Any:
        if self._lines is not None:
            self._lines.setdefault(location, event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if len(location) >= MAX_NESTING and not isinstance(event, yaml.ScalarEvent):
            raise self._error(event, TOO_DEEP, "Flatten it.")
        before = self._nodes
        self._nodes += 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self._nodes += len(event.value) // _CHARACTERS_PER_VALUE
            value = event.value
            if not event.style:
                value = None if value in _NULLS else self._unquoted(value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._node(item, (*location, index)) for index, item in enumerate(self._members())]
        else:
            value = self._mapping(location)
        if event.anchor:
            self._anchors[event.anchor] = (value, self._nodes - before)
        return value

    def _members(self) -> Iterator[Any]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield event

    def _mapping(self, location: Location) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for key in self._members():
            if not isinstance(key, yaml.ScalarEvent):
                raise self._error(key, "has a key that is not text", "Put quotes round it.")
            if key.value in mapping:
                raise self._error(key, f"has the key '{key.value}' twice", "Merge the two, or rename one.")
            if self._lines is not None:
                self._lines[*location, key.value] = (key.start_mark.line if key.start_mark else 0) + 1
            mapping[key.value] = self._node(next(self._events), (*location, key.value))
        if isinstance(mapping.get("<<"), dict):
            inherited: dict[str, Any] = mapping.pop("<<")
            return inherited | mapping
        return mapping

    def _alias(self, event: Any) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(event, f"*{event.anchor} names no anchor", "Put quotes round text with a *.")
        value, size = self._anchors[event.anchor]
        self._nodes += size
        self._aliased += size
        if self._aliased > self._max_aliased:
            raise self._error(event, f"has aliases that expand past {self._max_aliased:,} values", "Use fewer.")
        return value

    def _error(self, event: Any, problem: str, remedy: str) -> KgevalError:
        return KgevalError(problem, remedy, self._file, event.start_mark.line + 1)
