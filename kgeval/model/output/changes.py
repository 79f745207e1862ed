"""What a load did to a store."""

from msgspec import Struct

from kgeval.model.output.results import Finding


class Change(Struct, frozen=True):
    document: str
    added: int
    closed: int
    unchanged: int
    # Among the added: those that had been retracted, and that the source says again.
    reopened: int = 0


class Loaded(Struct, frozen=True):
    added: int
    closed: int
    unchanged: int
    documents: tuple[Change, ...]
    findings: tuple[Finding, ...] = ()
