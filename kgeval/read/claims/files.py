"""Read claims from a file or a folder, and sort them by document."""

import json
import logging
from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.text import composed, members_of, name_as_text, read_text
from kgeval.model.claims import Claim, Submission
from kgeval.model.files import File, is_folder
from kgeval.model.output.results import Finding
from kgeval.progress import tracked
from kgeval.read.claims.model_reply import SHAPE_REMEDY, Block, Fault, Record, scan_reply
from kgeval.read.claims.record import RecordReader
from kgeval.read.documents import slug_of
from kgeval.read.gold.suite import GOLD_NAMES

CLAIM_SUFFIXES = (".json", ".jsonl", ".ndjson")
_LOSSES = ("truncated", "claim_unreadable", "field_unreadable", "document_unreadable")

_log = logging.getLogger(__name__)


@dataclass
class _Draft:
    file: str
    claims: list[Claim] = field(default_factory=list)
    faults: list[tuple[str, Fault]] = field(default_factory=list)
    stray: list[str] = field(default_factory=list)
    call_failed: str | None = None
    # A row gave a model's reply as text. If that is nonsense the model has failed, and the input is still sound.
    has_reply: bool = False

    @property
    def readable(self) -> bool:
        return bool(self.claims) or all(fault.lost is None for _, fault in self.faults)

    def add_faults(self, file: str, faults: Iterable[Fault]) -> None:
        self.faults += [(file, fault) for fault in faults]

    def add_record(self, file: str, read: RecordReader) -> None:
        self.add_faults(file, read.faults)
        self.stray.append(read.stray_text)
        if read.claim is not None:
            self.claims.append(read.claim)


def read_claims(path: File, known_slugs: Collection[str] = ()) -> dict[str, Submission]:
    """Return the submission for each document. Raises if nothing at all can be read."""
    drafts: dict[str, _Draft] = {}
    if path.is_dir():
        files = claim_files(path)
        if not files:
            raise KgevalError("holds no claims files", "Put each document's claims in SLUG.json.", path)
        if is_folder(path):
            _warn_of_inner_folders(path)
        for file in tracked("Reading", files):
            _read_file_of_folder(file, drafts)
    else:
        slug = next(iter(known_slugs)) if len(known_slugs) == 1 else slug_of(path)
        _read_reply(read_text(path), path, slug, drafts)
    if not any(draft.readable or draft.has_reply for draft in drafts.values()):
        name, fault = next(pair for draft in drafts.values() for pair in draft.faults if pair[1].lost is not None)
        place = path / name if is_folder(path) else path
        raise KgevalError("no claim can be read", fault.message, place, fault.line)
    return {slug: _submission(slug, drafts[slug]) for slug in sorted(drafts)}


def claim_files(folder: File) -> list[File]:
    return [file for file in members_of(folder, CLAIM_SUFFIXES) if file.name.lower() not in GOLD_NAMES]


def file_of_reply(slug: str, reply: str) -> str:
    """Return the text of SLUG.json for a model's reply: the reply itself, wherever that is safe.

    Any other goes inside a row, from where it can't speak for another document or pass for a failed call.
    """
    drafts: dict[str, _Draft] = {}
    with suppress(KgevalError):
        _read_reply(reply, Path(f"{slug}.json"), slug, drafts)
    own = drafts[slug] if list(drafts) == [slug] else None
    if own and own.readable and own.call_failed is None and "\0" not in reply:
        return reply
    return json.dumps({"slug": slug, "claims": reply}, ensure_ascii=False) + "\n"


def file_of_failed_call(slug: str, reason: str) -> str:
    return json.dumps({"slug": slug, "call_failed": reason}, ensure_ascii=False) + "\n"


def _warn_of_inner_folders(folder: Path) -> None:
    inner = {file.parent.name for file in folder.glob("[!._]*/[!.]*.json")}
    if inner:
        _log.warning("%s: the files in its folders are not read (%s).", folder, ", ".join(sorted(inner)[:5]))


def _read_file_of_folder(file: File, drafts: dict[str, _Draft]) -> None:
    try:
        _read_reply(read_text(file), file, slug_of(file), drafts)
    except KgevalError as error:
        fault = Fault("document_unreadable", f"Can't be read: {error.advice}", error.line or 1, "")
        name = name_as_text(file.name)
        drafts.setdefault(slug_of(file), _Draft(name)).faults.append((name, fault))


