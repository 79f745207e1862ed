import json
import shlex
import shutil
import sys

import pytest
import yaml
from support import ROOT, assert_rdflib_agrees, result, rules, shared_data, table

import kgeval
from kgeval.checks.wiki.health import RULES
from kgeval.language.mentions import asserts
from kgeval.model.gold.wiki import CHECK_TYPES
from kgeval.read.wiki.index import WikiIndex
from kgeval.read.wiki.pages import read_wiki

SUITE = ROOT / "fixtures" / "wiki"
FAULTS = yaml.safe_load((SUITE / "faults.yaml").read_text())
PIPELINE = ROOT / "tests" / "data" / "wiki_pipeline.py"


def check(wiki, **options):
    return kgeval.check(
        wiki, SUITE, **{"answers": SUITE / "answers.json", "reingested": wiki, "now": "2026-06", **options}
    )


def failures(report):
    return {f"{each.id} {each.type}" for each in report.checks if each.outcome == "fail"}


@pytest.fixture
def wiki(tmp_path):
    return shutil.copytree(SUITE / "healthy", tmp_path / "wiki")


@pytest.fixture
def page(write, tmp_path):
    def read(text):
        write("w/page.md", text)
        found = read_wiki(tmp_path / "w")
        return found.pages[-1], found.findings

    return read


@pytest.fixture
def passes(write, tmp_path):
    def run(line, **check):
        for name, text in (("Kiln", line), ("Acme", ""), ("Zeta", "")):
            write(f"w/{name}.md", text)
        gold = write("gold.json", {"expected_facts": [{"id": "F1", "check": check}]})
        return result(kgeval.check(tmp_path / "w", gold), "F1").outcome == "pass"

    return run


def test_the_healthy_wiki_passes_every_kind_of_check(tmp_path):
    report = check(SUITE / "healthy", export=tmp_path)
    assert (report.score, report.findings, report.exit_code()) == (100, (), 0)
    assert {each.type for each in report.checks} >= set(CHECK_TYPES) - {"claim_in_wiki", "claim_not_asserted"}
    assert [(each.id, each.type) for each in report.checks if each.outcome == "skipped"] == [("Q2", "llm_judge_rubric")]
    assert list(report.dimensions) == [
        "coverage",
        "accuracy",
        "citation",
        "organization",
        "retrieval",
        "idempotence",
        "support",
    ]
    assert_rdflib_agrees(report, tmp_path)


@pytest.mark.parametrize("fault", FAULTS, ids=[each["fault"] for each in FAULTS])
def test_each_fault_fails_just_its_checks(wiki, fault):
    path = wiki / f"{fault['page']}.md"
    path.write_text(path.read_text().replace(fault["old"], fault["new"]))
    report = check(wiki)
    assert (failures(report), set(rules(report))) == (set(fault["fails"]), set(fault["finds"]))


def test_the_damaged_wiki_has_them_all(tmp_path):
    report = check(SUITE / "damaged", export=tmp_path)
    assert failures(report) == {name for fault in FAULTS for name in fault["fails"]}
    assert_rdflib_agrees(report, tmp_path)


def test_a_fact_on_another_page_is_not_in_its_place(wiki):
    line = "- frit_b7.melting_point: 870 °C [DOC-07]\n"
    (wiki / "frit-b7.md").write_text((wiki / "frit-b7.md").read_text().replace(line, ""))
    (wiki / "crazing.md").write_text((wiki / "crazing.md").read_text() + "\n" + line)
    assert failures(check(wiki)) == {"F5 fact_in_wiki"}


def test_an_empty_wiki_scores_0(tmp_path):
    (tmp_path / "empty").mkdir()
    report = check(tmp_path / "empty", export=tmp_path / "export")
    assert (report.score, {each.outcome for each in report.checks}) == (0, {"fail", "skipped"})
    assert_rdflib_agrees(report, tmp_path / "export")


