import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest
from benchmarks import agreement
from support import EXAMPLE, ROOT, claim, shared_data

import kgeval

CHECK = ("check", EXAMPLE / "claims", "--gold", EXAMPLE)


def test_the_table_leads_with_the_score_then_what_to_fix(cli):
    lines = cli(*CHECK).stdout.splitlines()
    assert re.fullmatch(r"Score \d+\.\d / 100", lines[0])
    assert "kiln.json:8" in lines[lines.index("What to fix, costliest first") + 1]


def test_json_is_the_librarys_report_and_sums_its_checks(cli):
    printed = cli(*CHECK, "--format", "json").stdout
    assert printed == kgeval.check(EXAMPLE / "claims", EXAMPLE).to_json()
    assert str(ROOT) not in printed
    report = json.loads(printed)
    for name, total in report["dimensions"].items():
        checks = [check for check in report["checks"] if check["dimension"] == name]
        assert total["earned"] == pytest.approx(sum(check["earned"] for check in checks))
        assert total["possible"] == pytest.approx(sum(check["possible"] for check in checks))
    earned, possible = (sum(each["weight"] * each[key] for each in report["checks"]) for key in ("earned", "possible"))
    assert report["score"] == pytest.approx(100 * earned / possible, abs=0.01)


def test_the_same_input_gives_the_same_bytes(tmp_path):
    outputs = set()
    for seed in "12":
        command = [sys.executable, "-m", "kgeval", *CHECK, "--format", "json", "--export", tmp_path, "--now", "2026"]
        printed = subprocess.run(command, env={"PYTHONHASHSEED": seed}, capture_output=True).stdout
        outputs.add((printed, (tmp_path / "dataset.nq").read_bytes(), (tmp_path / "checks.jsonl").read_bytes()))
    assert len(outputs) == 1


def test_exit_codes(cli, write):
    assert cli(*CHECK).exit_code == 1
    assert cli(*CHECK, "--fail-under", 50).exit_code == 0
    assert cli(*CHECK, "--fail-under", 99).exit_code == 1
    assert cli("check", "no-such-file.json").exit_code == 2
    good = write("d.json", [claim("ex:ana owns ex:kiln", "Ana owns Kiln")])
    assert cli("check", good, "--doc", write("any name.txt", "Ana owns Kiln.")).exit_code == 0


def test_claims_cannot_drive_the_terminal(cli, write):
    printed = cli("check", write("d.json", [claim("ex:\x1b[2J[bold]x owns ex:kiln")])).stdout
    assert "\x1b" not in printed
    assert "[bold]x" in printed


def test_help_imports_no_rdf_library():
    printed = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "kgeval", "--help"], capture_output=True, text=True
    )
    assert "Example" in printed.stdout
    assert not re.search("rdflib|pyoxigraph|pyshacl", printed.stderr)


def test_the_readmes_commands_run_and_print_what_it_shows(cli, write, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    readme = (ROOT / "README.md").read_text()
    commands = "".join(re.findall(r"```sh\n(.*?)```", readme, re.DOTALL)).replace("--judge local", "")
    for name, folder in {"claims": "claims", "old": "claims", "documents": "docs"}.items():
        (tmp_path / name).symlink_to(ROOT / "fixtures" / "incident" / folder)
    write("data/pump.ttl", "<urn:pump> a <urn:Pump> .")
    write("shapes.ttl", "<urn:shape> <http://www.w3.org/ns/shacl#targetClass> <urn:Pump> .")
    outcomes = [
        cli(*shlex.split(line, comments=True)) for line in re.findall(r"^kgeval ([a-z].*)", commands, re.MULTILINE)
    ]
    exec(re.search(r"```python\n(.*?)```", readme, re.DOTALL)[1], {})
    assert all(outcome.exit_code in (0, 1) for outcome in outcomes)
    assert (tmp_path / "report.html").exists()
    shown = re.search(r"```text\n(.*?)```", readme, re.DOTALL)[1]
    assert [line for line in shown.splitlines() if line.strip(" …") not in outcomes[1].stdout] == []


def test_agreement_with_the_labels_of_real_claims():
    suite = shared_data("minted-predicates")
    figures = agreement.agreement(agreement.read_labels(suite), agreement.verdicts(suite / "claims", suite))
    assert figures["precision"] >= 0.96
    assert figures["recall"] >= 0.75


def test_no_gate_is_passed_by_not_being_a_number(cli):
    assert cli(*CHECK, "--fail-under", "nan").exit_code == 2


@pytest.mark.parametrize("option", [["--ids", "ids.txt"], ["--answers", "answers.json"]])
def test_an_option_for_another_kind_of_input_is_refused(cli, option):
    assert f"{option[0]} does not apply to claims" in cli(*CHECK, *option).stderr


def test_a_document_that_would_not_be_used_is_refused(cli, write):
    assert "is none of the gold's documents" in cli(*CHECK, "--doc", write("notes.txt", "Ana owns Kiln.")).stderr


def test_output_never_replaces_input(cli, write):
    claims, report = write("claims/d.json", [claim("ex:ana owns ex:kiln")]), write("claims/report.txt", "Score 0")
    before = claims.read_text()
    for given in (claims, claims.parent):
        assert "is an input of this command" in cli("check", given, "-o", claims).stderr
    cli("check", claims.parent, "-o", report)
    assert (claims.read_text(), "1 claim" in report.read_text()) == (before, True)


def test_output_never_replaces_the_suite_or_the_store(cli, tmp_path):
    suite, store = shutil.copytree(EXAMPLE, tmp_path / "suite"), tmp_path / "store"
    check = ("check", suite / "claims", "--gold", suite, "--store", store, "-o")
    assert [cli(*check, suite / "report.txt").stderr for _ in range(2)] == ["", ""]
    for kept in (suite / "gold.yaml", suite / "corpus" / "tove.txt"):
        assert "is an input of this command" in cli(*check, kept).stderr
    assert "is an input of this command" in cli("export", "--store", store, "-o", store / "kgeval-store.json").stderr


def test_the_wrong_kind_of_input_is_named(cli, write, tmp_path):
    cli(*CHECK, "--format", "json", "-o", tmp_path / "report.json")
    write("claims/d.json", [claim("ex:ana owns ex:kiln")])
    write("claims/more/e.json", [claim("ex:bo owns ex:loom")])
    for given, said in (
        (tmp_path / "report.json", "is a report of kgeval's"),
        ("", "the path is empty"),
        (write("twice.json", '[{"s": "ex:a", "p": "b", "o": 1, "o": 2}]'), "Give its key 'o' once"),
        (tmp_path / "claims", "the files in its folders are not read (more)"),
    ):
        assert said in cli("check", given).stderr


def test_markdown_is_a_page_unless_it_holds_claims(write):
    page = kgeval.check(write("page.md", "# Kiln\n- [ ] a.b: [[Ana]]"))
    reply = kgeval.check(write("reply.md", f"# Claims\n```json\n{json.dumps([claim('ex:a owns ex:b')])}\n```"))
    loose = kgeval.check(write("loose.md", "# Claims\n[{s: 'ex:a', p: 'owns', o: 'ex:b'}]"))
    assert [(each.counts.pages, each.counts.claims) for each in (page, reply, loose)] == [(1, 1), (0, 1), (0, 1)]


def test_a_name_cannot_write_a_command_into_the_log(cli, write):
    claims = write("d.json", [claim("ex:a owns ex:b", doc="x\n::error::fake")])
    said = cli("check", claims, "--gold", EXAMPLE).stderr
    assert ("::error::fake" in said, "\n::error" in said) == (True, False)
