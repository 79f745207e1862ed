"""A page's front matter, read so that a fault in one line loses nothing else."""

import re
from dataclasses import dataclass, field
from typing import Any

from kgeval.errors import KgevalError
from kgeval.io.syntax.yaml_tree import Location, parse_yaml
from kgeval.limits import MAX_ALIASED_VALUES_IN_PAGE

WIKI_LINK = re.compile(r"\[\[([^\[\]\n]+)\]\]")

_BLOCK = re.compile(r"(\s*)---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_KEY = re.compile(r"([\w][\w .-]*):(?:\s+(.*)|$)")
_STRAY_BLOCK = re.compile(
    r"\s*+(?:(?!---|```|~~~)[^\n]+\n\s*+){0,2}(?P<block>---[ \t]*\n(?:(?:\w[\w -]*:|[ \t]|- ).*\n){1,200}+---[ \t]*$)",
    re.MULTILINE,
)
# To YAML, "#3" opens a comment. One that a person meant has a space after its mark.
_TITLE_WITH_A_HASH = re.compile(r"""(?mi)^(?P<key>title): +(?P<title>[^"'\n#][^\n#]* #\S.*)""")
# YAML would read [[Ana]] as a list in a list, so links pass through it in private-use brackets.
_HIDDEN = re.compile("\ue000(\\d{1,9})\ue001")


@dataclass
class FrontMatter:
    # Each key's values, and its line.
    values: dict[str, tuple[list[str], int]] = field(default_factory=dict)
    # Each fault's line and message.
    faults: list[tuple[int, str]] = field(default_factory=list)
    # The keys whose values were written as a list.
    lists: set[str] = field(default_factory=set)


def split_front_matter(text: str) -> tuple[FrontMatter, str]:
    """Return the front matter, and the text with empty lines in its place, so that line numbers hold."""
    matter, found = FrontMatter(), _BLOCK.match(text)
    if not found or not (_KEY.match(found[2].strip().partition("\n")[0]) or found[2].strip()[:1] in "#\"'{"):
        if re.match(r"---[ \t]*\n\w+:", text):
            matter.faults.append((1, "The front matter has no closing --- line, so it was read as text. Add one."))
        return matter, _without_stray_block(text, matter)
    links: list[str] = []

    def hide(link: re.Match[str]) -> str:
        links.append(link[0])
        return f"\ue000{len(links) - 1}\ue001"

    def show(text: str) -> str:
        return _HIDDEN.sub(lambda mark: links[int(mark[1])] if int(mark[1]) < len(links) else mark[0], text)

    hidden, first = WIKI_LINK.sub(hide, found[2]), found[1].count("\n") + 2
    try:
        entries = _entries(hidden, first)
    except KgevalError:
        entries = _entries_one_by_one(hidden, first, matter.faults)
    for key, value, line in entries:
        matter.values.setdefault(show(key), ([], line))[0].extend(map(show, scalars(value)))
        matter.lists |= {show(key)} if isinstance(value, list) else set()
    if cut := _TITLE_WITH_A_HASH.search(found[2]):
        matter.values[cut["key"]] = ([cut["title"].strip()], matter.values.get(cut["key"], ([], first))[1])
    return matter, _without_stray_block("\n" * found[0].count("\n") + text[found.end() :], matter)


def _without_stray_block(body: str, matter: FrontMatter) -> str:
    """Note front matter that stands below a line of chat, or below other front matter, and leave it out of the body."""
    found = _STRAY_BLOCK.match(body)
    if not found or not re.search(r"(?m)^(?:title|type|aliases|sources|tags):", found["block"]):
        return body
    message = "This front matter is not at the top of the page, so it was not read. Move its keys there."
    matter.faults.append((body.count("\n", 0, found.start("block")) + 1, message))
    return body[: found.start("block")] + "\n" * found["block"].count("\n") + body[found.end() :]


def scalars(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in scalars(item)]
    return [] if value is None or not str(value).strip() else [str(value).strip()]


def _entries(text: str, first_line: int) -> list[tuple[str, Any, int]]:
    lines: dict[Location, int] = {}
    data = parse_yaml(text, "", lines, max_aliased=MAX_ALIASED_VALUES_IN_PAGE) or {}
    if not isinstance(data, dict):
        raise KgevalError("is not keys and values")
    entries = []
    for key, value in data.items():
        parts = {f"{key}_{inner}": item for inner, item in value.items()} if isinstance(value, dict) else {key: value}
        entries += [(name, item, first_line + lines.get((key,), 1) - 1) for name, item in parts.items()]
    return entries


def _entries_one_by_one(text: str, first_line: int, faults: list[tuple[int, str]]) -> list[tuple[str, Any, int]]:
    entries, line, before = [], first_line, len(faults)
    for entry in re.split(r"\n(?=[^\s#-])", text):
        try:
            entries += _entries(entry, line)
        except KgevalError as error:
            found = _KEY.match(entry.partition("\n")[0])
            outcome = "its value was read as text" if found else "it was left out"
            faults.append((line, _fault(f"this line {error.problem}; {outcome}")))
            if found:
                entries.append((found[1], " ".join(entry.partition(":")[2].split()), line))
        line += entry.count("\n") + 1
    if len(faults) == before:
        faults.append((first_line, _fault("it has a key twice, or is not one block of keys; every value was kept")))
    return entries


def _fault(problem: str) -> str:
    return f"In the front matter, {problem}. Put quotes round such values."