def test_what_was_not_given_is_skipped():
    report = kgeval.check(SUITE / "healthy", SUITE)
    assert {each.id for each in report.checks if each.outcome == "skipped"} == {"Q1", "Q2", "I1"}


def test_a_reingest_that_adds_pages_or_facts(write, wiki, tmp_path):
    write("wiki/NRB.md", "# NRB")
    again = shutil.copytree(wiki, tmp_path / "again")
    write("again/old/NRB.md", "# NRB")
    write("again/nrb.md", "# nrb")
    (again / "bo-lind.md").write_text((again / "bo-lind.md").read_text() + "reports_to:: [[Ana Ruiz]]\n")
    report = check(wiki, reingested=again, export=tmp_path / "export")
    assert failures(report) == {"I1 no_duplicate_pages"}
    assert all(each in result(report, "I1").message for each in ("page nrb.md", "page old/NRB.md", "fact reports_to"))
    assert rules(kgeval.check(again, now="2026-06")).count("duplicate_page") == 3
    assert_rdflib_agrees(report, tmp_path / "export")


@pytest.mark.parametrize(
    ("answer", "failing"),
    [
        ("Twelve thousand euros (doc-01).", set()),
        ("€12,000 [DOC-010]", {"Q1 qa_correct_with_citations", "Q1 answer_cited"}),
        ("€112,000 [DOC-01]", {"Q1 qa_correct_with_citations"}),
        ("It is not 12,000 [DOC-01]", {"Q1 qa_correct_with_citations"}),
        ("I don't know whether it is 12,000 [DOC-01]", {"Q1 qa_correct_with_citations"}),
        ("Either 12,000 or 15,000 [DOC-01]", {"Q1 qa_correct_with_citations"}),
    ],
)
def test_answers(write, answer, failing):
    answers = write("answers.json", {**json.loads((SUITE / "answers.json").read_text()), "Q1": answer})
    assert failures(check(SUITE / "healthy", answers=answers)) == failing


@pytest.mark.parametrize(
    ("answer", "asserted"),
    [
        ("It is 12,000, not 15,000.", False),
        ("An earlier draft said €15,000; the charter gives 12,000.", False),
        ("The draft said 15,000, but the approved figure is 12,000.", False),
        ("The figure of 15,000 is wrong.", False),
        ("Some say 15,000. That is incorrect.", False),
        ("It was cut from 15,000 to 12,000.", False),
        ("15,000 was superseded by 12,000.", False),
        ("The 15,000 figure was a typo.", False),
        ("It is 15,000.", True),
        ("It is 15,000 (the earlier 12,000 figure was wrong).", True),
        ("It is 15,000, not 12,000.", True),
        ("It is not 12,000 but 15k.", True),
        ("It was raised from 12,000 to 15,000.", True),
        ("12,000 was superseded by 15,000.", True),
        ("There is no doubt that it is 15,000.", True),
        ("Bo is not the owner. The budget is 15,000.", True),
    ],
)
def test_refuting_a_distractor_is_not_asserting_it(answer, asserted):
    assert asserts(answer, "15000") == asserted


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (
            {"checks": [{"type": "fact_in_wiki", "claim_key": "a.b", "expected_value": "1", "page": "x"}]},
            "unknown key 'page'",
        ),
        ({"checks": [{"type": "fact_in_wki"}]}, "Did you mean 'fact_in_wiki'"),
        ({"checks": [{"type": "fact_not_asserted", "claim_key": "a.b"}]}, "forbids nothing"),
        ({}, "has no checks"),
    ],
)
def test_bad_gold(cli, write, change, said):
    gold = write("gold.json", {"expected_facts": [{"id": "F1", "difficulty": "easy", **change}]})
    outcome = cli("check", SUITE / "healthy", "--gold", gold)
    assert (outcome.exit_code, said in outcome.stderr, "expected_facts[0]" in outcome.stderr) == (2, True, True)


