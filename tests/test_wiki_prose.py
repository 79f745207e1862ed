"""A wiki's sentences, bullets and rows are claims, held against the sources that they cite."""

import json

import pytest
from benchmarks import wiki_agreement
from benchmarks.agreement import read_labels
from support import ROOT, assert_rdflib_agrees, completion, result, rules, shared_data, table

import kgeval

SOURCES = {
    "notes/2026/memo-1.md": "# Kiln\n\nProject Kiln has a budget of 12,000 euros. The kiln holds 40 tiles.\n",
    "notes/2026/memo-2.txt": "The glaze shop opened in Bergen in 2019. It sells ash glazes.\n",
    "specs/kiln/README.md": "The retry limit defaults to 5 attempts. Support for `slowCool` came in v0.12.\n",
    "specs/glaze/README.md": "Glaze dries for two days.\n",
    "specs/kiln/spec.yaml": "stage: beta\n",
}
WRONG = "Project Kiln has a budget of 21,000 euros."
FILLER = "\n\nThe studio keeps this page so that anyone who joins can learn what the thing is and who looks after it.\n"

pytestmark = pytest.mark.usefixtures("own_cache")


@pytest.fixture
def check(write, tmp_path):
    def run(pages, gold=None, **options):
        for name, text in ({"kiln.md": pages} if isinstance(pages, str) else pages).items():
            write(f"wiki/{name}", text)
        for name, text in SOURCES.items():
            write(f"raw/{name}", text)
        return kgeval.check(tmp_path / "wiki", gold, **{"docs": tmp_path / "raw", **options})

    return run


def found(report, *names):
    return [(each.rule, each.file, each.line) for each in report.findings if each.rule.startswith(names)]


def sentences(tmp_path):
    return [row[0] for row in table(kgeval.query("sentences", data=tmp_path / "wiki"))]


def test_what_is_a_statement(check, tmp_path):
    page = """# Kiln

**Summary**: Kiln fires *tiles*. It is [[ana-ruiz|Ana's]].

**Last updated**: 2026-04-28

- A bullet that is
  wrapped [^1]
- [ ] Buy clay
- [[glaze]]

```
not = "a statement"
```

| Shelf | Holds |
|---|---|
| Top | 12 tiles |

Is it hot? See [[glaze]] for more.

## Related pages

- [[glaze]] — what goes on the tiles.

[^1]: memo-1
"""
    report = check(page)
    assert sorted(sentences(tmp_path)) == [
        "A bullet that is wrapped",
        "It is Ana's.",
        "Kiln fires tiles.",
        "Shelf: Top; Holds: 12 tiles",
    ]
    assert report.counts.claims == 0


@pytest.mark.parametrize(
    "page",
    [
        f"{WRONG} (source: notes/2026/memo-1.md)",
        f"{WRONG} (Sources: raw/notes/2026/memo-1.md, memo-2)",
        f"{WRONG} [memo-1]",
        f"{WRONG} [[memo-1]]",
        f"{WRONG}^[memo-1.md:2-3]",
        f"{WRONG}[^a]\n\n[^a]: `raw/notes/2026/memo-1.md`, section 2",
        f"{WRONG} ([memo](../raw/notes/2026/memo-1.md))",
        f"{WRONG} [[sources/kiln-memo]]",
        f"- {WRONG}\n\n(source: 2026/memo-1.md)",
        f"{WRONG}\n\n**Sources**: `raw/notes/2026/`.",
        f"{WRONG}\n\n## Sources\n\n- [[sources/kiln-memo]]",
        f"---\nsources: [memo-1]\n---\n{WRONG}",
    ],
)
def test_each_style_of_citation_leads_to_the_source(check, tmp_path, page):
    report = check({"kiln.md": page, "sources/kiln-memo.md": "---\ntype: source\nraw_file: memo-1.md\n---\n"})
    (finding,) = (each for each in report.findings if each.rule.startswith(("claim_", "citation_", "red_link")))
    assert (finding.rule, finding.value, finding.evidence.document) == (
        "claim_contradicted",
        WRONG,
        "notes/2026/memo-1",
    )
    assert page.split("\n")[finding.line - 1].lstrip("- ").startswith(WRONG)
    rests_on = kgeval.query("SELECT ?source { ?c kg:restsOn ?source }", data=tmp_path / "wiki", docs=tmp_path / "raw")
    assert ("notes/2026/memo-1",) in table(rests_on)


