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
