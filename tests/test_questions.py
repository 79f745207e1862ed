"""From a snapshot to items: init, saliency, select, build, repro-check and audit."""

import json
import random
import shutil
from collections import Counter

import numpy
import pytest
import yaml
from questions_support import KEEP_ALL, QUESTIONS, library_scores, lines, rows, settings
from support import completion, scripted_server, shared_data

import kgeval
from kgeval.io.syntax.table import read_table
from kgeval.questions.config import AugmentSettings, BuildSettings, SaliencySettings
from kgeval.questions.providers import extraction_model, template_model
from kgeval.questions.sources.corpus import read_corpus
from kgeval.questions.stages.candidates import Candidate
from kgeval.questions.stages.pagerank import category_scores, count_items, layer_mass
from kgeval.questions.stages.saliency import salient_relations
from kgeval.questions.stages.templates import BUNDLED_TEMPLATES, fault_in

EXAMPLE = {**yaml.safe_load((QUESTIONS / "config.yaml").read_text()), "work_dir": "out"}
SALT_LEDGER = "Q900000001"


@pytest.fixture
def questions(cli, write, tmp_path):
    shutil.copytree(QUESTIONS, tmp_path, dirs_exist_ok=True)

    def run(*command, expect=0, **changes):
        result = cli("questions", "--config", write("config.yaml", settings(EXAMPLE, **changes)), *command)
        assert result.exit_code == expect, result.output
        return result

    return run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def random_items():
    chance = random.Random(1)
    items = []
    for subject in range(300):
        category = min(chance.randrange(8), chance.randrange(8))
        pids = {int(chance.expovariate(0.2)) + category for _ in range(4)}
        items += [Candidate(f"Q{subject}", f"P{pid}", ("Q0",), f"C{category}", f"r{pid}") for pid in sorted(pids)]
    return items


@pytest.mark.parametrize(
    "options",
    [{}, {"n_iter": 1}, {"n_iter": 49}, {"damping_factor": 0.5}, {"damping_factor": 0.85}, {"solver": "lanczos"}]
    + [{"solver": solver} for solver in ("RH", "bicgstab")],
    ids=str,
)
def test_the_closed_form_equals_scikit_network(options):
    items, chosen = random_items(), SaliencySettings(**options)
    counts, categories = count_items(items).by_property, {item.category for item in items}
    for pid, theirs in library_scores(items, chosen, categories):
        ours = dict.fromkeys(categories, 0) | category_scores(counts[pid], layer_mass(chosen))
        assert ours == pytest.approx(theirs, abs=1e-9, rel=0)


@pytest.mark.parametrize("options", [{}, {"top_k": 3}, {"top_k": 8, "damping_factor": 0.5}], ids=str)
def test_top_k_counts_nodes_of_every_kind(options):
    items, chosen, expected = random_items(), SaliencySettings(**options), set()
    for pid, scores in library_scores(items, chosen):
        best = sorted(scores, key=lambda name: (-round(scores[name], 12), name))[: chosen.top_k]
        expected |= {(name, f"r{pid[1:]}", round(scores[name], 4)) for name in best if name[0] == "C"}
    assert {(row.category, *pair) for row in salient_relations(items, chosen) for pair in row.relations} == expected


def test_lift_finds_what_is_typical_of_a_small_category():
    items = [Candidate(f"Q{n}", pid, ("Q0",), "Large", pid) for n in range(100) for pid in ("P1", "P2", "P3")]
    items += [Candidate(f"Q{n}", "P1", ("Q0",), "Small", "P1") for n in range(100, 105)]
    assert salient_relations(items, SaliencySettings())[1].salient_relations == []
    assert salient_relations(items, SaliencySettings(measure="lift"))[1].salient_relations == ["P1"]


def test_the_example_builds_and_is_graded_in_one_command(cli, out):
    answers = QUESTIONS / "answers.jsonl"
    start = ("questions", "--config", QUESTIONS / "config.yaml", "--work-dir", out, "run", "--answers", answers)
    result = cli(*start, "--format", "json", "--fail-under", 50)
    assert result.exit_code == 0
    assert result.stdout == kgeval.check(answers, out / "items.jsonl").to_json()
    assert Counter(check["outcome"] for check in json.loads(result.stdout)["checks"]) == {"pass": 33, "fail": 5}
    assert cli(*start).exit_code == 1


