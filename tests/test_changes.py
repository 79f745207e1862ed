import json
import re
import shlex
import shutil
import subprocess
import sys

import jsonschema
import pytest
import yaml
from benchmarks.interval import share_called
from support import EXAMPLE, ROOT, claim, item, rules

import kgeval

GUIDE = (ROOT / "docs" / "changes.md").read_text()
WIKI = ROOT / "fixtures" / "wiki"
OWNS, SINGS = claim("ex:ana owns ex:kiln", "Ana owns Kiln"), claim("ex:bo sings ex:song", "Bo sings Song")
TEXT = "Ana owns Kiln. Bo sings Song."
GOLD = {"claims": [item("Ana", "owns", "Kiln"), item("Bo", "sings", "Song", "G2")]}


def test_the_guide(cli, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLE / "corpus", tmp_path / "suite" / "corpus")
    for name in ("old", "new"):
        shutil.copytree(EXAMPLE / "claims", tmp_path / name)
    for name, kept in (("old", slice(None)), ("new", slice(1, None))):
        path = tmp_path / name / "tove.json"
        path.write_text(json.dumps([each for each in json.loads(path.read_text()) if each["o"] != 1871][kept]))
    monkeypatch.chdir(tmp_path)
    shutil.copytree(EXAMPLE / "corpus", tmp_path / "corpus")
    lines = [line.replace("--judge local", "") for line in re.findall(r"^kgeval (.*)", GUIDE, re.MULTILINE)]
    lines = [line.replace("review ", "review --sheet ") for line in lines]
    diff, no_new_lie, review, accuracy, draft, lint, _, gate, compare, explain = (
        cli(*shlex.split(line, comments=True)) for line in lines
    )
    assert "1 removed" in diff.stdout
    assert (no_new_lie.exit_code, review.exit_code) == (0, 0)
    assert "Accuracy? Not measured" in accuracy.stdout
    assert (draft.exit_code, lint.exit_code, gate.exit_code) == (0, 1, 1)
    assert lint.stdout.count("never gives") == lint.stdout.count("never gives 1891-03-01") == 1
    printed = cli("check", "new", "--gold", "suite", "--baseline", "baseline.json").stdout
    assert "unreviewed" in printed.splitlines()[0]
    assert "1 new failures" in printed
    assert 'source: "was the daughter of Henrik Brandt"' in compare.stdout
    assert "tove G1 (claim_recovered): fail" in explain.stdout

    (tmp_path / "test_gold.py").write_text(re.search(r"```python\n(.*?)```", GUIDE, re.DOTALL)[1])
    printed = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-k", "tove"], capture_output=True, text=True
    ).stdout
    assert "FAILED test_gold.py::test_gold[tove/G1/claim_recovered]" in printed
    assert "Nearest claims" in printed

    (tmp_path / "pyproject.toml").write_text(re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1])
    monkeypatch.chdir(tmp_path / "old")
    assert [cli("check", ".", *more).exit_code for more in ([], ["--fail-under", 100])] == [0, 1]


def test_a_misspelt_project_option(cli, write, tmp_path, monkeypatch):
    write("pyproject.toml", "[tool.kgeval]\nfail-undr = 3")
    monkeypatch.chdir(tmp_path)
    assert "Did you mean 'fail-under'" in cli("check", "x").stderr


def test_the_interval_is_honest():
    assert 0.02 <= share_called({"better", "worse"}, 10, 0, 300) <= 0.08
    assert share_called({"worse"}, 50, 0.1, 40) >= 0.8


def test_lost_gained_and_critical(grade):
    before, after = grade([OWNS], GOLD, TEXT), grade([SINGS], GOLD, TEXT)
    comparison = json.loads(kgeval.compare(before, after).to_json())
    assert comparison["lost"] == [{"document": "d", "id": "G1", "type": "claim_recovered"}]
    assert ([each["id"] for each in comparison["gained"]], comparison["verdict"]) == (["G2"], "inconclusive")
    assert kgeval.compare(before, after).exit_code() == 0
    critical = {"claims": [{**GOLD["claims"][0], "critical": True}, GOLD["claims"][1]]}
    assert kgeval.compare(grade([OWNS], critical, TEXT), grade([SINGS], critical, TEXT)).exit_code() == 1


def test_signatures(cli, grade, write):
    first = write("first.json", grade([OWNS], GOLD, TEXT).to_json())
    outcome = cli("compare", first, write("b.json", grade([OWNS], GOLD, TEXT, {"weights": {"hygiene": 0}}).to_json()))
    assert (outcome.exit_code, "`weights`" in outcome.stderr) == (0, True)
    for name, report in (("corpus", grade([OWNS], GOLD, TEXT + " More.")), ("gold", grade([OWNS], {}, TEXT))):
        outcome = cli("compare", first, write("b.json", report.to_json()))
        assert (outcome.exit_code, f"different {name}" in outcome.stderr) == (2, True)
    assert "is not a report" in cli("compare", first, write("b.json", [OWNS])).stderr


def test_a_real_loss_is_worse_and_systems_make_a_table(cli, write, tmp_path):
    suite = ROOT / "fixtures" / "contested"
    for path in (suite / "reference").iterdir():
        write(f"half/{path.name}", json.loads(path.read_text())[::2])
    whole, half = (
        write(f"{each.name}.json", kgeval.check(each, suite, tier="quick").to_json())
        for each in (suite / "reference", tmp_path / "half")
    )
    worse, better = cli("compare", whole, half, "--format", "markdown"), cli("compare", half, whole)
    assert (worse.exit_code, worse.stdout[:17], better.exit_code, better.stdout[:7]) == (
        1,
        "## kgeval: Worse:",
        0,
        "Better:",
    )
    assert [line.split()[0] for line in cli("compare", half, whole, half).stdout.splitlines()[2:]] == [
        str(whole),
        str(half),
        str(half),
    ]


