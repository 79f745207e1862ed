"""When two spellings are the same name."""

from functools import lru_cache

from kgeval.io.text import composed
from kgeval.language.words import words


def tidy(text: str) -> str:
    """Return a title or a label as Wikimedia keeps it: accents composed, and single ordinary spaces."""
    return " ".join(composed(text).split())


@lru_cache(maxsize=65536)
def name_key(name: str) -> str:
    """Return a name's words as the grader folds them, with initials run together, and with no leading "the"."""
    parts = words(name.replace(".", ""))
    return " ".join(parts[1:] if len(parts) > 1 and parts[0] == "the" else parts)
