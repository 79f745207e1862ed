"""`kgeval serve`, as a function."""

import logging
import socket
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError, missing_extra
from kgeval.server.contest.contest import Contest
from kgeval.server.contest.keys import KEY_VARIABLE

_log = logging.getLogger(__name__)


def serve(suite: Path, *, host: str, port: int, data_dir: Path, max_body: int, **contest_options: Any) -> None:
    """Serve a contest until the server is stopped. The other options are those of `Contest`."""
    if not (find_spec("fastapi") and find_spec("uvicorn")):
        raise missing_extra("kgeval serve", "server")
    import uvicorn

    from kgeval.server.app import create_app

    contest = Contest(suite, data_dir, **contest_options)
    config = uvicorn.Config(create_app(contest, max_body), log_level="warning", timeout_graceful_shutdown=1)
    with _listen(host, port) as listener, contest.running():
        address = f"[{host}]" if ":" in host else host
        _log.info("Serving %s at http://%s:%d", contest.name, address, listener.getsockname()[1])
        if not contest.keys.exist():
            remedy = f"Run `kgeval keys create NAME --data-dir {data_dir}`, or set {KEY_VARIABLE}."
            _log.warning("There is no API key, so nobody can start a run. %s", remedy)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        # TypeError is for a host's name that can't be encoded.
        problem = f"can't listen on {host}:{port} ({error})"
        raise KgevalError(problem, "Give another --port or --host.") from None
    # Without this, each reply on a kept-alive connection waits for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