@pytest.mark.parametrize(
    ("line", "facts"),
    [
        ("kiln.owner: Ana Ruiz [DOC-01]", [("kiln.owner", "Ana Ruiz", ("DOC-01",), False)]),
        ("* **kiln.owner**: Ana [DOC-01][DOC-02]", [("kiln.owner", "Ana", ("DOC-01", "DOC-02"), False)]),
        ("1. **Start date:** 2 March (DOC-03)", [("Start date", "2 March", ("DOC-03",), False)]),
        ("text\n\n\t- owner:: [[Ana]] [[DOC-01]]", [("owner", "[[Ana]]", ("DOC-01",), False)]),
        ("- ~~kiln.owner: Bo [DOC-02]~~", [("kiln.owner", "Bo", ("DOC-02",), True)]),
        ("kiln.owner: ~~Bo~~ Ana", [("kiln.owner", "Bo", (), True), ("kiln.owner", "Ana", (), False)]),
        ("## Superseded\n### 2025\na.b: 1\n## Now\na.b: 2", [("a.b", "1", (), True), ("a.b", "2", (), False)]),
        ("# History of glazes\na.b: 1", [("a.b", "1", (), False)]),
        ("a.b: 1 ^x7\na.c: 2 — Source: DOC-01", [("a.b", "1", (), False), ("a.c", "2", ("DOC-01",), False)]),
        ("a.b: 1[^n]\n\n[^n]: [[DOC-01]]", [("a.b", "1", ("DOC-01",), False)]),
        (
            "a.b: 1 (superseded)\na.c: 2 (previous: 3)",
            [("a.b", "1 (superseded)", (), True), ("a.c", "2 (previous: 3)", (), False)],
        ),
        ("<!--\n- a.b: 1\n-->\n\n%% a.c: 2 %%\n\n`%%`\na.d: 3 %% sure? %%", [("a.d", "3", (), False)]),
        ("It has [owner:: [[Ana]]] now.", [("owner", "[[Ana]]", (), False)]),
        ("**Owner:** Bo | **Budget:** 12", [("Owner", "Bo", (), False), ("Budget", "12", (), False)]),
        ("| **Key** | **Value** |\n|-|-|\n| **Depth** | 45 m |\n| Ana | Bo |", [("Depth", "45 m", (), False)]),
        ("- **Owners:**\n  - [[Ana]]\n    - [[Cy]]\n  - ask Bo\n- [[Di]]", [("Owners", "[[Ana]]", (), False)]),
        ("Note: this is prose.\n\n```\nkiln.owner: Bo\n```", []),
    ],
)
def test_facts(page, line, facts):
    assert [(each.key, each.value, each.citations, each.ended) for each in page(line)[0].facts] == facts


@pytest.mark.parametrize(
    ("line", "owns"),
    [
        ("**Owner:** [[Acme]]", True),
        ("**Owners:** [[Zeta]] (lead), and [[Acme]]", True),
        ("**Owner:** the firm [[Acme]] (since it bought [[Zeta]])", True),
        ("**Owner:** not [[Acme]]", False),
        ("**Owner:** none; [[Acme]] declined", False),
        ("**Owner:** [[Acme]]'s rival", False),
        ("**Owner:** [[Zeta]] (formerly [[Acme]])", False),
        ("**Owner:** [[Zeta]], who bought it from [[Acme]]", False),
    ],
)
def test_a_link_that_is_only_mentioned_is_no_edge(passes, line, owns):
    assert passes(line, type="relationship_in_graph", subject="Acme", predicate="owns", object="Kiln") == owns


@pytest.mark.parametrize(
    ("key", "predicate", "is_of_acme"),
    [
        ("**Sponsors:**", "sponsors", True),
        ("**Authors:**", "wrote", True),
        ("attendees::", "attended", True),
        ("**Direct reports:**", "reports_to", True),
        ("sponsors::", "sponsors", False),
        ("**Implements:**", "implements", False),
    ],
)
def test_a_plural_key_lists_those_who_do_it(passes, key, predicate, is_of_acme):
    found = [
        passes(f"{key} [[Acme]]", type="relationship_in_graph", subject=s, predicate=predicate, object=o)
        for s, o in (("Acme", "Kiln"), ("Kiln", "Acme"))
    ]
    assert found == [is_of_acme, not is_of_acme]