def _read_reply(text: str, path: File, default_slug: str, drafts: dict[str, _Draft]) -> None:
    reply = scan_reply(text, str(path))
    name = name_as_text(path.name)
    slugs: dict[str, _Draft] = {}

    def draft_for(slug: str) -> _Draft:
        slug = composed(slug).encode(errors="replace").decode()
        return slugs.setdefault(slug, drafts.setdefault(slug, _Draft(name)))

    homeless: list[Fault] = []
    arrays: dict[str, list[Block]] = defaultdict(list)
    for block in reply.blocks:
        if block.slug is not None:
            draft_for(block.slug).add_faults(name, block.faults)
        else:
            homeless += block.faults
        if not block.bare:
            arrays[block.slug or default_slug].append(block)
        for record in block.records:
            if _is_row_with_reply(record):
                _read_row_with_reply(record, name, draft_for(record.value["slug"]))
                continue
            if _is_failed_call(record):
                draft_for(record.value["slug"]).call_failed = record.value["call_failed"]
                continue
            read = RecordReader(record, name)
            if read.claim is None and not (read.slug or block.slug):
                homeless += read.faults
            else:
                draft_for(read.slug or block.slug or default_slug).add_record(name, read)

    # Faults of the file as a whole go to its own document, or else to the first that it speaks of.
    owner = slugs.get(default_slug) or next(iter(slugs.values()), None) or draft_for(default_slug)
    owner.add_faults(name, reply.faults + homeless + _layout_faults(reply.blocks, arrays, path))
    owner.stray.append(reply.prose)


def _is_row_with_reply(record: Record) -> bool:
    value = record.value
    return isinstance(value, dict) and isinstance(value.get("slug"), str) and "claims" in value


def _is_failed_call(record: Record) -> bool:
    value = record.value
    is_row = isinstance(value, dict) and value.keys() == {"slug", "call_failed"}
    return is_row and all(isinstance(part, str) for part in value.values())


def _read_row_with_reply(row: Record, file: str, draft: _Draft) -> None:
    """Read a row whose `claims` is a model's reply as text, or a row that stands inside an array."""
    claims = row.value["claims"]
    draft.has_reply |= isinstance(claims, str)
    faults: list[Fault] = []
    named: list[str] = []
    values = claims if isinstance(claims, list) else []
    if not isinstance(claims, list):
        try:
            reply = scan_reply(claims if isinstance(claims, str) else "", file)
            values = [record.value for block in reply.blocks for record in block.records]
            faults = reply.faults + [fault for block in reply.blocks for fault in block.faults]
            named = [composed(block.slug) for block in reply.blocks if block.slug]
            draft.stray.append(reply.prose)
        except KgevalError as error:
            faults = [Fault("document_unreadable", f"'claims' can't be read: {error.advice}", row.line, "")]
    records = [RecordReader(Record(value, row.line), file) for value in values]
    for other in sorted({*named, *(read.slug for read in records)} - {None, composed(row.value["slug"])}, key=str):
        message = f"These claims name the document {other!r}, but count for this one only. Leave that name out."
        faults.append(Fault("document_mismatch", message, row.line))
    draft.add_faults(file, (fault._replace(line=row.line) for fault in faults))
    for read in records:
        draft.add_record(file, read)


def _layout_faults(blocks: list[Block], arrays: dict[str, list[Block]], path: File) -> list[Fault]:
    faults = [
        Fault("several_arrays", "A second array of claims was read with the first. Return one.", found[1].line)
        for found in arrays.values()
        if len(found) > 1 and found[1].slug is None
    ]
    lone = len(blocks) == 1 and blocks[0].bare
    lone = lone and not any(_is_row_with_reply(each) or _is_failed_call(each) for each in blocks[0].records)
    if lone and path.suffix.lower() == ".json":
        faults.append(Fault("not_an_array", f"The claim is not in an array. {SHAPE_REMEDY}", blocks[0].line))
    return faults


def _submission(slug: str, draft: _Draft) -> Submission:
    findings = tuple(
        Finding(
            rule=fault.rule,
            severity="error" if fault.rule in _LOSSES else "warning",
            document=slug,
            file=file,
            line=fault.line,
            value=fault.lost[:200] if fault.lost else None,
            message=fault.message,
        )
        for file, fault in draft.faults
    )
    stray = "\n".join(filter(None, [*draft.stray, *(fault.lost for _, fault in draft.faults)]))
    # A call that failed and was then made again leaves both rows in a log.
    failed = None if draft.claims or draft.has_reply else draft.call_failed
    return Submission(slug, draft.file, tuple(draft.claims), findings, draft.readable, stray, failed)