def test_the_files_have_musarts_fields(questions, out):
    questions("run", select={"categories": ["Films", "River"], "exclude_pairs": [["Films", "P495"]]})
    assert [list(row.values()) for row in rows(out / "funnel.csv")] == [
        ["input", "38", "0", "16", "7", "3", "47"],
        ["salient relations", "38", "0", "16", "7", "3", "47"],
        ["category whitelist", "18", "20", "6", "3", "1", "24"],
        ["relations with < 3 items", "18", "0", "6", "3", "1", "24"],
        ["ambiguous cardinality", "18", "0", "6", "3", "1", "24"],
        ["unresolvable objects", "18", "0", "6", "3", "1", "24"],
        ["excluded pairs", "12", "6", "6", "2", "1", "18"],
    ]
    assert (out / "relation_cardinality.csv").read_text().split("\n")[1:3] == [
        "cast member,0,1",
        "country of origin,1,0",
    ]
    assert rows(out / "cat_relation_range.csv")[0]["top_objects"].startswith("Q900000003 (2); ")
    assert lines(out / "cat2relations.jsonl")[0]["relations"][0] == ["cast member", 0.9104]
    item = lines(out / "items.jsonl")[1]
    assert item.pop("icl_examples").count("Who directed ") == 2
    assert list(item.items()) == [
        ("subject", SALT_LEDGER),
        ("object", ["Q900000003"]),
        ("subject_title", "The Salt Ledger"),
        ("category", "Films"),
        ("relation", "director"),
        ("question", "Who directed The Salt Ledger?"),
        ("ground_truth", {"Q900000003": ["I. M. Varga", "Ines Varga", "Ines Varga"]}),
        ("id", f"{SALT_LEDGER}-P57"),
        ("pid", "P57"),
    ]


def test_settings_that_match_nothing_are_named(questions):
    said = questions("run", select={"categories": ["Films", "River"], "exclude_pairs": [["Films", "colour"]]}).stderr
    assert "Did you mean 'Rivers'?" in said
    assert "[Films, colour] matches no item" in said


def test_the_stages_apart_give_the_bytes_of_run(questions, out):
    assert "saliency` first" in questions("select", expect=2).stderr
    for stage in ("collect", "saliency", "select", "build"):
        questions(stage)
    questions("run", work_dir="again")
    for name in ("cat2relations.jsonl", "selected_items.jsonl", "funnel.csv", "items.jsonl"):
        assert (out / name).read_bytes() == (out.parent / "again" / name).read_bytes()


def test_edited_inputs_are_noticed(questions, write, out):
    questions("run")
    assert "select` first" in questions("build", select={"categories": ["Films"]}, expect=2).stderr
    triples = (QUESTIONS / "triples.csv").read_text().splitlines(keepends=True)
    write("triples.csv", "".join(reversed([line for line in triples if f"{SALT_LEDGER}\tP57" not in line])))
    assert "saliency` first" in questions("select", expect=2).stderr
    before = lines(out / "items.jsonl")
    questions("run")
    after = lines(out / "items.jsonl")
    assert {item["id"] for item in before} - {item["id"] for item in after} == {f"{SALT_LEDGER}-P57"}
    assert after[0]["object"] == before[0]["object"][::-1]


def test_a_retracted_statement_leaves_the_benchmark(questions, out):
    questions("run")
    kgeval.retract(out / "store", subject=f"wd:{SALT_LEDGER}", predicate="wdt:P57", reason="vandalism")
    assert json.loads(questions("run", "--format", "json").stdout)["counts"]["items"] == 37


@pytest.mark.parametrize(
    ("section", "key"),
    [
        ("saliency", "min_category_items"),
        ("saliency", "min_relation_items"),
        ("saliency", "threshold"),
        ("select", "min_relation_items_post"),
    ],
)
def test_a_filter_that_empties_the_set_names_its_setting(questions, section, key):
    assert f"Lower `{section}.{key}`" in questions("run", expect=2, **{section: {key: 500}}).stderr


def test_cardinality_by_share_drops_the_odd_item_and_not_the_relation(questions, write, out):
    write("triples.csv", (QUESTIONS / "triples.csv").read_text() + f"{SALT_LEDGER}\tP57\tQ900000005\n")
    questions("run")
    assert Counter(item["pid"] for item in lines(out / "items.jsonl"))["P57"] == 0
    questions("run", select={"cardinality": "share", "max_odd_share": 0.2})
    assert Counter(item["pid"] for item in lines(out / "items.jsonl"))["P57"] == 5


@pytest.mark.parametrize(("blocklist", "left"), [(None, {"P31", "P57", "P17"}), ("blocked.txt", {"P31"})])
def test_the_blocklist_takes_labels_ids_or_null(questions, write, out, blocklist, left):
    write("blocked.txt", "# mine\ndirector\n\n P17 \n")
    questions("run", saliency={"generic_relations": blocklist}, augment=None)
    assert {item["pid"] for item in lines(out / "items.jsonl")} & {"P31", "P57", "P17"} == left