@pytest.mark.parametrize(
    ("given", "value", "same"),
    [
        ("15000 — approved by the board", "15000", True),
        ("15000, up from 12000", "15000", True),
        ("==15000== #finance", "15000", True),
        ("Bergen, Norway", "Bergen", True),
        ("Dr. Ana Ruiz", "Ana Ruiz", True),
        ("true", "yes", True),
        ("15000, or 12000", "15000", False),
        ("15000 - 18000", "15000", False),
        ("approved, then revoked", "approved", False),
        ("3.1", "3.10", False),
    ],
)
def test_a_remark_neither_hides_a_value_nor_excuses_it(passes, given, value, same):
    line, key = f"**Version:** {given}", "kiln.version"
    assert passes(line, type="fact_in_wiki", claim_key=key, expected_value=value) == same
    assert passes(line, type="fact_not_asserted", claim_key=key, must_not_equal=value) != same


def test_a_reingest_that_loses_a_page(wiki):
    (wiki / "crazing.md").unlink()
    lost = [each.file for each in check(SUITE / "healthy", reingested=wiki).findings if each.rule == "page_lost"]
    assert lost == ["crazing.md"]


def test_mistakes_that_would_change_a_verdict_unseen(cli, write, tmp_path):
    question = {"id": "Q1", "question": "Who?", "expected_anwser": "Ana", "check": "qa_correct_with_citations"}
    dated = {"id": "E1", "name": "Kiln", "check": {"type": "event_date_correct", "event_start": "2026"}}
    dated["check"]["date_precision"] = "days"
    answers = write("answers.json", {"Q1": {"answer": "12,000", "citation": ["DOC-01"]}})
    (tmp_path / "empty").mkdir()
    for options, said in (
        (["--gold", write("a/gold.json", {"canned_questions": [question]})], "Did you mean 'expected_answer'"),
        (["--gold", write("b/gold.json", {"expected_entities": [dated]})], "Did you mean 'day'"),
        (["--gold", SUITE, "--answers", answers], "Did you mean 'citations'"),
        (["--docs", tmp_path / "empty"], "holds no document"),
    ):
        assert said in cli("check", SUITE / "healthy", *options).stderr
    run = cli("run", "wiki", SUITE, "--ingest", "true {document} {wiki}", "--out", tmp_path / "out")
    assert "unknown placeholder {document}" in run.stderr


def test_front_matter(page):
    read, findings = page("---\nowner: [[Ana Ruiz]]\ncountry: NO\nv: 1.10\nt: 12:30\n---\n# Kiln")
    assert [each.value for each in read.facts] == ["[[Ana Ruiz]]", "NO", "1.10", "12:30"]
    assert ([each.written for each in read.links], read.title, findings) == (["Ana Ruiz"], "Kiln", ())
    read, (finding,) = page("---\ntype: decision\ntitle: Decision: use Kiln\n---\na.b: 1")
    assert (read.title, read.type, len(read.facts)) == ("Decision: use Kiln", "decision", 1)
    assert (finding.rule, finding.file, finding.line) == ("front_matter_invalid", "page.md", 3)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("## Kiln\n## Trials", "Kiln"),
        ("A draft.\n\n# Kiln\n# History\n## Trials", "Kiln"),
        ("type:: place\n\n# [[Kiln]]\n### Facts", "Kiln"),
        ("A kiln.\n## Trials\n## Facts", "page"),
        ("## Summary\nA kiln.\n# Kiln", "Kiln"),
        ("- A kiln.\n- # Trials", "page"),
        ("# Facts\na.b: 1", "page"),
        ("A kiln.\n## Facts\n## Trials", "page"),
        ("A kiln.\n# Early years\n# Trials", "page"),
    ],
)
def test_a_heading_is_the_title_unless_it_names_a_section(page, text, title):
    assert page(text)[0].title == title


