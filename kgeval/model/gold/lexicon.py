"""The schema of a lexicon file: how relations are worded, and how they bear on each other."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Wording = Annotated[str, Meta(pattern=r"[^\W_]")]
Group = Annotated[tuple[Wording, ...], Meta(min_length=2)]
ObjectKind = Literal["date", "number", "thing"]


class Relation(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """One relation. In `implies` and `stated_by`, `^name` is that relation read backwards."""

    same: tuple[Wording, ...] = ()
    inverse: tuple[Wording, ...] = ()
    implies: tuple[Wording, ...] = ()
    # Broader relations that say as much once both ends are known: `parent` for `mother`.
    stated_by: tuple[Wording, ...] = ()
    object: ObjectKind | None = None
    symmetric: bool = False
    # Whether a subject has one value at a time, so that two values conflict.
    single: bool = False


class LexiconFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    same: tuple[Group, ...] = ()
    inverse: tuple[tuple[Wording, Wording], ...] = ()
    narrower: tuple[tuple[Wording, Wording], ...] = ()
    never: tuple[Group, ...] = ()
    symmetric: tuple[Wording, ...] = ()
    single: tuple[Wording, ...] = ()
    many: tuple[Wording, ...] = ()
    # Kinds of thing, the narrower first: a claim of type Weaver recovers gold of type Person.
    subclasses: tuple[tuple[Wording, Wording], ...] = ()
    relations: dict[str, Relation] = {}
