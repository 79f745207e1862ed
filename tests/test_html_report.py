import pytest
from browsing import MARKUP, texts
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from support import EXAMPLE, ROOT, claim

pytestmark = pytest.mark.heavy


@pytest.fixture
def show(cli, browser, tmp_path):
    def open_report(*arguments):
        assert cli("check", *arguments, "--format", "html", "-o", tmp_path / "report.html").exit_code in (0, 1)
        browser.get((tmp_path / "report.html").as_uri())
        assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0

    return open_report


def visible(browser):
    return texts(browser, ".document:not([hidden]) > summary bdi")


def test_documents_anchors_misses_contradictions_and_filters(show, browser):
    show(EXAMPLE / "claims", "--gold", EXAMPLE)
    assert "Ana Ruiz leads Project Kiln" in texts(browser, "mark")
    assert "G3" in texts(browser, ".missed bdi")
    assert texts(browser, ".conflict b") == ["1868", "1871"]
    assert visible(browser) == ["kiln", "tove"]
    Select(browser.find_element(By.NAME, "dimension")).select_by_visible_text("temporal")
    assert visible(browser) == ["tove"]
    browser.find_element(By.NAME, "words").send_keys("oakline")
    assert visible(browser) == []


def test_a_wikis_link_graph(show, browser):
    suite = ROOT / "fixtures" / "wiki"
    show(suite / "damaged", "--gold", suite)
    assert (texts(browser, ".graph .orphan title"), texts(browser, ".graph .red title")) == (
        ["kickoff"],
        ["kick-off-minutes"],
    )
    assert texts(browser, ".conflict b") == ["€12,000", "€15,000"]


def test_markup_is_text(show, browser, write):
    show(
        write("d.json", [claim((MARKUP, MARKUP, MARKUP), MARKUP[3:30])]),
        "--doc",
        write("d.txt", f"Ana wrote {MARKUP}."),
    )
    assert (texts(browser, ".claims bdi"), texts(browser, "img")) == ([MARKUP] * 3, [])


def test_ten_thousand_claims(show, browser, write):
    rows = [
        {"slug": f"d{d}", "claims": [claim(f"ex:s{d}x{n} owns ex:o{n}", "a") for n in range(100)]} for d in range(100)
    ]
    show(write("all.jsonl", rows))
    assert len(texts(browser, ".claims li")) == 10_000
    browser.find_element(By.NAME, "words").send_keys("ex:s42x7 ")
    assert visible(browser) == ["d42"]