def test_a_page_wrapped_in_a_fence(page):
    read, (finding,) = page("```markdown\n---\ntitle: Kiln\n---\na.b: 1\n```\n")
    assert (read.title, read.facts[0].line, finding.rule) == ("Kiln", 5, "code_fence")


def test_links(write, tmp_path):
    write("w/ana.md", "# Ana")
    write(
        "w/index.md",
        "| who |\n|---|\n| [[ana\\|Ana]] |\n\n[[ana#Roles]] ![[pic.png]] `[[ghost]]`\n\n```\n[[ghost]]\n```",
    )
    report = kgeval.check(tmp_path / "w")
    assert (report.counts.links, "red_link" in rules(report), report.metrics["backlinks"]["ana.md"]) == (2, False, 1)


@pytest.mark.parametrize(
    ("link", "target"),
    [
        ("[[people/Ana Ruiz]]", "people/Ana Ruiz.md"),
        ("[[ana ruiz^block]]", "people/Ana Ruiz.md"),
        ("[[The Boss]]", "people/Ana Ruiz.md"),
        ("[her](../people/Ana%20Ruiz.md#roles)", "people/Ana Ruiz.md"),
        ("#[[lab/kiln]]", "lab___kiln.md"),
        ("[see]([[lab/kiln]])", "lab___kiln.md"),
        ("[[firing|lab.firing#steps]]", "lab.firing.md"),
        ("![[dendron://vault/lab.firing#summary,1:#*]]", "lab.firing.md"),
        ("[[ghost|Ana Ruiz]]", None),
        ("[gone](gone.md)", None),
    ],
)
def test_link_forms(write, tmp_path, link, target):
    for name, text in {
        "people/Ana Ruiz": "alias:: The Boss",
        "lab___kiln": "",
        "lab.firing": "",
        "z/from": link,
    }.items():
        write(f"w/{name}.md", text)
    pages = read_wiki(tmp_path / "w").pages
    found = WikiIndex(pages).target(*pages[-1].links, pages[-1]).page
    assert (found and found.path) == target


def test_a_json_export_is_the_same_wiki(write):
    pages = [{"path": path.name, "body": path.read_text()} for path in (SUITE / "damaged").iterdir()]
    assert check(write("wiki.json", {"pages": pages})) == check(SUITE / "damaged")


def test_thresholds_and_gates(cli):
    def run(*options):
        return cli("check", SUITE / "damaged", "--now", "2026-06", "--format", "json", *options)

    gates = [
        [],
        ["--gate", "red_link"],
        ["--gate", "red_link=1"],
        ["--gate", "red_link_density=0.01", "--fail-under", 1],
        ["--gate", "redlink"],
    ]
    assert [run(*options).exit_code for options in gates] == [0, 1, 0, 1, 2]
    stale = [
        json.loads(run("--threshold", f"stale_page={days}").stdout)["metrics"]["health"]["stale_page"]
        for days in (1, 180, 9999)
    ]
    assert stale == [12, 1, 0]
    assert [each["value"] for each in json.loads(run().stdout)["findings"] if each["rule"] == "red_link"] == [
        "kick-off-minutes"
    ]


def test_sources_that_confirm_and_contradict():
    support = check(SUITE / "damaged").metrics["fact_support"]
    budgets = {
        each["object"]: (each["confirm"], each["contradict"])
        for each in support
        if each["key"] == "project_kiln.budget"
    }
    assert budgets == {"€12,000": (2, 1), "€15,000": (1, 2)}


@pytest.mark.parametrize("rule", [rule for rule in RULES if rule != "duplicate_page"])
def test_each_health_rule_is_a_saved_query(rule):
    params = {"now": "2026-06"} if rule == "stale_page" else {}
    found = [
        kgeval.query(rule, data=SUITE / name, docs=SUITE / "corpus", params=params).rows
        for name in ("healthy", "damaged")
    ]
    assert list(map(bool, found)) == [False, True]


