"""Read the replies in the logs of lm-evaluation-harness and of Inspect."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError
from kgeval.io.syntax.json_lines import json_rows
from kgeval.io.syntax.json_text import first_keys, parse_json
from kgeval.io.syntax.replies import text_of_message
from kgeval.io.text import list_folder, opening_of, read_text, unreadable
from kgeval.limits import MAX_FILE_BYTES, too_large
from kgeval.model.answers import CUT_OFF, GivenAnswer
from kgeval.model.files import File, is_folder

Row = GivenAnswer | KgevalError

_OUR_TASK = "Run a task that `kgeval questions export` wrote, or give each sample its item's subject and relation."
_MALFORMED = (KeyError, IndexError, TypeError, AttributeError, ValueError)


def the_log_in(path: File) -> File:
    """Return the file itself, or the one log in a harness's output folder."""
    if not is_folder(path):
        return path
    logs = [file for file in list_folder(path, (".jsonl", ".json", ".eval"), recursive=True).files if harness_of(file)]
    if not logs:
        remedy = "Give a file of answers. lm-eval writes its log only with --log_samples."
        raise KgevalError("is a folder, and holds no log of lm-eval or Inspect", remedy, path)
    if len(logs) > 1:
        names = ", ".join(str(log.relative_to(path)) for log in logs[-5:])
        raise KgevalError(f"holds {len(logs)} logs", f"Give one of them, such as: {names}.", path)
    return logs[0]


def harness_of(path: File) -> str | None:
    """Return "lm-eval" or "inspect" if the file is a log of that harness."""
    keys = first_keys(path)
    if path.suffix.lower() == ".eval" or keys >= {"version", "status", "eval"}:
        return "inspect"
    return "lm-eval" if keys >= {"doc_id", "doc"} else None


def logged_answers(path: File) -> Iterator[Row] | None:
    """Return each reply of a log, or its error; or None if the file is no log."""
    harness = harness_of(path)
    if harness == "inspect":
        return _inspect_answers(path)
    if harness == "lm-eval":
        return _lm_eval_answers(path)
    if re.match(r'\s*\{\s*"results":', opening_of(path)):
        remedy = "Run lm-eval with --log_samples, and give its samples_….jsonl."
        raise KgevalError("has lm-eval's totals, and none of the replies", remedy, path)
    return None


def _lm_eval_answers(path: File) -> Iterator[Row]:
    for line, row in json_rows(path):
        if isinstance(row, KgevalError):
            yield row
            continue
        try:
            subject, relation = _item_named_in(row["doc"])
            reply = row["filtered_resps"][0]
            if not isinstance(reply, str):
                raise TypeError
        except _MALFORMED:
            yield KgevalError("is not a generated reply to an item", _OUR_TASK, path, line)
        else:
            yield GivenAnswer(subject=subject, relation=relation, texts=(reply,), file=path.name, line=line)


def _inspect_answers(path: File) -> Iterator[Row]:
    samples: object
    if isinstance(path, Path) and path.suffix.lower() == ".eval":
        samples = list(_archived_samples(path))
    else:
        log = parse_json(read_text(path), path)
        samples = log.get("samples") if isinstance(log, dict) else None
    if not samples or not isinstance(samples, list):
        raise KgevalError("holds no sample", "Check that the run began, and leave out --no-log-samples.", path)
    # Of several epochs, the first one counts.
    for sample in sorted(samples, key=lambda each: not isinstance(each, dict) or each.get("epoch") != "1"):
        try:
            yield _inspect_answer(sample, path.name)
        except _MALFORMED:
            yield KgevalError("is not a reply to an item", _OUR_TASK, path)


def _inspect_answer(sample: dict[str, Any], file: str) -> GivenAnswer:
    subject, relation = _item_named_in(sample["metadata"])
    if sample.get("error"):
        error = str(sample["error"]["message"])
        return GivenAnswer(subject=subject, relation=relation, texts=(), error=error, file=file, line=None)
    choice = (sample["output"]["choices"] or [{"message": {}}])[0]
    reply = text_of_message(choice["message"]) or ""
    reply = sample.get("attachments", {}).get(reply.removeprefix("attachment://"), reply)
    cut = CUT_OFF if choice.get("stop_reason") in ("max_tokens", "model_length") else None
    return GivenAnswer(subject=subject, relation=relation, texts=(reply,), error=cut, file=file, line=None)


def _item_named_in(fields: dict[str, Any]) -> tuple[str, str]:
    return str(fields["subject"]), str(fields.get("pid") or fields["relation"])


def _archived_samples(path: Path) -> Iterator[Any]:
    # Inspect compresses with Zstandard.
    if sys.version_info >= (3, 14):
        import zipfile

        from compression.zstd import ZstdError
    else:
        from backports.zstd import ZstdError, zipfile
    import zlib

    try:
        with zipfile.ZipFile(path) as archive:
            # A sample that was tried again is there twice, and the last one holds.
            members = {each.filename: each for each in archive.infolist() if each.filename.startswith("samples/")}
            if sum(each.file_size for each in members.values()) > MAX_FILE_BYTES:
                raise KgevalError(f"{too_large(MAX_FILE_BYTES)} when unpacked", "Run fewer items at a time.", path)
            for member in members.values():
                yield parse_json(archive.read(member).decode(), path)
    except OSError as error:
        raise unreadable(path, error) from error
    except (zipfile.BadZipFile, ZstdError, zlib.error, EOFError, RuntimeError, ValueError) as error:
        remedy = "Copy it again, or wait for the run to end."
        raise KgevalError(f"is not a whole log of Inspect's ({error})", remedy, path) from None