def test_exemplars_are_seeded_distinct_and_never_the_item_itself(questions, out):
    questions("run", build={"seed": 7})
    items = lines(out / "items.jsonl")
    for item in items:
        shown = [block.split("\n") for block in item["icl_examples"].split("\n\n")[:-1]]
        assert shown and item["question"] not in item["icl_examples"]
        assert len({tuple(block[1:]) for block in shown}) == len(shown)
        assert item["pid"] != "P161" or all(len(block) > 2 for block in shown)
    rivers = [item for item in items if item["pid"] == "P403"]
    first, *_, last = (rivers[index] for index in numpy.random.RandomState(7).permutation(len(rivers)))
    assert last["icl_examples"].startswith(f"{first['question']}\n{next(iter(first['ground_truth'].values()))[-1]}\n\n")
    questions("build", build={"n_icl": 0})
    assert {item["icl_examples"] for item in lines(out / "items.jsonl")} == {""}


def test_the_bundled_templates_are_valid():
    templates = {row["pid"]: row["template"] for row in rows(BUNDLED_TEMPLATES)}
    assert len(templates) == len(rows(BUNDLED_TEMPLATES)) >= 120
    assert {pid: fault for pid, text in templates.items() if (fault := fault_in(text))} == {}


def test_missing_templates_come_from_a_model_once(questions, write, out):
    kept = ["cast member", "country of origin", "country", "mouth of the watercourse"]
    path = write(
        "mine.csv",
        "Relation;Template;Source\n"
        + "".join(f"{label};[S] has which {label}?;\n" for label in kept)
        + "director;What is the director of [S]?;fallback\nP19;Born where, [S]?;manual",
    )
    asked = []

    def model(handler, body):
        messages = json.loads(body)["messages"]
        asked.append(messages)
        is_good = "P57" in messages[0]["content"] and len(messages) > 1
        return completion('"Who made [S]?"\n' if is_good else "Which {thing} of [S]?")

    with scripted_server(model) as url:
        build = {"templates": "mine.csv", "template_llm": "openai", "template_model": "m", "base_url": url}
        assert "fallback wording" in questions("run", build=build).stderr
        assert "The Salt Ledger: Ines Varga" in asked[0][0]["content"]
        assert len(asked) == 4
        questions("build", build=build)
    assert not any("P57" in messages[0]["content"] for messages in asked[4:])
    assert path.read_text().endswith("manual\ndirector;Who made [S]?;llm\n")
    worded = {item["pid"]: item["question"].replace(item["subject_title"], "X") for item in lines(out / "items.jsonl")}
    assert [worded[pid] for pid in ("P57", "P19", "P17", "P1412")] == [
        "Who made X?",
        "Born where, X?",
        "X has which country?",
        "What is the languages spoken, written or signed of X?",
    ]


