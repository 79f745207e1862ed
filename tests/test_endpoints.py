"""What real SPARQL endpoints do: redirect, ask for a password, and cut results short."""

import base64

import pytest
from support import oxigraph_server, scripted_server

import kgeval

YES = {"head": {}, "boolean": True}


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_a_query_is_posted_again_to_where_the_endpoint_moved(write, tmp_path, status):
    with (
        oxigraph_server(write("d.nt", "<urn:a> <urn:b> <urn:c> ."), tmp_path / "db") as real,
        scripted_server(lambda *_: (status, {"Location": real}, b"")) as old,
    ):
        assert kgeval.query("ASK { <urn:a> ?p ?o }", endpoint=old).boolean


def test_a_password_goes_to_its_own_server_alone():
    seen = []

    def answer(reply):
        return lambda handler, _: seen.append(handler.headers["Authorization"]) or reply

    with (
        scripted_server(answer((200, {}, YES))) as other,
        scripted_server(answer((307, {"Location": other}, b""))) as own,
    ):
        assert kgeval.query("ASK {}", endpoint=own.replace("//", "//ana:s%40cret@")).boolean
    assert seen == ["Basic " + base64.b64encode(b"ana:s@cret").decode(), None]


@pytest.mark.parametrize("reply", [(401, {}, b"no"), (200, {}, b"not JSON"), (307, {"Location": "/"}, b"")])
def test_a_password_is_never_printed(cli, reply):
    with scripted_server(lambda *_: reply) as url:
        for query in ("ASK {}", "DESCRIBE <urn:a>"):
            done = cli("query", query, "--endpoint", url.replace("//", "//ana:hunter2@"))
            assert done.exit_code == 2 and "hunter2" not in done.stderr


@pytest.mark.parametrize(
    ("status", "headers"), [(206, {}), (200, {"X-SQL-State": "S1TAT"}), (200, {"X-SPARQL-MaxRows": 10000})]
)
def test_a_partial_result_is_no_answer(cli, status, headers):
    with scripted_server(lambda *_: (status, headers, YES)) as url:
        done = cli("query", "ASK {}", "--endpoint", url)
    assert done.exit_code == 2 and "partial result" in done.stderr


def test_a_contact_goes_in_the_user_agent(cli):
    seen = []
    with scripted_server(lambda handler, _: seen.append(handler.headers["User-Agent"]) or (200, {}, YES)) as url:
        assert cli("query", "ASK {}", "--endpoint", url, "--contact", "ana@example.org").exit_code == 0
    assert seen == [f"kgeval/{kgeval.__version__} (ana@example.org) bot"]


def test_wikimedias_hosts_need_a_contact():
    # A session sends nothing until it is given a query.
    with pytest.raises(kgeval.KgevalError, match="--contact"):
        kgeval.QuerySession(endpoint="https://query.wikidata.org/sparql")


def test_schema_is_the_one_that_wikidata_uses(write, tmp_path):
    with (
        oxigraph_server(write("d.nt", "<urn:a> <http://schema.org/about> <urn:c> ."), tmp_path / "db") as real,
        scripted_server(lambda *_: (307, {"Location": real}, b"")) as mirror,
    ):
        asked = [
            kgeval.query("ASK { ?s schema:about ?o }", endpoint=f"{mirror}/{name}") for name in ("wikidata", "own")
        ]
    assert [each.boolean for each in asked] == [True, False]
