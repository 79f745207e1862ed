import contextlib
import json
import os
import signal
import socket
import time
import urllib.request
from pathlib import Path

import pytest
import yaml
from browsing import chromium
from click.testing import CliRunner
from support import JUDGE_KEY, free_port, heavy_part, scripted_server, serving

import kgeval
from kgeval.cli.main import main


def pytest_configure():
    """A background job ignores SIGINT, and nohup SIGHUP. The commands that tests send those to would inherit that."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI installs every heavy part, so there a test that skips for want of one has failed."""
    report = yield
    if report.skipped and os.environ.get("KGEVAL_REQUIRE_HEAVY") and item.get_closest_marker("heavy"):
        report.outcome = "failed"
    return report


@pytest.fixture
def cli():
    def run(*arguments, **options):
        result = CliRunner().invoke(main, [str(each) for each in arguments], catch_exceptions=False, **options)
        assert "a fault in kgeval itself" not in result.stderr
        return result

    return run


@pytest.fixture
def write(tmp_path):
    """Write text as it is, and anything else as JSON or YAML by the file's suffix."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
            return path
        if not isinstance(content, str):
            content = serialised(content, Path(name).suffix)
        path.write_text(content, encoding="utf-8")
        return path

    return write_file


def serialised(content, suffix):
    if suffix == ".yaml":
        return yaml.safe_dump(content, allow_unicode=True, sort_keys=False)
    if suffix == ".jsonl":
        return "".join(json.dumps(row) + "\n" for row in content)
    if isinstance(content, list):
        return "[\n" + ",\n".join(json.dumps(each, ensure_ascii=False) for each in content) + "\n]\n"
    return json.dumps(content, ensure_ascii=False)


@pytest.fixture
def grade(write, tmp_path):
    """Check one document, `d`. The first claim is on line 2."""

    def run(claims, gold=None, text=None, settings=None, **options):
        path = write("d.json", claims)
        if gold is None:
            return kgeval.check(path, doc=write("d.txt", text) if text else None, **options)
        write("suite/gold.yaml", {**(settings or {}), "documents": {"d": gold}})
        if text:
            write("suite/corpus/d.txt", text)
        return kgeval.check(path, tmp_path / "suite", **options)

    return run


@pytest.fixture
def listener():
    """A port on loopback that tells whether anything called it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)

        class Listener:
            url = f"http://127.0.0.1:{server.getsockname()[1]}/"

            @staticmethod
            def was_called():
                try:
                    server.accept()[0].close()
                except BlockingIOError:
                    return False
                return True

        yield Listener


@pytest.fixture(scope="session")
def entailment_model():
    return heavy_part("entailment")


@pytest.fixture(scope="session")
def llama_url():
    """A real llama.cpp server. Its model is too small to be right, so it tests the protocol only."""
    port = free_port()
    command = [
        heavy_part("llama/bin/llama-server"),
        "--model",
        heavy_part("chat.gguf"),
        "--host",
        "127.0.0.1",
        "--port",
        port,
    ]
    with serving([*command, "--threads", 1, "--parallel", 1, "--ctx-size", 4096, "--n-predict", 200], port):
        for _ in range(600):
            with contextlib.suppress(OSError):
                urllib.request.urlopen(f"http://127.0.0.1:{port}/health").close()
                break
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}/v1"


@pytest.fixture(autouse=True)
def no_real_endpoint(monkeypatch):
    """A developer's own key and endpoint must never be reached from a test."""
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="module")
def browser():
    with chromium() as driver:
        yield driver


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def endpoint(monkeypatch):
    """Start a scripted judge, and return the list of the requests that it gets."""
    with contextlib.ExitStack() as stack:

        def start(reply):
            requests = []

            def answer(_, body):
                requests.append(json.loads(body))
                return reply(requests[-1]) if callable(reply) else reply

            monkeypatch.setenv("OPENAI_BASE_URL", stack.enter_context(scripted_server(answer)))
            monkeypatch.setenv("OPENAI_API_KEY", JUDGE_KEY)
            return requests

        yield start
