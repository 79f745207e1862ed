"""Start other processes, and see that none outlives kgeval, however it ends."""

import os
import shlex
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

_IS_WINDOWS = os.name == "nt"
# Nothing is ever written to its input, which therefore ends only when kgeval does.
_WATCHER = 'read -r line; kill -s KILL -- "-$0"'


def split_command(command: str) -> list[str]:
    """Split text into arguments as a shell does. On Windows a backslash is part of a path, and escapes nothing."""
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if _IS_WINDOWS:
        lexer.escape = ""
    return list(lexer)


@contextmanager
def child_process(arguments: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Start a program. If it still runs when the block ends, or when kgeval is killed, it dies with its children.

    It has a session of its own, so Ctrl-C reaches only kgeval.
    """
    process = subprocess.Popen(arguments, start_new_session=True, **options)
    try:
        with _watched(process):
            yield process
    finally:
        kill_with_children(process)
        with suppress(OSError):
            process.communicate()


def kill_with_children(process: "subprocess.Popen[bytes]") -> None:
    if process.poll() is not None:
        return
    if _IS_WINDOWS:
        process.kill()
        return
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)


@contextmanager
def _watched(process: "subprocess.Popen[bytes]") -> Iterator[None]:
    """A kgeval that is killed can stop nothing, so a small process of its own waits to do that."""
    if _IS_WINDOWS:
        yield
        return
    command, quiet = ["/bin/sh", "-c", _WATCHER, str(process.pid)], subprocess.DEVNULL
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True) as shell:
        try:
            yield
        finally:
            shell.kill()


def end_with_parent(parent: int) -> None:
    """End this process soon after the one that started it. For the workers of a pool, which another library starts."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    # On Windows a parent's id stays as it was, and may be that of a launcher.
    if not _IS_WINDOWS:
        threading.Thread(target=watch, daemon=True).start()
