"""Read the word lists in data/words, which every report's signature hashes.

A list is named FILE.KEY. Its entries are parted by spaces; `_` joins the words of a phrase, and `:` a pair.
"""

import re
import tomllib
from functools import cache

from kgeval.bundled import LANGUAGE_DATA


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(_entries(name))


@cache
def word_map(name: str) -> dict[str, str]:
    pairs = (entry.rpartition(":") for entry in _entries(name))
    return {key: value for key, _, value in pairs}


def lists_in(file: str) -> list[str]:
    return list(_file(file))


def any_of(*names: str) -> str:
    """Return a regular expression for any entry of these lists, or any key of their pairs, longest first."""
    phrases = {entry.partition(":")[0] for name in names for entry in _entries(name)}
    escaped = (re.escape(phrase) for phrase in sorted(phrases, key=lambda phrase: (-len(phrase), phrase)))
    return "(?:" + "|".join(escaped).replace(r"\ ", " ").replace("'", "['’]") + ")"


def _entries(name: str) -> list[str]:
    file, _, key = name.partition(".")
    return [entry.replace("_", " ") for entry in _file(file)[key].split()]


@cache
def _file(name: str) -> dict[str, str]:
    return tomllib.loads((LANGUAGE_DATA / "words" / f"{name}.toml").read_text(encoding="utf-8"))
