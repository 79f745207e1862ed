"""Write files whole or not at all."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from kgeval.errors import KgevalError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once all of it is on the disk."""
    with replacing_together(path) as (file,):
        yield file


@contextmanager
def replacing_together(*paths: Path) -> Iterator[list[BinaryIO]]:
    """Open files that replace the paths once all are written, so that a failure leaves no new one beside an old."""
    drafts: dict[Path, Path] = {}
    try:
        with ExitStack() as stack:
            files = [stack.enter_context(_opened(path, drafts)) for path in paths]
            yield files
        for draft, target in drafts.items():
            draft.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        where = paths[0] if len(paths) == 1 else paths[0].parent
        remedy = "Check the path and the free space."
        raise KgevalError(f"can't be written ({error.strerror or error})", remedy, where) from error
    finally:
        for draft in filter(Path.exists, drafts):
            draft.unlink()


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode(errors="replace"))


@contextmanager
def _opened(path: Path, drafts: dict[Path, Path]) -> Iterator[BinaryIO]:
    # A device or a pipe, such as /dev/stdout, can't be replaced.
    if path.exists() and not path.is_file():
        with path.open("wb") as file:
            yield file
        return
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".kgeval-{uuid.uuid4().hex}.part")
    drafts[draft] = target
    with draft.open("wb") as file:
        if target.exists():
            shutil.copymode(target, draft)
        yield file
        file.flush()
        os.fsync(file.fileno())
