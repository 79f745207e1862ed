"""The HTML report, in a browser."""

import json
import re
from collections import Counter

import pytest
from browsing import MARKUP, accessibility_faults, assert_reads_well, printed, screen, text, texts, visit
from contest_support import CONTESTED, eventually
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from support import EXAMPLE, ROOT, claim, item

from kgeval.reports.terminal.metric_tables import metric_tables

pytestmark = pytest.mark.heavy

WIKI, INCIDENT, QUESTIONS = (ROOT / "fixtures" / name for name in ("wiki", "incident", "questions"))
OF_EXAMPLE = ("check", EXAMPLE / "claims", "--gold", EXAMPLE)
OF_WIKI = ("check", WIKI / "damaged", "--gold", WIKI, "--now", "2027-01-01")
OF_INCIDENT = ("check", INCIDENT / "claims", "--docs", INCIDENT / "docs")
OF_VALIDATION = ("validate", *OF_INCIDENT[1:])
OPEN = "#results .entry[open]"


@pytest.fixture
def page(cli, tmp_path):
    """Write a command's page, and return its address."""

    def write_page(*arguments):
        path = tmp_path / f"{len(list(tmp_path.glob('*.html')))}.html"
        assert cli(*arguments, "--format", "html", "-o", path).exit_code in (0, 1, 3)
        return path.as_uri()

    return write_page


@pytest.fixture
def show(browser, page):
    return lambda *arguments, view="": visit(browser, page(*arguments) + view)


@pytest.fixture
def of_questions(tmp_path):
    config = ("--config", QUESTIONS / "config.yaml", "--work-dir", tmp_path / "work")
    return "questions", *config, "run", "--answers", QUESTIONS / "answers.jsonl"


@pytest.fixture
def of_diff(write):
    claims = json.loads((INCIDENT / "claims/outage.json").read_text(encoding="utf-8"))
    parts = [claim(f"ex:pump-p-101 hasPart ex:part-{letter}") for letter in "abcd"]
    before = [{**each, "o": "4,200 homes"} if each.get("p") == "affected" else each for each in claims]
    after = [*claims[2:], *({**each, "p": "has_part"} for each in parts)]
    folders = (write(f"{name}/outage.json", run).parent for name, run in (("old", before + parts), ("new", after)))
    return "diff", *folders, "--docs", INCIDENT / "docs"


def titles(browser):
    return [each.strip() for each in texts(browser, "#results .title")]


def follow(browser, words):
    """Click a link to another view, and wait until that is drawn."""
    browser.execute_script("window.drawn = false; addEventListener('hashchange', () => { window.drawn = true; })")
    browser.find_element(By.PARTIAL_LINK_TEXT, words).click()
    eventually(lambda: browser.execute_script("return window.drawn"))


def find(browser, words):
    box = browser.find_element(By.NAME, "find")
    box.send_keys(Keys.CONTROL, "a")
    box.send_keys(words)


def counts_by(browser, name):
    """Choose each value of a filter in turn, and count the rows. The filter must have promised that number."""
    counts = {}
    for label in texts(browser, f"select[name={name}] option")[1:]:
        value, promised = re.fullmatch(r"(.*) \((\d+)\)", label).groups()
        Select(browser.find_element(By.NAME, name)).select_by_value(value)
        counts[value] = len(titles(browser))
        assert counts[value] == int(promised)
    if counts:
        Select(browser.find_element(By.NAME, name)).select_by_value("")
    return counts


def test_it_opens_with_the_answers_and_a_false_claim_beside_its_evidence(show, browser):
    show(*OF_INCIDENT)
    assert texts(browser, ".answer h2") == ["True to the source?", "Complete?"]
    assert texts(browser, ".answer .lead") == ["No: 3 of 8 claims are not borne out.", "Not measured."]
    assert texts(browser, f"{OPEN} mark") == ["42,000", "4,200"]
    assert text(browser, f"{OPEN} .quoted") == "The outage lasted 6 hours and affected 4,200 homes."
    costs = [float(each.split()[0][1:]) for each in texts(browser, "#results .cost")]
    assert sum(costs) == pytest.approx(100 - float(text(browser, ".score strong")), abs=0.2)
    assert "incident/claims" in text(browser, "h1") and str(ROOT) not in browser.page_source