@pytest.mark.parametrize(
    ("line", "rule"),
    [
        ("The kiln holds 40 tiles. (source: memo-9)", "citation_unresolved"),
        ("The kiln holds 40 tiles.[^lost]", "citation_unresolved"),
        ("Glaze dries for two days. (source: README.md)", "citation_ambiguous"),
        ("The kiln holds 40 tiles. (source: memo-2)", "citation_wrong"),
    ],
)
def test_a_citation_that_fails_is_a_finding_of_its_own(check, line, rule):
    assert found(check(line), "citation_", "claim_") == [(rule, "kiln.md", 1)]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("Support for `slowCool` came in v0.11.", "v0.12, not v0.11"),
        ("The `fastCool` setting is on.", "never gives fastCool"),
        ("## Retry limit\n\nIt defaults to 7 attempts.", "says 5, not 7"),
    ],
)
def test_the_rules_flag_a_version_a_term_and_a_figure_under_its_heading(check, line, said):
    (finding,) = (each for each in check(f"{line} (source: kiln/README.md)").findings if each.rule.startswith("claim_"))
    assert said in finding.message


def test_history_is_kept_and_not_verified(check):
    report = check(f"~~{WRONG} It is old.~~\n\n## History\n\n{WRONG}\n\nSources: memo-1")
    assert (found(report, "claim_"), sum(report.metrics["support"][each] for each in ("supported", "unverified"))) == (
        [],
        0,
    )


def test_verdicts_are_quads_that_another_engine_agrees_with(check, tmp_path):
    report = check(f"{WRONG} [memo-1]\n\nThe kiln holds 40 tiles. [memo-1]", export=tmp_path / "export")
    assert (result(report, "support").outcome, result(report, "support").earned, report.exit_code()) == ("fail", 1, 1)
    assert_rdflib_agrees(report, tmp_path / "export")
    rows = table(kgeval.query("contradicted", data=tmp_path / "wiki", docs=tmp_path / "raw"))
    assert [WRONG in row for row in rows] == [True]


@pytest.mark.parametrize(
    ("one", "other", "conflicts"),
    [
        ("Project Kiln has a budget of 12,000 euros.", "Project Kiln has a budget of 15,000 euros.", True),
        ("Project Kiln uses gas for firing.", "Project Kiln does not use gas for firing.", True),
        ("Project Kiln has a budget of 12,000 euros.", "Project Kiln has a budget of €12k.", False),
        ("Project Kiln has a budget of 12,000 euros.", "Project Glaze has a budget of 15,000 euros.", False),
        ("The budget is 12,000 euros.", "The budget is 15,000 euros.", False),
        ("In 2024 Project Kiln fired tiles.", "In 2025 Project Kiln fired tiles.", False),
        ("Project Kiln has a budget of 12,000 euros.", "~~Project Kiln has a budget of 15,000 euros.~~", False),
        ("Project Kiln costs 12,000 euros.", "## Disputed\n\nProject Kiln costs 15,000 euros.", False),
    ],
)
def test_two_lines_that_cannot_both_be_true(check, one, other, conflicts):
    report = check({"kiln.md": f"# Project Kiln\n\n{one}", "office.md": f"# Office\n\n{other}"}, docs=None)
    shown = [(each.value, each.rival) for each in report.findings if each.rule == "lines_conflict"]
    assert shown == [(other, one)] * conflicts


def test_a_conflict_that_the_wiki_lists_is_no_finding(check):
    pages = {
        "kiln.md": "Project Kiln has a budget of 12,000 euros.",
        "office.md": "Project Kiln has a budget of 15,000 euros.",
        "contradictions.md": "---\ntype: meta\n---\n- One memo says 12,000 euros, and another 15,000 euros.",
    }
    assert "lines_conflict" not in rules(check(pages, docs=None))


def judge_of_lines(request):
    asked = json.loads(request["messages"][-1]["content"])
    rows = [
        {"id": each["id"], "quote": asked["passage"][:8], "reason": "scripted"}
        | (
            {"verdict": "unsupported", "probability": len(each["claim"]) / 200}
            if "moon" in each["claim"]
            else {"verdict": "supported"}
        )
        for each in asked["claims"]
    ]
    return completion(json.dumps({"verdicts": rows}))


def test_a_page_takes_one_call_and_a_rerun_asks_only_about_what_changed(check, endpoint):
    asked = endpoint(judge_of_lines)
    pages = {
        "kiln.md": "Sources: memo-1\n\nMoney was set aside.\n\nIt fires by moon.\n\nIt waits for the moon to be full.",
        "shop.md": "Sources: memo-2\n\nThe shop has things on sale.",
    }
    report = check(pages, judge="scripted")
    assert found(report, "claim_") == [("claim_unsupported", "kiln.md", 7), ("claim_unsupported", "kiln.md", 5)]
    assert len(asked) == 2
    check({"shop.md": pages["shop.md"] + "\n\nThe shop is by the sea."}, judge="scripted")
    assert [len(json.loads(each["messages"][-1]["content"])["claims"]) for each in asked[2:]] == [1]


