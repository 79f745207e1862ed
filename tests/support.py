"""Small helpers that many tests share."""

import json
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import rdflib

from kgeval.api.check import evaluate
from kgeval.graph.iris import readable
from kgeval.model.evaluation import Keep

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "fixtures" / "example"
JUDGE_KEY = "sk-a-secret-for-tests"
# A cross product that no machine will finish.
ENDLESS = "ASK {{ {} FILTER (CONCAT({}) = 'never') }}".format(
    " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(9)), ", ".join(f"STR(?o{n})" for n in range(9))
)


def shared_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the public data set {name} is not beside this checkout")
    return path


def claim(triple, a=None, **fields):
    """`claim("ex:ana owns ex:kiln")`, or a tuple where the object is not a node."""
    s, p, o = triple.split(" ", 2) if isinstance(triple, str) else triple
    return {"s": s, "p": p, "o": o, **({"a": a} if a is not None else {}), "c": 1, **fields}


def hypothesis(triple, **fields):
    return claim(triple, **{"h": True, "c": 0.6, **fields})


def item(s, p, o, id="G1", **fields):
    return {"id": id, "s": s, "p": p, "o": o, **fields}


def result(report, id, type=None, document=None):
    (found,) = (
        check
        for check in report.checks
        if check.id == id and type in (None, check.type) and document in (None, check.document)
    )
    return found


def failed(report):
    return {check.id for check in report.checks if check.outcome == "fail"}


def rules(report):
    return sorted(finding.rule for finding in report.findings)


def table(answer):
    return [tuple("" if term is None else readable(term) for term in row) for row in answer.rows]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def serving(command, port, seconds=60):
    """Run a server on loopback for the length of a test."""
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        deadline = time.monotonic() + seconds
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None and time.monotonic() < deadline, f"{command[0]} did not start"
            time.sleep(0.05)
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def oxigraph_server(data, folder):
    program, port = Path(sys.executable).with_name("oxigraph"), free_port()
    subprocess.run([program, "load", "--location", folder, "--file", data], check=True, capture_output=True)
    with serving([program, "serve", "--location", folder, "--bind", f"127.0.0.1:{port}"], port):
        yield f"http://127.0.0.1:{port}/query"


@contextmanager
def scripted_server(answer):
    """For faults and services that are out of reach. `answer(handler, body)` gives (status, headers, body)."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            reply = answer(self, self.rfile.read(int(self.headers.get("Content-Length", 0))))
            status, headers, body = reply
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            with suppress(OSError):
                self.send_response(status)
                for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

        def do_GET(self):
            self.do_POST()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def assert_rdflib_agrees(report, folder):
    dataset = rdflib.Dataset().parse(folder / "dataset.nq", format="nquads")
    rows = [json.loads(line) for line in (folder / "checks.jsonl").read_text().splitlines()]
    checks = {(check.document, check.id, check.type): check for check in report.checks}
    asked = list(dict.fromkeys((row["document"], row["id"], row["type"]) for row in rows))
    assert asked
    for key in asked:
        answers = []
        for row in (row for row in rows if (row["document"], row["id"], row["type"]) == key):
            graph = dataset.graph(rdflib.URIRef(row["default_graph"])) if "default_graph" in row else dataset
            answers.append(graph.query(row["query"], initNs={"unused": "urn:unused:"}).askAnswer == row["expect"])
        assert all(answers) == (checks[key].outcome == "pass"), key


def completion(text, finish="stop"):
    """What a scripted model server answers."""
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish}
    return 200, {}, {"id": "1", "object": "chat.completion", "choices": [choice]}


def judge_saying(verdict, support):
    """A scripted judge with one verdict on every match, and one on the support of every claim."""

    def reply(request):
        asked = json.loads(request["messages"][-1]["content"])
        if "claims" not in asked:
            return completion(json.dumps({"verdict": verdict, "reason": "scripted"}))
        row = {"verdict": support, "quote": asked["passage"][:20], "reason": "scripted", "probability": 0.9}
        return completion(json.dumps({"verdicts": [{"id": each["id"], **row} for each in asked["claims"]]}))

    return reply


def verdicts(claims, text, **options):
    """Return the support of each claim about one text."""
    evaluation = evaluate({"d": claims}, docs={"d": text}, keep=Keep.CLAIMS, **options)
    return [each.support for each in evaluation.input.claims["d"]]


def heavy_part(name):
    path = ROOT / ".venv" / "parts" / name
    if not path.exists():
        pytest.skip(f"{name} is a heavy part, which .ci/run installs")
    return path