def test_a_wiki_can_be_validated_and_stored(wiki, write, tmp_path):
    assert kgeval.validate(wiki).conforms
    kgeval.load(wiki, tmp_path / "kg")
    assert kgeval.load(wiki, tmp_path / "kg").added == 0
    (wiki / "bo-lind.md").unlink()
    write("wiki/odd.md", "---\nevent_start: 2026-05\nevent_end: 2026-04\n---\n")
    assert set(rules(kgeval.validate(wiki))) == {"event_reversed", "link_unresolved", "page_without_type"}
    kgeval.load(wiki, tmp_path / "kg")
    assert {row[2] for row in table(kgeval.query("red-link", store=tmp_path / "kg"))} == {"Bo Lind"}
    assert table(kgeval.query("SELECT ?o { ex:project-kiln ex:budget ?o }", store=tmp_path / "kg")) == [("€12,000",)]


@pytest.fixture
def small_suite(write, tmp_path):
    write("suite/corpus/DOC-1.txt", "The owner of Kiln is Ana Ruiz. The budget of Kiln is 12,000 euros.")
    write("suite/corpus/DOC-2.txt", "The owner of Loom is Bo Lind.")
    fact = {
        "type": "fact_in_wiki",
        "claim_key": "kiln.budget",
        "expected_value": "€12k",
        "expected_citation_tokens": "DOC-1",
    }
    answer = {"type": "qa_correct_with_citations", "must_contain": "Bo Lind", "expected_citation_tokens": "DOC-2"}
    gold = {
        "expected_facts": [{"id": "F1", "check": fact}],
        "canned_questions": [
            {"id": "Q1", "question": f"Loom's owner? $(touch {tmp_path}/x) {{wiki}}", "check": answer}
        ],
        "idempotence": {"id": "I1", "designated_doc": "DOC-2", "check": {"type": "no_duplicate_pages"}},
    }
    return write("suite/gold.json", gold).parent


def command(*arguments):
    return shlex.join([sys.executable, *map(str, arguments)])


@pytest.mark.parametrize(("ingest", "failing"), [("ingest", []), ("ingest-twice", ["I1"])])
def test_run_wiki(cli, small_suite, tmp_path, ingest, failing):
    commands = ["--ingest", command(PIPELINE, ingest, "{doc}", "{wiki}"), "--ask", command(PIPELINE, "ask")]
    outcome = cli("run", "wiki", small_suite, *commands, "--out", tmp_path / "run", "--format", "json")
    assert [each["id"] for each in json.loads(outcome.stdout)["checks"] if each["outcome"] != "pass"] == failing
    assert (outcome.exit_code, (tmp_path / "x").exists()) == (len(failing), False)


def test_run_wiki_with_a_python_object(small_suite, tmp_path):
    assert kgeval.run_wiki(small_suite, tmp_path / "run", system="data.wiki_pipeline").score == 100


def test_a_command_that_hangs(small_suite, tmp_path):
    hang = command("-c", "import time; time.sleep(600)")
    report = kgeval.run_wiki(small_suite, tmp_path / "a", ingest=command(PIPELINE, "ingest"), ask=hang, timeout=3)
    assert (report.counts.unscored, report.exit_code()) == (2, 3)
    with pytest.raises(kgeval.KgevalError, match=r"DOC-1\.txt.*stopped after"):
        kgeval.run_wiki(small_suite, tmp_path / "b", ingest=hang, timeout=0.3)


@pytest.mark.parametrize(
    "name", ["dendron/vault", "logseq/pages", "llm-examples/business/wiki", "llm-examples/demo/wiki"]
)
def test_real_wikis_lose_no_page(name):
    folder = shared_data("wikis") / name
    report = kgeval.check(folder)
    assert report.counts.pages == len(report.metrics["backlinks"]) == len(list(folder.rglob("*.md")))