def test_failures_are_in_the_terminals_order_and_lead_to_their_claims(show, browser, cli):
    show(*OF_EXAMPLE)
    in_the_terminal = re.findall(r"✗ (.*) \(", cli(*OF_EXAMPLE).stdout)
    assert titles(browser)[: len(in_the_terminal)] == in_the_terminal != []
    assert "suite example. Checks: 30 passed, 6 failed" in text(browser, ".masthead")
    assert "`" not in text(browser, "#results")
    assert "kiln.json:8 supported ex:pump-p-101 installedIn ex:hall-2" in text(browser, f"{OPEN} .claim")
    assert texts(browser, f"{OPEN} mark") == ["stands"]
    follow(browser, "See it in its document")
    assert text(browser, ".chosen").startswith("Pump P-101 is in Hall 2")
    assert "kiln.json:8" in browser.switch_to.active_element.text


def test_rival_claims_stand_together(show, browser):
    show(*OF_EXAMPLE, view="#rule=conflict")
    assert texts(browser, f"{OPEN} .claim mark") == ["1871", "1868"]
    show(*OF_WIKI, view="#rule=source_disagreement")
    assert all(value in text(browser, f"{OPEN} .claim") for value in ("€12,000", "€15,000"))


@pytest.mark.parametrize("command", [OF_EXAMPLE, OF_WIKI, OF_INCIDENT, OF_VALIDATION, "of_questions"])
def test_each_filters_count_equals_the_jsons(show, browser, cli, request, command):
    command = request.getfixturevalue(command) if isinstance(command, str) else command
    report = json.loads(cli(*command, "--format", "json").stdout)
    failed = [each for each in report.get("checks", ()) if each["outcome"] == "fail"]
    findings = report["findings"]
    false = [each for each in findings if each["rule"] in ("claim_contradicted", "claim_unsupported")]
    show(*command)
    assert len(titles(browser)) == len(failed) + len(findings)
    assert counts_by(browser, "rule") == Counter(
        [each["type"] for each in failed] + [each["rule"] for each in findings]
    )

    verdicts = Counter(each.get("verdict", "failed") for each in failed)
    verdicts.update(each["rule"].removeprefix("claim_") for each in false)
    verdicts.update(each["severity"].replace("info", "note") for each in findings if each not in false)
    assert counts_by(browser, "verdict") == verdicts

    dimensions = Counter(each[key] for each in failed for key in ("dimension", "also_in") if key in each)
    dimensions.update("support" for _ in false if "checks" in report)
    assert counts_by(browser, "dimension") == dimensions

    documents = Counter(each["document"] for each in (*failed, *findings) if each["document"])
    pages = ((each["document"], each.get("file", "")) for each in failed)
    documents.update(file[:-3] for document, file in pages if file.endswith(".md") and file[:-3] != document)
    # The citation of a wrong fact has no place in the JSON, and is filed with that fact.
    documents.update(["oakline-ceramics"] if command == OF_WIKI else [])
    assert counts_by(browser, "document") == documents


@pytest.mark.parametrize("command", [OF_EXAMPLE, OF_WIKI, OF_INCIDENT])
def test_the_claims_of_each_verdict_are_as_many_as_in_the_json(show, browser, cli, command):
    support = json.loads(cli(*command, "--format", "json").stdout)["metrics"]["support"]
    show(*command, view="#view=claims")
    counts = counts_by(browser, "verdict")
    counts.pop("not checked", None)
    assert counts == {verdict: count for verdict, count in support.items() if count and verdict != "rate"}


