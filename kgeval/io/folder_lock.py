"""Keep a folder to one process."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import portalocker

from kgeval.errors import KgevalError


@contextmanager
def locked(folder: Path, holder: str, option: str) -> Iterator[None]:
    """Lock the folder, making it if need be. The system frees the lock of a process that is killed."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(portalocker.Lock(folder / ".lock", timeout=0, fail_when_locked=True))
        except portalocker.LockException:
            raise KgevalError(f"is in use by another {holder}", f"Stop it, or give another {option}.", folder) from None
        except OSError as error:
            problem = f"can't be used as a folder ({error.strerror})"
            raise KgevalError(problem, f"Give another {option}.", folder) from None
        yield
