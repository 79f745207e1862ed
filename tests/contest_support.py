"""A real `kgeval serve` on loopback, a client for it, and a scripted model."""

import http.client
import io
import json
import os
import socket
import sys
import threading
import time
import zipfile
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

import uvicorn
from data import wiki_pipeline
from support import EXAMPLE, ROOT, claim, free_port, scripted_server, serving

from kgeval import JudgeSettings
from kgeval.server.app import create_app
from kgeval.server.contest.contest import Contest

CONTESTED = ROOT / "fixtures" / "contested"
API = "/api/v1/predabench"
KEY = "a-key-for-the-tests"
FORMAT_1 = ROOT / "tests" / "data" / "format-1"
HARBOUR = FORMAT_1 / "server" / "suite"
HARBOUR_WIKI = FORMAT_1 / "run" / "given" / "wiki-suite"
HARBOUR_ITEMS = FORMAT_1 / "run" / "given" / "items.jsonl"
HARBOUR_CLAIMS = {
    "ferry": [
        claim(("ex:skarv", "builtIn", 1974), "Skarv was built in 1974"),
        claim("ex:ilse-marten owns ex:skarv", "Ilse Marten owns Skarv"),
    ],
    "light": [claim("ex:holm-light locatedIn ex:vesk", "Holm Light is located in Vesk")],
}


class Reply(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        assert self.headers["Content-Type"] == "application/json"
        return json.loads(self.body)


class Server:
    def __init__(self, port, process):
        self.port, self.process = port, process
        self.url = f"http://127.0.0.1:{port}"
        self.replies = []

    def request(self, method, path, body=None, token=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=100)
        try:
            headers |= {"Authorization": f"Bearer {token}"} if token else {}
            connection.request(method, path, json.dumps(body) if isinstance(body, dict | list) else body, headers)
            response = connection.getresponse()
            reply = Reply(response.status, response.headers, response.read())
        finally:
            connection.close()
        self.replies.append((method, path, reply))
        return reply

    def start(self, name="runner", tier="full"):
        reply = self.request("POST", f"{API}/runs", {"runner_name": name, "tier": tier}, KEY)
        assert reply.status == 200, reply.body
        return Run(self, reply.json["run_id"], reply.json["run_token"])

    def start_hosted(self, model, tier="full"):
        reply = self.request("POST", f"{API}/hosted-runs", {"model": model, "tier": tier}, KEY)
        assert reply.status == 200, reply.body
        return reply.json["run_id"]

    def status(self, run_id):
        return self.request("GET", f"{API}/runs/{run_id}").json

    def ended(self, run_id, seconds=100):
        eventually(lambda: self.status(run_id)["state"] in ("finished", "stopped"), seconds)
        return self.status(run_id)

    def rankings(self):
        return self.request("GET", f"{API}/standings").json["rankings"]


class Run(NamedTuple):
    server: Server
    id: str
    token: str

    def next(self):
        return self.server.request("GET", f"{API}/runs/{self.id}/next", token=self.token).json

    def submit(self, slug, claims, **figures):
        body = {"slug": slug, "claims": claims, **figures}
        return self.server.request("POST", f"{API}/runs/{self.id}/submit", body, self.token)

    def finish(self):
        return self.server.request("POST", f"{API}/runs/{self.id}/finish", token=self.token)

    def answer(self, claims_for, most=1000):
        for _ in range(most):
            if (document := self.next())["done"]:
                break
            assert self.submit(document["slug"], claims_for(document["slug"])).status == 200
        return self


@contextmanager
def contest_server(suite, data_dir, *options, **variables):
    port = free_port()
    environment = [f"{name}={value}" for name, value in {"KGEVAL_API_KEY": KEY, **variables}.items()]
    command = [sys.executable, "-m", "kgeval", "serve", suite, "--port", port, "--data-dir", data_dir, *options]
    with serving(["env", f"PYTHONPATH={ROOT}", *environment, *command], port) as process:
        yield Server(port, process)


def searchable(reply):
    if reply.headers["Content-Type"] != "application/zip":
        return f"{reply.headers}{reply.body.decode()}".lower()
    archive = zipfile.ZipFile(io.BytesIO(reply.body))
    return " ".join(name + archive.read(name).decode() for name in archive.namelist()).lower()


def eventually(holds, seconds=30):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.05)


def example_claims(slug):
    return json.loads((EXAMPLE / "claims" / f"{slug}.json").read_text(encoding="utf-8"))


def reference_claims(slug):
    return json.loads((CONTESTED / "reference" / f"{slug}.json").read_text(encoding="utf-8"))


def example_slug(request):
    """Which of the example suite's documents a request to a model is about."""
    return "tove" if "Tove" in request["messages"][-1]["content"] else "kiln"


def completion(text, usage=None, finish_reason="stop"):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return 200, {}, {"choices": [choice], **({"usage": usage} if usage else {})}


def example_completion(request):
    text = (EXAMPLE / "claims" / f"{example_slug(request)}.json").read_text(encoding="utf-8")
    return completion(text, {"prompt_tokens": 700, "completion_tokens": 300})


@contextmanager
def scripted_model(answer=example_completion):
    """Gives its base URL and the requests that it got."""
    requests = []

    def handle(handler, body):
        requests.append({**json.loads(body), "authorization": handler.headers["Authorization"]})
        return answer(requests[-1])

    with scripted_server(handle) as url:
        yield f"{url}/v1", requests


def harbour_completion(request):
    """A model that is right about the documents and questions in data/format-1."""
    asked = request["messages"][-1]["content"]
    if asked.endswith("?"):
        return completion("Ilse Marten" if "Skarv" in asked else "Vesk")
    claims = HARBOUR_CLAIMS["ferry" if "Skarv" in asked else "light"]
    return completion(json.dumps(claims), {"prompt_tokens": 40, "completion_tokens": 30})


class Pipeline:
    """The small wiki pipeline as an object that notes its calls. `faults` maps a call's subject to what it does."""

    def __init__(self, faults=None):
        self.calls, self._faults = [], faults or {}

    def ingest(self, document, wiki):
        wiki_pipeline.ingest(document, wiki)
        self._note(document.stem)

    def ask(self, question, wiki):
        return self._note(question) or wiki_pipeline.ask(question, wiki)

    def _note(self, subject):
        self.calls.append(subject)
        return self._faults.get(subject, lambda: None)()


@contextmanager
def server_in_thread(suite, data_dir, max_claims=500, **options):
    """Quicker to start than the command, and open to a test that plants a fault. Gives the contest too."""
    with patch.dict(os.environ, KGEVAL_API_KEY=KEY):
        contest = Contest(suite, data_dir, judge=JudgeSettings(), max_claims=max_claims, **options)
    server = uvicorn.Server(uvicorn.Config(create_app(contest, 100_000), log_config=None, lifespan="off"))
    with socket.create_server(("127.0.0.1", 0)) as listener, contest.running():
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield Server(listener.getsockname()[1], None), contest
        finally:
            server.should_exit = True
            thread.join()