def test_providers_map_to_their_compatible_endpoints(monkeypatch):
    for name in ("GEMINI_API_KEY", "GOOGLE_API_KEY", "ANTHROPIC_API_KEY", "LANGEXTRACT_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    assert template_model(BuildSettings()) is None
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
    assert template_model(BuildSettings()).base_url == "https://api.anthropic.com/v1/"
    monkeypatch.setenv("GOOGLE_API_KEY", "made-up")
    for model in (template_model(BuildSettings()), extraction_model(AugmentSettings())):
        assert (model.api_key_env, model.base_url.endswith("/v1beta/openai/")) == ("GOOGLE_API_KEY", True)


def test_repro_check(questions, write, out):
    questions("run")
    items = lines(out / "items.jsonl")

    def check(reference, expect):
        return questions("repro-check", "--against", write("other.jsonl", reference), expect=expect).stdout

    renamed = {"category": "second_category", "relation": "relation_label", "ground_truth": "ground_truth_forms"}
    legacy = [
        {renamed.get(key, key): value for key, value in item.items() if key != "id"}
        | {"object": item["object"][::-1], "icl_examples": "", "relation": item["pid"]}
        for item in reversed(items)
    ]
    assert check(legacy, 0).endswith("(100.0%).\nPASS\n")
    assert check(items[1:], 1).endswith("FAIL\n")
    assert "Why?" in check([items[0] | {"question": "Why?"}, *items[1:]], 1)
    assert "column ground_truth" in check([{k: v for k, v in item.items() if k != "ground_truth"} for item in items], 1)


def test_audit(questions):
    questions("run")
    report = json.loads(questions("audit", "--format", "json", "--guessable-from", 0.8).stdout)
    found = report["tables"]
    assert [row["question"] for row in found["visible_answers"]] == [
        "Which country does A Winter in Karvenia come from?"
    ]
    assert [(row["relation"], row["answer"], row["baseline"]) for row in found["guessable_pairs"]] == [
        ("country of origin", "Ostrelia", 0.8333)
    ]
    assert [row["alias"] for row in found["shared_aliases"]] == ["march"]
    assert [row["alias"] for row in found["short_aliases"]] == ["OS"]


def test_init_writes_a_config_that_suits_a_small_corpus(cli, questions, tmp_path):
    config = tmp_path / "new.yaml"
    assert cli("questions", "--config", config, "init", "--contact", "ana@example.org").exit_code == 0
    assert "already exists" in cli("questions", "--config", config, "init").stderr
    text = config.read_text()
    for key in ("triples", "title2qid", "aliases", "pid2label"):
        text = text.replace(f"# {key}:", f"{key}:")
    config.write_text(text)
    assert cli("questions", "--config", config, "run").exit_code == 0
    assert len(lines(tmp_path / "output" / "items.jsonl")) == 38


def test_a_nested_corpus(write):
    tree = {"Arts": {"Film": {"Old": ["A", "B", None, 1984]}, "Music": ["A"]}, "Sport": ["C", ""], "Contents": ["Back"]}
    assert [(each.title, each.category) for each in read_corpus(write("c.json", tree))] == [
        ("B", "Film"),
        ("1984", "Film"),
        ("A", "Music"),
        ("C", "Sport"),
    ]


@pytest.mark.parametrize(
    "content",
    [
        b'\xef\xbb\xbftitle,category\r\nNaN,"A, b"\r\n1984,C\r\n',
        b"My list;;\n\n Title ;CATEGORY;note\nNaN;A, b;x\n;;\n1984;C\n",
        "category\ttitle\nA, b\tNaN\nC\t1984".encode("utf-16"),
    ],
)
def test_tables_as_spreadsheets_save_them(write, content):
    found = read_table(write("t.csv", content), "title", "category").rows
    assert [(row.cells["title"], row.cells["category"]) for row in found] == [("NaN", "A, b"), ("1984", "C")]


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("corpus.csv", "name,category\nA,B\n", "has no header with the columns 'title' and 'category'"),
        ("corpus.csv", "title,category\n\nVarga, Ines,People\n", "corpus.csv:3: has 3 cells"),
        ("corpus.csv", 'title,category\n"Open,People\nB,C\n', "corpus.csv:2: is not valid CSV"),
        ("corpus.csv", "title,category\nA,\n", "corpus.csv:2: 'A' has no category"),
        ("corpus.csv", "title,category\n", "lists no article"),
        ("corpus.csv", "title,category\nA,B\n", "no title of the corpus"),
        ("triples.csv", "Q1\tP1\tQ2\nQ1\tP1\tQ2\t['x']\n", "triples.csv:2: is not a triple"),
        ("triples.csv", "Q1 P1,Q2\n", "triples.csv:1: is not a triple"),
        ("aliases.jsonl", '{"qid": "Q1", "alias": null}\n{"qid": \n', "aliases.jsonl:2: is not valid JSON"),
        ("aliases.jsonl", '{"qid": "Q1", "aliases": ["A"]}', "aliases.jsonl:1: can't be read: Object missing required"),
        ("aliases.jsonl", '{"qid": "wd:Q1", "alias": []}', "aliases.jsonl:1: 'wd:Q1' is not an item's id"),
        ("pid2label.json", '{"country": "P17"}', "'country' is not a property's id"),
        ("pid2label.json", '{\n"P17": "country"\n"P19": ""}', "pid2label.json:3: is not valid JSON"),
        ("out/templates.csv", "pid,template\n57,Who made [S]?\n", "templates.csv:2: '57' is not a property's id"),
        ("pid2label.json", "[]", "pid2label.json: can't be read"),
        ("out/templates.csv", "relation,template\ndirector,Who?\n", "templates.csv:2: the template names no subject"),
    ],
)
def test_bad_input_is_named_with_its_place(questions, write, name, content, said):
    write(name, content)
    assert said in questions("run", expect=2).stderr


def test_an_unknown_key_lists_the_valid_ones(questions):
    assert "Did you mean 'top_k'?" in questions("run", saliency={"topk": 3}, expect=2).stderr


def test_the_public_snapshot_builds(cli, write, out):
    data = shared_data("wikidata-snapshot")
    files = {key: str(data / EXAMPLE[key]) for key in ("corpus", "triples", "title2qid", "aliases", "pid2label")}
    config = write("config.yaml", {**files, "work_dir": "out", "build": KEEP_ALL["build"]})
    assert cli("questions", "--config", config, "run").exit_code == 0
    objects = {}
    for line in (data / "triples.csv").read_text().splitlines():
        subject, pid, target, *_ = line.split("\t")
        objects.setdefault(f"{subject}-{pid}", {})[target] = None
    items = lines(out / "items.jsonl")
    assert len(items) == int(rows(out / "funnel.csv")[-1]["items"]) > 5000
    assert all(item["object"] == list(objects[item["id"]]) == list(item["ground_truth"]) for item in items)
    assert not any(item["question"] in item["icl_examples"].split("\n") for item in items)
