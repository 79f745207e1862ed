import json
import shutil

import pytest
from support import ROOT, claim, judge_saying

import kgeval

TEXT = (
    "Ana Ruiz founded Kiln in 2019. Kiln employs 42 people. Kiln is based in Bergen. "
    "Ana Ruiz was born on 2 March 1981. Kiln does not sell glaze."
)
STAFF = claim(("ex:kiln", "employs", "42 people"), "Kiln employs 42 people")
FOUNDED = claim("ex:ana-ruiz founded ex:kiln", "Ana Ruiz founded Kiln")
BASED = claim("ex:kiln basedIn ex:bergen", "Kiln is based in Bergen")
BORN = claim(("ex:ana-ruiz", "bornOn", "1981-03-02"))
PLANTED = ROOT / "tests" / "data" / "planted"


def diff(before, after, **options):
    return kgeval.diff({"d": before}, {"d": after}, **options)


def kinds(found):
    return {kind: count for kind, count in found.counts.items() if count}


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (STAFF, {**STAFF, "a": "42 people", "c": 0.5}, {"same": 1}),
        (BASED, claim("ex:Kiln based_in ex:Bergen"), {"reworded": 1}),
        (FOUNDED, claim("ex:kiln foundedBy ex:ana-ruiz"), {"reworded": 1}),
        (STAFF, {**STAFF, "o": "forty-two people"}, {"reworded": 1}),
        (claim("ex:kiln sells ex:glaze", **{"not": True}), claim("ex:kiln doesNotSell ex:glaze"), {"reworded": 1}),
        (claim("ex:kiln doesNotSell ex:glaze"), claim("ex:kiln sells ex:glaze", **{"not": True}), {"reworded": 1}),
        (STAFF, {**STAFF, "o": "24 people"}, {"changed": 1}),
        (claim(("ex:kiln", "lowestAt", "-5 °C")), claim(("ex:kiln", "lowestAt", "5 °C")), {"changed": 1}),
        (claim(("ex:kiln", "uses", "C++")), claim(("ex:kiln", "uses", "C")), {"changed": 1}),
        (BASED, claim("ex:kiln basedIn ex:oslo"), {"changed": 1}),
        (BASED, {**BASED, "not": True}, {"changed": 1}),
        (BASED, {**BASED, "h": True}, {"changed": 1}),
        (BASED, {**BASED, "from": "2020"}, {"changed": 1}),
        (FOUNDED, claim("ex:kiln founded ex:ana-ruiz"), {"changed": 1}),
        (claim("ex:ad-2025 supersedes ex:ad-2021"), claim("ex:ad-2021 supersedes ex:ad-2025"), {"changed": 1}),
        (BORN, {**BORN, "o": "1981"}, {"changed": 1}),
        ({**FOUNDED, "q": {"in": "2019"}}, {**FOUNDED, "q": {"in": "2018"}}, {"changed": 1}),
        ({"text": "Kiln employs 42 people."}, {"text": "Kiln employs 24 people."}, {"changed": 1}),
        (claim("ex:ana bornIn ex:bergen"), claim("ex:ana diedIn ex:bergen"), {"added": 1, "removed": 1}),
        (
            claim(("ex:line-3", "carries", "9 tonnes")),
            claim(("ex:line-4", "carries", "7 tonnes")),
            {"added": 1, "removed": 1},
        ),
        (STAFF, BASED, {"added": 1, "removed": 1}),
    ],
)
def test_each_kind_of_change(before, after, expected):
    assert kinds(diff([before], [after])) == expected


def test_a_repeat_is_not_added_and_another_member_of_a_list_is():
    members = [claim(f"ex:club hasMember ex:{name}") for name in ("ana", "bo", "cy")]
    assert kinds(diff(members[:1], members[:1] * 2)) == {"same": 2}
    assert kinds(diff(members[:2], members[::2])) == {"same": 1, "added": 1, "removed": 1}


def suppliers(predicate="supplies", customer="ex:kiln"):
    return [claim(f"ex:{name} {predicate} {customer}") for name in ("alder", "birch", "cedar", "elm")]


@pytest.mark.parametrize(
    ("after", "kind", "names"),
    [
        (suppliers("isVendorOf"), "reworded", ("supplies", "isVendorOf")),
        (suppliers(customer="ex:kiln-ltd"), "reworded", ("ex:kiln", "ex:kiln-ltd")),
        (suppliers(customer="ex:forge"), "changed", ("ex:kiln", "ex:forge")),
        (suppliers("doesNotSupply"), "changed", ("supplies", "doesNotSupply")),
    ],
)
def test_a_rename_is_told_once(after, kind, names):
    found = diff(suppliers(), after)
    assert [(each.kind, each.before, each.after, each.count) for each in found.renames] == [(kind, *names, 4)]
    assert (kinds(found), found.changes) == ({kind: 4}, ())


