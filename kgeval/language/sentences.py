"""Split prose into sentences."""

import re
from functools import lru_cache

from sentencex import get_sentence_boundaries


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each sentence of one paragraph, whose line breaks are only wrapping."""
    found = get_sentence_boundaries("en", text.replace("\n", " "))
    return [
        (each["start_index"], each["start_index"] + len(each["text"].rstrip()))
        for each in found
        if each["text"].strip()
    ]


@lru_cache(maxsize=256)
def line_sentences(text: str) -> list[tuple[int, int]]:
    """Return the start and end of each sentence of a reply, in which a line break ends one."""
    lines = re.finditer(".+", text)
    return [(line.start() + start, line.start() + end) for line in lines for start, end in sentence_spans(line[0])]
