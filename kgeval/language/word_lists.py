"""Read the word lists in data/words, which every report's signature hashes.

A list is named FILE.KEY. Its entries are parted by spaces; `_` joins the words of a phrase, and `:` a pair.
"""

import re
import tomllib
from collections.abc import Collection
from functools import cache
from itertools import groupby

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
    return f"(?:{_branching(phrases)})".replace(r"\ ", " ").replace("'", "['’]")


def _branching(phrases: Collection[str]) -> str:
    """Return `n(?:ever|o(?:t)?)` for never, no and not. Python would try each plain alternative at each place."""
    if len(phrases) == 1:
        return re.escape(min(phrases))
    by_letter = groupby(sorted(filter(None, phrases)), key=lambda phrase: phrase[0])
    branches = [re.escape(letter) + _branching([each[1:] for each in group]) for letter, group in by_letter]
    if "" in phrases:
        return f"(?:{'|'.join(branches)})?"
    return f"(?:{'|'.join(branches)})" if len(branches) > 1 else "".join(branches)


def _entries(name: str) -> list[str]:
    file, _, key = name.partition(".")
    return [entry.replace("_", " ") for entry in _file(file)[key].split()]


@cache
def _file(name: str) -> dict[str, str]:
    return tomllib.loads((LANGUAGE_DATA / "words" / f"{name}.toml").read_text(encoding="utf-8"))
