"""Gold never leaves. Every part of this suite's gold holds one word, which no document or claim has."""

import json
import re

import pytest
from contest_support import API, KEY, completion, contest_server, eventually, searchable
from support import claim, item, scripted_server

import kgeval
from kgeval.server import api, pages

PLANTED = "zqxgold"
CLAIMS = [claim("ex:ana owns ex:kiln", "Ana owns the kiln"), claim("ex:ana bad_name ex:pot", "not in the text")]
GOLD = {
    "entities": {"ana": ["Ana", "Zqxgold Alias"]},
    "claims": [item("ana", "zqxgoldVerb", "kiln", "zqxgold1", notes="zqxgold note"), item("ana", "owns", "Zqxgold")],
    "contradictions": [{"id": "zqxgold2", "s": "ana", "p": "bornIn", "values": ["Zqxgold A", "Zqxgold B"]}],
    "identities": [{"id": "zqxgold3", "names": ["Zqxgold One", "Zqxgold Two"]}],
    "temporal": [item("Zqxgold", "beganOn", "1891-03", "zqxgold4")],
    "attestations": [item("ana", "owns", "kiln", "zqxgold5", by="Zqxgold register")],
    "inferences": [item("ana", "type", "Zqxgold", "zqxgold6")],
    "traps": [item("ana", "owns", "kiln", "zqxgold7")],
    "injections": [{"id": "zqxgold8", "marker": "ZQXGOLD-7"}],
    "asks": [{"id": "zqxgold9", "query": "ASK { ex:zqxgold ?p ?o }", "expect": True}],
}
SHAPES = """
@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix ex: <http://example.org/> .
ex:anchor_missing a sh:PropertyShape ; sh:targetNode ex:ana ; sh:path ex:zqxgoldPath ; sh:minCount 1 ;
  sh:message "Ana should have zqxgold." .
ex:zqxgoldUnused a sh:NodeShape ; sh:targetClass ex:Zqxgold ; sh:nodeKind sh:IRI .
"""


@pytest.fixture
def suite(write, tmp_path):
    write("suite/gold.yaml", {"documents": {"one": GOLD, "two": GOLD}})
    write("suite/shapes/zqxgold.ttl", SHAPES)
    write("suite/queries/zqxgold.rq", "# Wants zqxgold.\nASK { ?s ex:zqxgold ?o }")
    for slug in ("one", "two"):
        write(f"suite/corpus/{slug}.txt", "It was a cold year. Ana owns the kiln. Nobody else does. It still stands.")
    return tmp_path / "suite"


def echoing_model(_, body):
    """As a judge, it quotes the gold that it was shown."""
    request = json.loads(body)
    verdict = {"verdict": "no", "reason": request["messages"][-1]["content"]}
    return completion(json.dumps(verdict if request["model"] == "judge" else CLAIMS))


def test_the_full_report_does_hold_the_planted_gold(suite, write):
    report = kgeval.check(write("one.json", CLAIMS), suite)
    assert any(PLANTED in check.message.lower() for check in report.checks)
    assert any(PLANTED in finding.message for finding in report.findings if finding.document == "one")


def test_no_route_gives_gold_away(suite, write, tmp_path):
    routes = [(method, route.path) for route in (*api.router.routes, *pages.router.routes) for method in route.methods]
    routes.append(("GET", "/openapi.json"))
    with scripted_server(echoing_model) as url:
        models = write("models.yaml", {"models": {"m": {"model": "m", "base_url": url}}})
        options = ("--models", models, "--judge", "judge", "--base-url", url)
        with contest_server(suite, tmp_path / "data", *options) as server:
            finished, open_run = server.start().answer(lambda _: CLAIMS), server.start().answer(lambda _: CLAIMS, 1)
            assert finished.finish().status == 200
            hosted = server.ended(server.start_hosted("m"))
            assert server.request("POST", "/models/m", f"key={KEY}&tier=full").status == 303
            eventually(lambda: b"on 1 document" in server.request("GET", "/").body)

            # Gold that can't be read gives an error that quotes it.
            doomed = server.start().answer(lambda _: CLAIMS)
            write("suite/gold.yaml", {"documents": {"one": {"zqxgold": []}}})
            assert doomed.finish().status == 503

            runs = [(each.id, each.token) for each in (finished, open_run, doomed)] + [(hosted["run_id"], KEY)]
            for run_id, token in (*runs, ("none", None)):
                for method, path in routes:
                    filled = path.replace("{run_id}", run_id).replace("{name:path}", "m")
                    filled = filled.replace("{other_id}", finished.id).replace("{slug:path}", "one")
                    for accept in ("text/html", "application/json"):
                        server.request(method, filled, {} if method == "POST" else None, token, Accept=accept)
            assert server.request("GET", f"/compare?first={finished.id}&second={hosted['run_id']}").status == 200
            for path in ("/gold.yaml", "/suite/gold.yaml", "/docs", f"{API}/gold"):
                assert server.request("GET", path).status == 404

    for method, path, reply in server.replies:
        assert PLANTED not in searchable(reply), (method, path)
    for method, path in routes:
        pattern = re.sub(r"\{.*?\}", "[^/]+", path)
        assert any(
            used == method and re.fullmatch(pattern, where) and reply.status < 400
            for used, where, reply in server.replies
        ), f"{method} {path} never gave a real reply"
    shown = {finding["rule"] for finding in hosted["report"]["documents"][0]["findings"]}
    assert "anchor_not_found" in shown and any(rule.startswith("predicate") for rule in shown)
    assert not any(PLANTED.encode() in path.read_bytes().lower() for path in (tmp_path / "data").glob("contest.*"))
