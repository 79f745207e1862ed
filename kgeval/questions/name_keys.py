"""When two spellings are the same name."""

import unicodedata
from functools import lru_cache


@lru_cache(maxsize=65536)
def name_key(name: str) -> str:
    """Its words in lower case, with no punctuation, and with no leading "the"."""
    folded = unicodedata.normalize("NFKC", name).casefold().replace(".", "")
    words = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in folded).split()
    return " ".join(words[1:] if len(words) > 1 and words[0] == "the" else words)
