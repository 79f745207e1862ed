import os
import sys
import time

import pexpect
import pytest
from support import ENDLESS, EXAMPLE, claim

import kgeval


@pytest.fixture
def shell(tmp_path):
    kgeval.load(EXAMPLE / "claims", tmp_path / "kg", at="2026-01")
    environment = {**os.environ, "XDG_STATE_HOME": str(tmp_path), "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    arguments = ["-m", "kgeval", "shell", "--store", "kg"]
    with pexpect.spawn(
        sys.executable, arguments, cwd=tmp_path, env=environment, encoding="utf-8", dimensions=(40, 200), timeout=20
    ) as child:
        child.expect("kgeval>")
        yield child
        child.sendline(":quit")
        child.expect(pexpect.EOF)
    assert child.exitstatus == 0


def enter(shell, keys, *expected):
    shell.send(keys + "\r")
    for pattern in expected:
        shell.expect(pattern)
    shell.expect("kgeval>")


def test_a_long_query_an_error_and_history(shell, tmp_path):
    enter(
        shell,
        "SELECT ?o WHERE {\r ?s ex:worksFor ?o\r}\rORDER BY ?o LIMIT 1;",
        "ex:harbour-analytics",
        r"1 row\b",
        r"\d ms",
    )
    enter(shell, "SELECT * {\r?s ?p ?o ?x };", "line 2, column 10")
    enter(shell, "ASK { ex:ana-ruiz ex:leads ?what }", "true")
    shell.send("\x1b[A")
    shell.expect("what")
    enter(shell, "", "true")
    assert "ORDER BY ?o LIMIT 1" in (tmp_path / "kgeval" / "history").read_text()


def test_keywords_are_highlighted(shell):
    shell.send("SELECT ")
    shell.expect(r"\x1b\[[\d;]+mSELECT")
    shell.send("\x03")
    shell.expect("kgeval>")


def test_completion(shell):
    for keys, completed, rest, found in [
        ("contradicti\t", "ons", "", "1871"),
        ("ASK { ?s ex:loomC\t", "ount", " ?o }", "true"),
    ]:
        shell.send(keys)
        shell.expect(completed)
        enter(shell, rest, found)


def test_times_and_saving(shell, tmp_path):
    enter(shell, ":valid-at 2026-04", "valid at: 2026-04")
    enter(shell, "SELECT ?o { ex:ravi-menon ex:worksFor ?o }", r"1 row\b")
    enter(shell, ":save employers Where Ravi works.", "Saved as")
    enter(shell, ":valid-at", "valid at: any time")
    enter(shell, "employers", "2 rows")
    enter(shell, ":known-at 2025", "known at: 2025")
    enter(shell, "claims-about subject=ex:oakline", "0 rows")
    assert (tmp_path / "queries" / "employers.rq").read_text().startswith("# Where Ravi works.\nSELECT")


def test_ctrl_c_stops_the_query_and_a_loader_gets_in(shell, tmp_path, write):
    shell.send(ENDLESS + "\r")
    shell.expect("never")
    time.sleep(2)
    shell.sendintr()
    shell.expect("Stopped.")
    shell.expect("kgeval>")
    enter(shell, "ASK { ex:new ?p ?o }", "false")
    kgeval.load(write("new.json", [claim("ex:new owns ex:kiln")]), tmp_path / "kg")
    enter(shell, "ASK { ex:new ?p ?o }", "true")


def test_piped_input(cli):
    typed = ":format csv\nSELECT ?o {\n ex:ana-ruiz ex:leads ?o\n}\n\nnonsense\nASK {}"
    outcome = cli("shell", "--data", EXAMPLE / "claims", input=typed)
    assert outcome.stdout.split() == ["o", "http://example.org/project-kiln", "true"]
    assert "'nonsense' is no saved query" in outcome.stderr