@pytest.mark.parametrize("words", ["zoe ", "ZOË lindstrom", "born in", "born_in  tromso", "ex:zoë-lindström"])
def test_find_shows_the_claim_and_survives_a_reload(show, browser, write, words):
    claims = [claim(f"ex:s{number} owns ex:o{number}") for number in range(120)]
    show("check", write("d.json", [*claims, claim("ex:zoë-lindström bornIn ex:tromsø", h=True, c=0.5)]))
    find(browser, words)
    for _ in range(2):
        assert text(browser, f"{OPEN} .words") == "ex:zoë-lindström bornIn ex:tromsø" and len(titles(browser)) == 1
        assert browser.execute_script("return CSS.highlights.get('found').size") > 0
        browser.refresh()
    assert browser.find_element(By.NAME, "find").get_property("value") == words


def test_the_view_is_in_the_address(show, browser):
    show(*OF_WIKI)
    find(browser, "red link")
    assert titles(browser) == ["kick-off-minutes"]
    follow(browser, "Show all")
    Select(browser.find_element(By.NAME, "dimension")).select_by_value("accuracy")
    browser.find_elements(By.CSS_SELECTOR, "#results summary")[2].click()
    sent, shown = browser.current_url, titles(browser)
    follow(browser, "Links")
    browser.back()
    eventually(lambda: titles(browser) == shown)
    visit(browser, sent)
    assert titles(browser) == shown and texts(browser, f"{OPEN} .title") == [shown[2]]


@pytest.mark.parametrize("view", ["#view=x", "#view=read", "#view=constructor&page=-9&open=%", "#page=99"])
def test_an_address_that_leads_nowhere_shows_the_faults(show, browser, view):
    show(*OF_EXAMPLE, view=view)
    assert titles(browser)[0] == "kiln G3"


def test_a_printout_holds_every_failure_whichever_view_is_open(show, browser, cli, write, tmp_path):
    gold = {slug: {"claims": [item("Ana", "owns", f"Kiln {slug}{n}", f"G{n}") for n in range(40)]} for slug in "ab"}
    write("suite/gold.yaml", {"documents": gold})
    for slug in gold:
        write(f"suite/corpus/{slug}.txt", "Bo has 12 pots. He sells none.")
        write(f"claims/{slug}.json", [claim(("ex:bo", "has", "21 pots"), "Bo has 12 pots")])
    command = ("check", tmp_path / "claims", "--gold", tmp_path / "suite")
    report = json.loads(cli(*command, "--format", "json").stdout)
    faults = [*(each for each in report["checks"] if each["outcome"] == "fail"), *report["findings"]]
    show(*command, view="#view=claims&document=a")
    printout = printed(browser)
    messages = Counter("".join(each["message"].replace("`", "").split()) for each in faults)
    assert len(faults) > 80 and [each for each, count in messages.items() if printout.count(each) < count] == []
    assert "Bohas12pots." in printout and "Wherethepointswent" in printout


def test_with_nothing_measured_there_is_no_score_and_skips_have_their_reason(show, browser, write):
    show("check", write("d.json", [claim("ex:ana owns ex:kiln")]))
    assert "No score" in text(browser, ".score") and "100" not in browser.find_element(By.TAG_NAME, "main").text
    assert "1 skipped: The document's text was not given" in browser.find_element(By.ID, "not-measured").text
    follow(browser, "Claims")
    assert "no anchor" in texts(browser, "#results .tag")


def test_a_failed_gate_is_at_the_top(show, browser):
    show(*OF_INCIDENT, "--gate", "claim_unsupported")
    assert text(browser, ".notice") == "A gate failed: claim_unsupported is 1, and its gate allows 0."


def test_a_wikis_failures_are_filed_under_its_pages(show, browser):
    show(*OF_WIKI, view="#rule=fact_cited&document=oakline-ceramics")
    assert "13 pages, 24 facts" in text(browser, ".masthead")
    assert "The fact oakline_ceramics.employees: 48 is not there" in text(browser, f"{OPEN} .message")
    assert texts(browser, f"{OPEN} mark") == ["84", "48"]
    follow(browser, "See it in its page")
    assert text(browser, ".chosen") == "- oakline.employees: 84 [DOC-06]"
    follow(browser, "Links")
    assert (texts(browser, "#orphans a"), texts(browser, "#red-links a")) == (["kickoff"], ["kick-off-minutes"])


