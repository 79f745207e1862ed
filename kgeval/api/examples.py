"""Copy a bundled suite, with its sample inputs, to where a user can try it and edit it."""

import shutil
import tempfile
from pathlib import Path

from kgeval.bundled import FIXTURES, suite_names
from kgeval.errors import KgevalError, require_one_of


def copy_example(name: str, folder: Path) -> None:
    require_one_of(name, suite_names(), "bundled suite")
    if folder.exists():
        raise KgevalError("exists already", "Remove it, or give another --out.", folder)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        # Without the permissions of the install, which may be read-only.
        shutil.copytree(FIXTURES / name, Path(scratch) / name, copy_function=shutil.copyfile)
        (Path(scratch) / name).rename(folder)