def test_only_a_sample_and_workers(check):
    pages = {f"{name}.md": f"{WRONG} [memo-1]\n\nThe kiln holds 40 tiles. [memo-1]" for name in ("a", "b", "c")}
    assert found(check(pages, only=["b"]), "claim_") == [("claim_contradicted", "b.md", 1)]
    assert check(pages, sample=2).metrics["support"]["sampled"] == 2
    assert check(pages, workers=2).to_json() == check(pages, workers=1).to_json()
    assert "support" not in check(pages, support=False).metrics
    with pytest.raises(kgeval.KgevalError, match="no page or folder 'd'"):
        check(pages, only=["d"])


def test_gold_as_sentences(check, tmp_path):
    gold = {
        "expected_facts": [
            {"id": "F1", "claim": "The kiln holds forty tiles.", "check": "claim_in_wiki"},
            {"id": "F2", "check": {"type": "claim_in_wiki", "claim": "The kiln holds 50 tiles."}},
            {"id": "F3", "claim": "The kiln burns wood.", "check": "claim_in_wiki"},
        ],
        "known_distractors": [
            {"id": "D1", "false_claim": WRONG, "check": "claim_not_asserted"},
            {"id": "D2", "false_claim": "The kiln burns wood.", "check": "claim_not_asserted"},
        ],
    }
    page = f"The kiln holds 40 tiles. {WRONG}\n\n## History\n\nThe kiln burns wood."
    report = check(page, gold, docs=None, export=tmp_path / "export")
    outcomes = {each.id: each.outcome for each in report.checks}
    assert outcomes == {"F1": "pass", "F2": "fail", "F3": "fail", "D1": "fail", "D2": "pass"}
    assert_rdflib_agrees(report, tmp_path / "export")


def test_a_draft_proposes_sentences_that_its_wiki_passes(check, write, tmp_path):
    page = "# Retry limit\n\nIt defaults to 5 attempts.\n\n| Shelf | Holds |\n|---|---|\n| Top | 12 tiles |"
    check(page)
    gold = write("gold.yaml", kgeval.draft_gold(tmp_path / "wiki"))
    assert "Retry limit defaults to 5 attempts." in gold.read_text()
    assert [each.outcome for each in kgeval.check(tmp_path / "wiki", gold).checks] == ["pass", "pass"]


def test_the_html_report_sets_the_source_beside_the_line(check, cli, tmp_path):
    check(f"{WRONG} <b>&</b> [memo-1]")
    html = cli("check", tmp_path / "wiki", "--docs", tmp_path / "raw", "--format", "html").stdout
    row = html.partition('error">contradicted</span>')[2].partition("</li>")[0]
    assert "a budget of 21,000 euros" in row and "a budget of 12,000 euros" in row
    assert "<b>&</b>" not in html


def test_a_changed_page_stores_its_prose_and_keeps_its_facts(write, tmp_path):
    page = write("wiki/kiln.md", "- kiln.budget: 12,000 euros\n")
    kgeval.load(page.parent, tmp_path / "store", at="2026-01")
    page.write_text("- kiln.budget: 12,000 euros\n\nThe kiln holds 40 tiles.\n")
    loaded = kgeval.load(page.parent, tmp_path / "store", at="2026-02")
    assert (loaded.unchanged, [row[0] for row in table(kgeval.query("sentences", store=tmp_path / "store"))]) == (
        1,
        ["The kiln holds 40 tiles."],
    )


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        (
            {"index.md": "[[mercury]]", "a/mercury.md": "# Metal", "b/mercury.md": "# Planet"},
            [("ambiguous_link", "index.md", 1)],
        ),
        (
            {"index.md": "[[kiln#Budget]]\n[[kiln#Our staff]]", "kiln.md": "## Our Staff"},
            [("missing_heading", "index.md", 1)],
        ),
        ({"index.md": "```yaml\n---\ntitle: A\n---\n```"}, [("code_fence", "index.md", 1)]),
        ({"index.md": "```\ntitle: A\ntype: b\n```"}, [("code_fence", "index.md", 1)]),
        ({"index.md": "```yaml\n---\ntitle: A\n---"}, [("code_fence", "index.md", 1)]),
        ({"index.md": "Here it is:\n\n---\ntitle: A\n---"}, [("front_matter_invalid", "index.md", 3)]),
        ({"index.md": "![[a.flac]] ![[b.mkv]]"}, []),
        ({"a.md": "# A", "a.b.md": "# B", "a.b.c.md": "[[a]] [[tags.new]]"}, []),
        ({"index.md": "## Ana\n\n- **Age:** 31\n\n## Bo\n\n- **Age:** 44"}, [("nothing_cited", None, None)]),
    ],
)
def test_faults_of_form(check, pages, expected):
    report = check({name: text + FILLER for name, text in pages.items()}, docs=None)
    assert found(report, "") == expected