def test_what_the_changes_do_to_the_truth():
    wrong_year = claim(("ex:kiln", "foundedIn", "2016"), "Ana Ruiz founded Kiln in 2019")
    found = diff([STAFF, FOUNDED, BASED, wrong_year], [{**STAFF, "o": "24 people"}, BASED], docs={"d": TEXT})
    assert (found.support.true_lost, found.support.false_added, found.support.false_gone) == (2, 1, 1)
    first = found.to_dict()["changes"][0]
    assert (first["kind"], first["before"]["support"], first["after"]["support"]) == (
        "changed",
        "supported",
        "contradicted",
    )
    assert first["after"]["evidence"]["text"] == "Kiln employs 42 people."
    assert found.support.low < found.support.change == -0.25 < found.support.high


def test_gates():
    lie = {**STAFF, "o": "24 people"}
    gates = ("removed", "changed", "flagged")

    def codes(found):
        return [found.exit_code([gate]) for gate in gates]

    assert codes(diff([STAFF, BASED], [STAFF], docs={"d": TEXT})) == [1, 0, 0]
    assert codes(diff([STAFF], [lie], docs={"d": TEXT})) == [0, 1, 1]
    assert codes(diff([lie], [lie, BASED], docs={"d": TEXT})) == [0, 0, 0]
    assert codes(diff([STAFF], [lie])) == [0, 1, 3]
    assert diff([STAFF], [lie]).exit_code() == 0


def test_documents_that_one_side_lacks_or_failed_on(tmp_path):
    def run(name, *rows):
        (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        return tmp_path / name

    before = run("a.jsonl", {"slug": "kiln", "claims": [STAFF]}, {"slug": "gone", "claims": [BASED]})
    after = run("b.jsonl", {"slug": "kiln", "call_failed": "timed out"}, {"slug": "new", "claims": [FOUNDED]})
    found = kgeval.diff(before, after)
    assert (found.documents.only_before, found.documents.only_after) == (("gone",), ("new",))
    assert "timed out" in found.documents.unanswered["kiln"]
    assert kinds(found) == {"added": 1, "removed": 1}
    assert found.exit_code(["changed"]) == 3


def test_two_files_are_of_one_document_whatever_their_names(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.json").write_text(json.dumps([STAFF, BASED]))
    (tmp_path / "new.json").write_text(json.dumps([{**STAFF, "o": "<b>24</b> @all | people"}, BASED]))
    (tmp_path / "kiln.txt").write_text(TEXT)
    for options in ((), ("--doc", "kiln.txt")):
        done = cli("diff", "old.json", "new.json", *options, "--format", "markdown", "--fail-on", "changed")
        assert done.exit_code == 1
        assert "1 same, 0 reworded, 1 changed, 0 added, 0 removed" in done.stdout
        assert "<b>" not in done.stdout and "@all" not in done.stdout


def test_a_judge_pairs_what_the_rules_leave_open(endpoint):
    before, after = [claim("ex:ana-ruiz founded ex:kiln")], [claim("ex:ana-ruiz gotOffTheGround ex:kiln")]
    alone = diff(before, after, docs={"d": TEXT})
    assert kinds(alone) == {"added": 1, "removed": 1}
    assert alone.support.true_lost == 0 and any(each.near_miss for each in alone.changes)
    endpoint(judge_saying("yes", "supported"))
    assert kinds(diff(before, after, docs={"d": TEXT}, judge="scripted")) == {"reworded": 1}


def test_wikis(tmp_path):
    def wiki(name, **pages):
        (tmp_path / name).mkdir()
        for page, text in pages.items():
            (tmp_path / name / f"{page}.md").write_text(text)
        return tmp_path / name

    moved = "Ana Ruiz founded the pottery Kiln in 2019.\n"
    settings = "## Retries\n\n- Default: {}\n\n## Workers\n\n- Default: {}\n"
    before = wiki(
        "a", kiln=f"---\nowner: Ana\n---\n# Kiln\n\n{moved}\nKiln employs 42 people.\n\n" + settings.format(3, 8)
    )
    after = wiki(
        "b",
        kiln="---\nowner: Bo\n---\n# Kiln\n\nKiln employs 24 people.\n\n" + settings.format(8, 3),
        ana=f"# Ana\n\n{moved}",
    )
    found = kgeval.diff(before, after)
    assert kinds(found) == {"reworded": 1, "changed": 4}
    assert found.documents.only_after == ("ana",)


@pytest.mark.parametrize("name", ["claims", "docs"])
def test_the_output_replaces_neither_run(cli, tmp_path, name):
    shutil.copytree(PLANTED / "true", tmp_path / "claims")
    shutil.copytree(PLANTED / "corpus", tmp_path / "docs")
    target = min((tmp_path / name).iterdir())
    kept = target.read_bytes()
    assert cli("diff", PLANTED / "true", "claims", "--docs", "docs", "-o", target).exit_code == 2
    assert target.read_bytes() == kept


def test_planted_claims():
    assert kinds(kgeval.diff(PLANTED / "true", PLANTED / "true")) == {"same": 96}
    found = kgeval.diff(PLANTED / "true", PLANTED / "false", docs=PLANTED / "corpus")
    assert found.counts["same"] + found.counts["reworded"] <= 3
    assert found.counts["changed"] >= 60
