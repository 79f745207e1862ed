"""The limits on input, each well above real use. docs/limits.md lists them."""

import re
from typing import Any

MEGABYTE = 1_000_000

MAX_FILE_BYTES = 2_000 * MEGABYTE
# A pipe's size is known only once it is in memory.
MAX_PIPE_BYTES = 100 * MEGABYTE
MAX_PAGE_BYTES = 2 * MEGABYTE
# In a longer JSON file, finding each record's line would take most of the time.
MAX_LOCATED_CHARACTERS = 5_000_000
# A PDF or a DOCX, as it is stored; a DOCX's parts, unpacked; and a PDF's pages.
MAX_DOCUMENT_BYTES = 500 * MEGABYTE
MAX_UNPACKED_BYTES = 500 * MEGABYTE
MAX_PDF_PAGES = 20_000
MAX_CONFIG_BYTES = MEGABYTE
# Of one kind of data, about so much stays in memory, and the rest waits in a temporary file.
MAX_HELD_BYTES = 20 * MEGABYTE
# About what a claim takes in memory.
CLAIM_BYTES = 1_000
# What a model's server, and a SPARQL endpoint, may send for one call.
MAX_REPLY_BYTES = 20 * MEGABYTE
MAX_RESULT_BYTES = 500 * MEGABYTE
# What a query may take, beyond the data that it runs on.
MAX_QUERY_BYTES = 2_000 * MEGABYTE
# Shapes get their time limit once more for so many triples.
TRIPLES_PER_TIME_LIMIT = 10_000

MAX_NESTING = 64
MAX_ALIASED_VALUES = 1_000_000
MAX_ALIASED_VALUES_IN_PAGE = 1_000
# RDF/XML may nest a list one element inside another.
MAX_XML_NESTING = 1_000
MAX_XML_ENTITY_CHARACTERS = 256
MAX_PARQUET_VALUES = 50_000_000
MAX_FACT_CHARACTERS = 5_000
# A reply to one question, without its reasoning. A longer one is a model stuck in a loop.
MAX_REPLY_CHARACTERS = 20_000
MAX_QUALIFIERS = 100
# The Markdown parser looks far ahead from each one, for the end of a link.
MAX_OPEN_BRACKETS = 2_000
# Past this, an object is no claim, and the pure-Python parser would take seconds over it.
MAX_REPAIRED_CHARACTERS = 20_000
# Claims that compete for one value are compared in pairs, so a model stuck in a loop could make millions.
MAX_RIVALS_COMPARED = 30
# A longer word, name or predicate still matches itself, but its parts are not tried: that takes quadratic time.
MAX_LETTERS_STEMMED = 60
MAX_WORDS_VARIED = 40
# The rules hold this many amounts of one claim against the source. Each is tried with all the others near it.
MAX_AMOUNTS_VERIFIED = 20

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])', re.DOTALL)
TOO_DEEP = f"nests more than {MAX_NESTING} levels deep"


def too_large(limit: int) -> str:
    return f"is larger than the limit of {limit // MEGABYTE:,} MB"


def nests_too_deeply(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(MAX_NESTING):
        level = [
            member
            for each in level
            for member in (each.values() if isinstance(each, dict) else each)
            if isinstance(member, (dict, list))
        ]
        if not level:
            return False
    return True


def json_nests_too_deeply(text: str) -> bool:
    """For text from another machine, which is refused before any parser sees it."""
    depth = 0
    for found in _STRING_OR_BRACKET.finditer(text):
        depth = max(0, depth + bool(found[1]) - bool(found[2]))
        if depth > MAX_NESTING:
            return True
    return False