@pytest.mark.parametrize(
    ("matter", "row"),
    [
        ("```yaml\n---\ntitle: Kiln one\ntype: project\n---\n```", ("Kiln one", "project", "")),
        ("---\ntitle: Kiln trial #3\ntype: project\n---", ("Kiln trial #3", "project", "")),
        ('---\n{"title": "Kiln one", "type": "project"}\n---', ("Kiln one", "project", "")),
        (
            '---\ntitle: Ana\ntype: person\naliases: ["Ruiz, Ana"]\ncssclasses: wide\n---',
            ("Ana", "person", "Ruiz, Ana"),
        ),
    ],
)
def test_front_matter_as_people_write_it(write, matter, row):
    wiki = write("wiki/kiln.md", matter + FILLER).parent
    query = (
        "SELECT ?title ?type ?alias { ?page kg:title ?title ; kg:pageType ?type OPTIONAL { ?page kg:alias ?alias } }"
    )
    assert table(kgeval.query(query, data=wiki)) == [row]
    assert kgeval.check(wiki).counts.claims == 0


def test_a_fact_under_another_pages_name_is_about_that_page(write):
    write("wiki/ana.md", "---\ntype: person\n---\n# Ana")
    wiki = write("wiki/team.md", "# Team\n\n## Ana\n\n- **Age:** 31 ^[memo-1.txt:1]").parent
    assert table(kgeval.query("SELECT ?s ?o { ?fact rdf:subject ?s ; rdf:object ?o }", data=wiki)) == [("ex:ana", "31")]


@pytest.mark.parametrize("name", ["ferry-wiki", "wiki-claims"])
def test_the_rules_flag_planted_errors_and_few_true_lines(name):
    folder = ROOT / "tests" / "data" / name if name == "ferry-wiki" else shared_data(name)
    figures = wiki_agreement.planted_lines(folder, read_labels(folder), None, misses=False)
    assert figures["planted flagged"] >= 0.15
    assert figures["supported flagged"] <= 0.03


@pytest.mark.heavy
def test_a_real_model_rules_on_lines(check, entailment_model):
    page = "Sources: memo-2\n\nThe shop sells glazes.\n\nThe glaze shop is closed for good; it sells only bread now."
    report = check(page, judge=f"local:{entailment_model}")
    assert [line for *_, line in found(report, "claim_")] == [5]
    assert report.metrics["support"]["supported"] == 1


def test_opposites_within_one_section_are_a_pair_of_cases_and_no_conflict():
    lines = ["The Kiln Works pump starts before the daily check.", "The Kiln Works pump starts after the daily check."]
    together = {"a.md": "# Kiln Works\n\n" + "\n\n".join(lines)}
    apart = {f"{name}.md": f"# {name}\n\n{line}" for name, line in zip("ab", lines, strict=True)}
    found = [{each.rule for each in kgeval.check(pages).findings} for pages in (together, apart)]
    assert ["lines_conflict" in each for each in found] == [False, True]


def test_a_page_that_is_filed_under_its_type_is_no_orphan(write, tmp_path):
    write("wiki/Feature.md", "# Feature\n\n- [[Tags]]\n- [[Search]]\n")
    write("wiki/Headings.md", "type:: [[Feature]]\n\n- A heading starts with a hash. #docs\n")
    write("wiki/docs.md", "- What still needs writing.\n")
    write("wiki/Stray.md", "type:: note\n\n- It mentions [[Feature]].\n")
    findings = kgeval.check(tmp_path / "wiki").findings
    assert [each.file for each in findings if each.rule == "orphan_page"] == ["Stray.md"]
    assert "Feature.md" not in [each.file for each in findings if each.rule == "thin_page"]


@pytest.mark.parametrize("place", ["projects/kiln.md:1", "kiln.md:1", "wiki/projects/kiln.md:1", "support"])
def test_a_line_can_be_explained(check, cli, tmp_path, place):
    check({"projects/kiln.md": f"{WRONG} [memo-1]"})
    assert "12,000 euros, not 21,000" in cli("explain", place, tmp_path / "wiki", "--docs", tmp_path / "raw").stdout
