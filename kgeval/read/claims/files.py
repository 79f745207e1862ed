"""Read claims from a file or a folder, and sort them by document."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.spool import Spool, SpooledList
from kgeval.io.syntax.json_text import JSON_LINES_SUFFIXES
from kgeval.io.text import composed, members_of, name_as_text, read_text
from kgeval.limits import CLAIM_BYTES
from kgeval.model.claims import LOST_CLAIMS, Claim, Submission
from kgeval.model.files import File, is_folder
from kgeval.model.output.results import Finding
from kgeval.progress import tracked
from kgeval.read.claims.model_reply import SHAPE_REMEDY, Block, Fault, Record, Reply, scan_reply
from kgeval.read.claims.record import RecordReader
from kgeval.read.documents import slug_of
from kgeval.read.gold.suite import GOLD_NAMES

CLAIM_SUFFIXES = (".json", ".jsonl", ".ndjson")
_LOSSES = (*LOST_CLAIMS, "field_unreadable")
# A longer file of JSON Lines is read in parts of about so many characters.
_PART = 2_000_000
_NO_ROW = re.compile(r"^[^{\n]", re.MULTILINE)

_log = logging.getLogger(__name__)


@dataclass(slots=True)
class _Draft:
    file: str
    claims: SpooledList[Claim]
    # Those of the file that is being read, which join the others at its end.
    new_claims: list[Claim] = field(default_factory=list)
    faults: list[tuple[str, Fault]] = field(default_factory=list)
    stray: list[str] = field(default_factory=list)
    call_failed: str | None = None
    # A row gave a model's reply as text. If that is nonsense the model has failed, and the input is still sound.
    has_reply: bool = False
    may_lack_claims: bool = False

    @property
    def readable(self) -> bool:
        return bool(self.claims) or all(fault.lost is None for _, fault in self.faults)

    def add_faults(self, file: str, faults: Iterable[Fault]) -> None:
        self.faults += [(file, fault) for fault in faults]

    def add_record(self, file: str, read: RecordReader) -> None:
        self.add_faults(file, read.faults)
        if read.stray_text:
            self.stray.append(read.stray_text)
        if read.claim is not None:
            self.new_claims.append(read.claim)

    def put_away(self) -> None:
        self.claims.extend(self.new_claims, CLAIM_BYTES)
        self.new_claims.clear()


class _Drafts(dict[str, _Draft]):
    """By document. Their claims share one spool."""

    def __init__(self) -> None:
        self._spool = Spool()

    def of(self, slug: str, file: str) -> _Draft:
        if slug not in self:
            self[slug] = _Draft(file, SpooledList(self._spool))
        return self[slug]


def read_claims(path: File, known_slugs: Collection[str] = ()) -> dict[str, Submission]:
    """Return the submission for each document. Raises if nothing at all can be read."""
    drafts = _Drafts()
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
    drafts = _Drafts()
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


def _read_file_of_folder(file: File, drafts: _Drafts) -> None:
    try:
        _read_reply(read_text(file), file, slug_of(file), drafts)
    except KgevalError as error:
        fault = Fault("document_unreadable", f"Can't be read: {error.advice}", error.line or 1, "")
        name = name_as_text(file.name)
        drafts.of(slug_of(file), name).faults.append((name, fault))


def _read_reply(text: str, path: File, default_slug: str, drafts: _Drafts) -> None:
    file = _FileReader(name_as_text(path.name), default_slug, drafts)
    for part, first_line in _parts(text, path):
        file.read(scan_reply(part, str(path), first_line), path)
    file.finish()


def _parts(text: str, path: File) -> Iterator[tuple[str, int]]:
    """Yield the text with its first line's number; in parts, if each of its lines is a row that stands alone."""
    start, line = 0, 1
    if len(text) > _PART and path.suffix.lower() in JSON_LINES_SUFFIXES and not _NO_ROW.search(text):
        while end := text.find('\n{"', start + _PART) + 1:
            yield text[start:end], line
            start, line = end, line + text.count("\n", start, end)
    yield text[start:], line


class _FileReader:
    """Sorts one file's records among the drafts of the documents that they are about."""

    def __init__(self, name: str, default_slug: str, drafts: _Drafts) -> None:
        self._name, self._default_slug, self._drafts = name, default_slug, drafts
        self._own: dict[str, _Draft] = {}
        # What belongs to the file as a whole.
        self._faults: list[Fault] = []
        self._prose: list[str] = []

    def read(self, reply: Reply, path: File) -> None:
        self._faults += reply.faults
        self._prose.append(reply.prose)
        arrays: dict[str, list[Block]] = defaultdict(list)
        for block in reply.blocks:
            if block.slug is not None:
                self._draft(block.slug).add_faults(self._name, block.faults)
            else:
                self._faults += block.faults
            if not block.bare:
                arrays[block.slug or self._default_slug].append(block)
            if block.call_failed:
                self._draft(block.slug or self._default_slug).call_failed = block.call_failed
            for record in block.records:
                self._read_record(record, block)
        self._faults += _layout_faults(reply.blocks, arrays, path)
        for draft in self._own.values():
            draft.put_away()

    def finish(self) -> None:
        """Faults of the file as a whole go to its own document, or else to the first that it speaks of."""
        own = self._own
        owner = own.get(self._default_slug) or next(iter(own.values()), None) or self._draft(self._default_slug)
        owner.add_faults(self._name, self._faults)
        owner.stray += filter(None, self._prose)
        # What was lost may have been any document's.
        if any(fault.rule in LOST_CLAIMS for fault in self._faults):
            for draft in own.values():
                draft.may_lack_claims = True

    def _read_record(self, record: Record, block: Block) -> None:
        if _is_row_with_reply(record):
            _read_row_with_reply(record, self._name, self._draft(record.value["slug"]))
        elif _is_failed_call(record):
            self._draft(record.value["slug"]).call_failed = record.value["call_failed"]
        else:
            read = RecordReader(record, self._name)
            if read.claim is None and not (read.slug or block.slug):
                self._faults += read.faults
            else:
                self._draft(read.slug or block.slug or self._default_slug).add_record(self._name, read)

    def _draft(self, slug: str) -> _Draft:
        if slug in self._own:
            return self._own[slug]
        slug = composed(slug).encode(errors="replace").decode()
        return self._own.setdefault(slug, self._drafts.of(slug, self._name))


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
    claims = draft.claims.settled()
    return Submission(
        slug, draft.file, claims, findings, draft.readable, stray, failed, may_lack_claims=draft.may_lack_claims
    )