def test_a_large_wikis_graph_has_labels_that_a_phone_can_show(show, browser, write, tmp_path):
    for number in range(150):
        write(f"wiki/page-{number}.md", f"See [[page-{number + 1}]].")
    with screen(browser, 390):
        show("check", tmp_path / "wiki", view="#view=links")
        assert len(texts(browser, ".graph text")) == 151
        assert browser.execute_script("return document.querySelector('.graph').getScreenCTM().a") == pytest.approx(1)


def test_every_quote_is_outlined_whole_though_anchors_overlap(show, browser):
    only = ("--gold", CONTESTED, "--only", "herbarium-sheet")
    show("check", CONTESTED / "reference", *only, view="#view=read&document=herbarium-sheet")
    claims = json.loads((CONTESTED / "reference/herbarium-sheet.json").read_text(encoding="utf-8"))
    pieces = []
    for each, row in zip(claims, browser.find_elements(By.CSS_SELECTOR, "#results summary"), strict=True):
        if each.get("a"):
            row.click()
            pieces.append(texts(browser, ".chosen"))
            assert "".join(pieces[-1]) == each["a"]
    assert max(map(len, pieces)) > 1


def test_offsets_hold_after_emoji_and_in_a_long_document(show, browser, write):
    source = "😀𝔸 Filler goes here. " * 2000 + "The kiln holds 48 tiles. " + "More of it follows. " * 500
    claims = write("d.json", [claim(("ex:kiln", "holds", "😀 84 tiles"), "The kiln holds 48 tiles")])
    show("check", claims, "--doc", write("d.txt", source), view="#rule=claim_contradicted")
    assert [each[:2] for each in texts(browser, f"{OPEN} mark")] == ["84", "48"]
    follow(browser, "See it in its document")
    assert texts(browser, ".text") == [source]
    in_sight = """const boxOf = (selector) => document.querySelector(selector).getBoundingClientRect();
        const [mark, pane] = [boxOf(".chosen"), boxOf(".text")];
        return pane.top <= mark.top && mark.bottom <= pane.bottom"""
    eventually(lambda: browser.execute_script(in_sight), seconds=5)


def test_the_keyboard_reaches_a_fault_and_its_source(show, browser):
    def tab_to(words):
        for _ in range(40):
            ActionChains(browser).send_keys(Keys.TAB).perform()
            is_uncovered = """const box = document.activeElement.getClientRects()[0];
                const onTop = document.elementFromPoint(box.left + 4, Math.max(0, box.top) + 4);
                return document.activeElement.contains(onTop)"""
            assert browser.execute_script(is_uncovered)
            if words in browser.switch_to.active_element.text:
                return ActionChains(browser).send_keys(Keys.ENTER).perform()
        return pytest.fail(f"Tab never came to {words}")

    with screen(browser, 390):
        show(*OF_INCIDENT)
        tab_to("Pump P-107 was damaged")
        eventually(lambda: "not" in texts(browser, f"{OPEN} mark"))
        tab_to("See it in its document")
        eventually(lambda: text(browser, ".chosen") == "Pump P-107 was not damaged.")


def test_a_diff_has_its_summary_its_renames_and_both_sides(show, browser, cli, of_diff):
    found = json.loads(cli(*of_diff, "--format", "json").stdout)
    show(*of_diff)
    assert texts(browser, ".answer h2") == ["What changed?", "Is it truer to the source?"]
    assert text(browser, "#renames tbody") == "hasPart has_part predicate 4" and "has_part" not in text(
        browser, "#results"
    )
    assert texts(browser, f"{OPEN} .label b") == ["Before", "After", "The source"]
    assert texts(browser, f"{OPEN} mark") == ["4,200", "42,000", "4,200"]
    assert counts_by(browser, "kind") == Counter(each["kind"] for each in found["changes"])
    effects = Counter(effect.replace("_", " ") for each in found["changes"] for effect in each["effects"])
    assert counts_by(browser, "effect") == effects != {}


