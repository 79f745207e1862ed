"""Keep users' text as text."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_COMMANDS = re.compile(f"(?!\r\n|\x1b\\[[0-9;]*m){_CONTROLS.pattern}")


def printable(text: str) -> str:
    """Return text with its control characters spelt out, so that they can't drive a terminal or break XML."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def for_a_log(text: str) -> str:
    """Return text that is safe in a log. CI runs a line that opens with `::` or `##`."""
    return re.sub(r"\n(?=[ \t]*+(?:::|##))", r"\\n", printable(text))


def without_commands(output: str) -> str:
    """Return output with its controls escaped for a terminal, except for line ends and kgeval's own colours."""
    return _COMMANDS.sub(lambda found: f"\\u{ord(found[0]):04x}", output)


def one_line(text: str, limit: int | None = None) -> str:
    line = " ".join(printable(text).split())
    return line if limit is None or len(line) <= limit else f"{line[: limit - 1]}…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def spreadsheet_text(text: str) -> str:
    """Return text with an apostrophe before what a spreadsheet would run as a formula."""
    return f"'{text}" if re.match(r"[=@\t\r]|[-+](?![\d.]+(?:[eE][-+]?\d+)?$)", text) else text