def test_wikis_compare_and_explain_alike():
    healthy, damaged = (kgeval.check(WIKI / name, WIKI, now="2026-06") for name in ("healthy", "damaged"))
    assert {"D1", "R3"} < {each.id for each in kgeval.compare(healthy, damaged).lost}
    explanation = kgeval.explain("F4", WIKI / "damaged", WIKI)[0]
    assert ("48 employees" in explanation.passage, len(explanation.asks)) == (True, 1)


def test_a_baseline_fails_only_what_is_new(grade):
    baseline = grade([OWNS, {**SINGS, "a": "made up"}], GOLD, TEXT)
    more_gold = {"claims": [*GOLD["claims"], item("Cy", "owns", "Loom", "G3")]}
    runs = [
        ([{**SINGS, "a": "made up"}, OWNS], GOLD),
        ([OWNS, SINGS], GOLD),
        ([{**SINGS, "a": "made up"}], GOLD),
        ([OWNS, {**SINGS, "a": "made up"}, claim("ex:cy owns ex:loom", "also made up")], GOLD),
        ([OWNS, SINGS], more_gold),
    ]
    assert [grade(claims, gold, TEXT, baseline=baseline).exit_code() for claims, gold in runs] == [0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("given", "aspect"),
    [
        (claim("ex:bo owns ex:kiln"), "name"),
        (claim("ex:ana admires ex:kiln"), "predicate"),
        (claim("ex:kiln owns ex:ana"), "direction"),
        (claim("ex:ana owns ex:loom"), "value"),
        ({**OWNS, "to": "2020"}, "time"),
        ({**OWNS, "a": "made up"}, "anchor"),
    ],
)
def test_explain_names_the_aspect_that_missed(grade, tmp_path, given, aspect):
    grade([given], {"claims": [item("Ana", "owns", "Kiln", at="2026")]}, TEXT)
    (explanation,) = kgeval.explain("G1", tmp_path / "d.json", tmp_path / "suite", support=False)
    assert [name for name, (good, _) in explanation.nearest[0].aspects.items() if not good] == [aspect]
    assert explanation.passage == "Ana owns Kiln."


@pytest.mark.parametrize(("id", "answer"), [("kiln/G1", "true"), ("kiln/G3", "false")])
def test_the_ask_can_be_pasted_into_the_shell(cli, id, answer):
    printed = cli("explain", id, EXAMPLE / "claims", "--gold", EXAMPLE).stdout
    pasted = printed[printed.index("# This should be") :]
    assert cli("shell", "--data", EXAMPLE / "claims", "--gold", EXAMPLE, input=pasted).stdout.strip() == answer


def test_a_draft_pools_rewordings_and_puts_disagreements_first(write):
    runs = [write("a/d.json", [OWNS, SINGS]).parent, write("b/d.json", [claim("ex:kiln ownedBy ex:ana")]).parent]
    gold = yaml.safe_load(kgeval.draft_gold(runs))
    assert [(each["p"], each["quote"], each.get("notes")) for each in gold["documents"]["d"]["claims"]] == [
        ("sings", "Bo sings Song", "Only in a."),
        ("owns", "Ana owns Kiln", None),
    ]


def test_a_wiki_passes_its_own_draft(write):
    report = kgeval.check(WIKI / "healthy", write("gold.yaml", kgeval.draft_gold([WIKI / "healthy"])), now="2026-06")
    assert (report.score, rules(report)) == (100, ["gold_unreviewed"])


@pytest.mark.parametrize(
    ("gold", "rule"),
    [
        ({"claims": [item("Ana", "owns", "Mill")]}, "gold_unsupported"),
        ({"claims": [item("Ana", "bornIn", 1868)]}, "gold_unsupported"),
        ({**GOLD, "traps": [item("Kiln", "ownedBy", "Ana", "F1")]}, "gold_contradictory"),
        ({"claims": [*GOLD["claims"], item("Ana", "possesses", "Kiln", "G3", **{"not": True})]}, "gold_contradictory"),
        ({"injections": [{"id": "J1", "marker": "BANANA-7"}]}, "gold_cannot_fail"),
        ({"asks": [{"id": "Q1", "query": "ASK { ?s ?p ?o }"}]}, "gold_cannot_fail"),
    ],
)
def test_lint(write, gold, rule):
    write("corpus/d.txt", TEXT)
    (finding,) = kgeval.lint_gold(write("gold.yaml", {"documents": {"d": gold}}))
    assert (finding.rule, finding.line > 3) == (rule, True)


def test_lint_of_a_wikis_gold(write, tmp_path):
    assert kgeval.lint_gold(WIKI) == kgeval.lint_gold(EXAMPLE) == []
    broken = write("gold.json", (WIKI / "gold.json").read_text().replace('"12000 euros"', '"15000 euros"'))
    found = {(each.rule, each.value) for each in kgeval.lint_gold(broken, docs=WIKI / "corpus")}
    assert found == {("gold_unsupported", "F2"), ("gold_contradictory", "D1")}


@pytest.mark.parametrize(
    ("kind", "path", "key"), [("claims", EXAMPLE / "gold.yaml", "marker"), ("wiki", WIKI / "gold.json", "rubric")]
)
def test_the_schema_takes_real_gold_and_refuses_a_typo(cli, kind, path, key):
    schema = json.loads(cli("gold", "schema", "--kind", kind).stdout)
    text = json.dumps(yaml.safe_load(path.read_text()), default=str)
    jsonschema.validate(json.loads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(json.loads(text.replace(f'"{key}"', '"typo"')), schema)