def test_accuracy_from_labels_is_among_the_answers(show, browser, cli, tmp_path):
    labels = tmp_path / "labels.jsonl"
    assert cli("review", *OF_INCIDENT[1:], "--labels", labels, "--sheet").exit_code == 0
    rows = [{**json.loads(line), "label": "right"} for line in labels.read_text(encoding="utf-8").splitlines()]
    labels.write_text("".join(json.dumps(row) + "\n" for row in rows))
    show(*OF_INCIDENT, "--labels", labels)
    answers = dict(zip(texts(browser, ".answer h2"), texts(browser, ".answer .lead"), strict=True))
    assert answers["Accuracy?"].startswith("100.0%") and "3 of the 6" in answers["Does kgeval agree with you?"]


def test_a_question_set_lists_its_questions_and_has_the_terminals_tables(show, browser, cli, of_questions):
    tables = metric_tables(json.loads(cli(*of_questions, "--format", "json").stdout)["metrics"])
    show(*of_questions)
    cells = [cell for table in tables for row in table.rows for cell in row]
    assert Counter(texts(browser, ".figures tbody :is(th, td)")) == Counter(cells) != {}
    assert "Who directed Paper Orchard?" in titles(browser) and "38 questions" in text(browser, ".masthead")


def test_markup_is_text(show, browser, write):
    claims = write("d.json", [claim((MARKUP, MARKUP, MARKUP), MARKUP[3:30])])
    show("check", claims, "--doc", write("d.txt", f"Ana wrote {MARKUP}."), view="#view=claims")
    assert text(browser, f"{OPEN} .claim .words") == f"{MARKUP} {MARKUP} {MARKUP}"
    find(browser, MARKUP)
    follow(browser, "See it in its document")
    assert (texts(browser, ".text"), texts(browser, "img")) == ([f"Ana wrote {MARKUP}."], [])


def test_a_long_list_is_drawn_a_page_at_a_time(show, browser, write):
    show("check", write("d.json", [claim(f"ex:s{n} owns ex:o{n}", "a") for n in range(2000)]), view="#view=claims")
    assert len(texts(browser, "*")) < 1500 and text(browser, "#status") == "2,000 claims"
    follow(browser, "Next")
    assert titles(browser)[0] == "ex:s50 owns ex:o50"
    find(browser, "ex:s42")
    assert titles(browser)[0] == "ex:s42 owns ex:o42"


def test_with_no_script_the_faults_and_their_passages_are_still_there(show, browser):
    browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": True})
    try:
        show(*OF_INCIDENT)
        shown = browser.find_element(By.TAG_NAME, "main").text
    finally:
        browser.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": False})
    assert all(part in shown for part in ("With no script", "Pump P-107 was not damaged.", "Where the points went"))


def test_every_view_is_accessible_and_fits_a_phone(page, browser, write, of_diff, of_questions):
    wiki, example, validation = page(*OF_WIKI), page(*OF_EXAMPLE), page(*OF_VALIDATION)
    long_name = page("check", write(f"{'x' * 150}.json", [claim(f"ex:{'y' * 300} owns ex:kiln")]))
    urls = [page(*OF_INCIDENT), page(*of_diff), f"{page(*of_questions)}#view=score", validation, wiki, long_name]
    urls += [f"{validation}#view=checked", f"{wiki}#view=links", f"{long_name}#view=documents"]
    urls += [f"{wiki}#view=read&document=oakline-ceramics", f"{example}#view=claims", f"{example}#view=score"]
    assert_reads_well(browser, urls)


def test_the_accessibility_checker_can_fail(show, browser):
    show(*OF_INCIDENT)
    browser.execute_script("document.querySelector('h1').style.color = '#eee'")
    assert "color-contrast" in accessibility_faults(browser)
