"""The names that other programs give to the parts of a claim."""

import re
from collections.abc import Collection
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from kgeval.language.words import identifier_words

# The first of a key's names that a record has is the one that is used.
COLUMNS = {
    "s": ("subject", "s", "sub", "subj", "head", "entity1", "source"),
    "p": ("predicate", "p", "relation", "rel", "pred", "relationship", "property", "edge", "type", "label"),
    "o": ("object", "o", "obj", "tail", "entity2", "target", "value"),
    "s_type": ("subject_type", "head_type", "source_type", "entity1_type"),
    "o_type": ("object_type", "tail_type", "target_type", "entity2_type"),
    "a": ("quote", "anchor", "a", "evidence", "supporting_text"),
    "c": ("confidence", "c"),
    "h": ("hypothesis", "h"),
    "not": ("negated", "not"),
    "from": ("valid_from", "from", "valid_at", "start_date", "from_date"),
    "to": ("valid_to", "to", "invalid_at", "end_date", "to_date"),
    "q": ("qualifiers", "q"),
    "doc": ("document", "doc", "slug", "doc_id", "document_id"),
}
# Graphiti writes every date as a moment, whatever the text said.
_MOMENTS = ("valid_at", "invalid_at")
_MIDNIGHT = re.compile(r"(\d{4}(?:-\d\d){0,2}?)(?:-01){0,2}[T ]00:00:00(?:\.0+)?(?:Z|\+00:?00)?")


@lru_cache(maxsize=1024)
def field_name(written: str) -> str:
    """Return `start_date` for `startDate` and for `Start Date`."""
    return re.sub(r"_(?=\d)", "", "_".join(identifier_words(written))) or written


def columns_among(present: Collection[str]) -> dict[str, str]:
    """Return the name that is used for each key of a claim."""
    return {key: name for key, names in COLUMNS.items() for name in reversed(names) if name in present}


def field_value(name: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if name in _MOMENTS:
        midnight = _MIDNIGHT.fullmatch(value.strip()) or _MIDNIGHT.fullmatch(_in_utc(value.strip()))
        value = midnight[1] if midnight else value.strip().replace(" ", "T", 1 if ":" in value else 0)
    return value.strip() or None


def _in_utc(written: str) -> str:
    try:
        moment = datetime.fromisoformat(written)
        return moment.astimezone(UTC).isoformat() if moment.tzinfo else written
    except (ValueError, OverflowError):
        return written
