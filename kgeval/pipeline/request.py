"""What a check is asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Self

from kgeval.io.in_memory import Input, optional_file
from kgeval.io.text import members_of
from kgeval.model.evaluation import Keep
from kgeval.model.files import AnyPath, File, InMemory
from kgeval.model.judging import JudgeSettings
from kgeval.model.labels import Label
from kgeval.model.runs import DEFAULT_SOURCE, DEFAULT_TIME_LIMIT
from kgeval.read.claims.files import CLAIM_SUFFIXES
from kgeval.read.documents import PLAIN_SUFFIXES
from kgeval.read.mapping import mapped
from kgeval.read.registry import documents_folder, input_file


@dataclass(frozen=True, kw_only=True)
class CheckRequest:
    """The fields are the arguments of `kgeval.check`, with values in the form of files."""

    input: File
    gold: File | None = None
    docs: File | None = None
    doc: File | None = None
    from_format: str | None = None
    tier: str | None = None
    only: tuple[str, ...] = ()
    complete: bool = False
    ontology: File | None = None
    ids: File | None = None
    judge: str | JudgeSettings | None = None
    reingested: File | None = None
    answers: File | None = None
    thresholds: Mapping[str, float] | None = None
    support: bool = True
    sample: int | None = None
    labels: Mapping[str, Label] | None = None
    gates: Mapping[str, float] | None = None
    export: AnyPath | None = None
    store: AnyPath | None = None
    source: str = DEFAULT_SOURCE
    now: str | datetime | None = None
    timeout: float = DEFAULT_TIME_LIMIT
    allow_network: bool = False
    workers: int | None = None
    scheduler: str | None = None
    engine: str = "pyshacl"
    keep: Keep = Keep.NOTHING

    @classmethod
    def of(cls, input: Input | InMemory, **options: Any) -> Self:
        """Return the request for arguments that are paths or values."""
        for name in ("gold", "doc", "ontology", "ids", "answers"):
            options[name] = optional_file(options.get(name), name)
        if options.get("reingested") is not None:
            options["reingested"] = input_file(options["reingested"], "reingested")
        only = options.get("only", ())
        options["only"] = (only,) if isinstance(only, str) else tuple(only)
        options["docs"] = documents_folder(options.get("docs"))
        file = input_file(input)
        if paths := options.pop("map", None):
            file, options["from_format"] = mapped(file, paths), "triples"
        options["gold"] = _named_for_its_document(options["gold"], options["docs"] or file)
        return cls(input=file, **options)


def _named_for_its_document(gold: File | None, folder: File) -> File | None:
    """Name gold in memory after the folder's only document: a table that names none is of its file's namesake."""
    if not isinstance(gold, InMemory) or not folder.is_dir():
        return gold
    files = members_of(folder, (*PLAIN_SUFFIXES, *CLAIM_SUFFIXES))
    return replace(gold, stem=files[0].stem) if len(files) == 1 else gold
