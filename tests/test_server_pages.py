import json

import pytest
from browsing import MARKUP, texts
from contest_support import KEY, contest_server, eventually, example_claims, example_completion
from selenium.webdriver.common.by import By
from support import EXAMPLE, claim, scripted_server

import kgeval

pytestmark = pytest.mark.heavy


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    with scripted_server(lambda _, body: example_completion(json.loads(body))) as url:
        (folder / "models.json").write_text(json.dumps({"models": {"org/m": {"model": "m", "base_url": url}}}))
        with contest_server(EXAMPLE, folder, "--models", folder / "models.json") as running:
            yield running


def test_a_run_moves_from_the_provisional_board_to_the_standings_without_a_reload(browser, server):
    browser.get(server.url)
    run = server.start("mover").answer(example_claims, most=1)
    so_far = kgeval.check(EXAMPLE / "claims", EXAMPLE, only=["kiln"]).score
    eventually(lambda: f"{so_far:.1f}" in texts(browser, "#provisional")[0])
    assert "1 of 2" in texts(browser, "#provisional")[0] and "mover" not in texts(browser, "#standings")[0]

    finished = run.answer(example_claims).finish().json
    eventually(lambda: "mover" in texts(browser, "[data-tier=full]")[0])
    assert "mover" not in texts(browser, "#provisional")[0]
    row = browser.find_element(By.XPATH, "//tr[.//bdi='mover']")
    assert f"{finished['score']:.1f}" in row.text and "{:.1f} to {:.1f}".format(*finished["interval"]) in row.text
    coverage, bar = finished["breakdown"]["coverage"], row.find_element(By.CSS_SELECTOR, "[title^=coverage]")
    drawn = bar.find_element(By.TAG_NAME, "span").size["width"] / bar.size["width"]
    assert drawn == pytest.approx(coverage["earned"] / coverage["possible"], abs=0.03)


def test_a_report_shows_documents_anchors_findings_and_the_wire_log(browser, server):
    run = server.start()
    run.submit(run.next()["slug"], example_claims("kiln"), input_tokens=1234)
    browser.get(run.finish().json["report_url"])
    text = (EXAMPLE / "corpus/kiln.txt").read_text(encoding="utf-8")
    assert texts(browser, ".text") == [text]
    quotes = [each["a"] for each in example_claims("kiln") if each.get("a") and each["a"] in text]
    covered = {place for quote in quotes for place in range(text.index(quote), text.index(quote) + len(quote))}
    assert "".join(texts(browser, ".text mark")) == "".join(text[place] for place in sorted(covered))
    assert "anchor_not_found" in texts(browser, ".findings")[0]
    kiln, tove = texts(browser, "#wire-log tbody tr")
    assert "1,234" in kiln and "self-reported" in kiln and "not submitted" in tove


def test_markup_in_names_documents_and_claims_is_shown_as_text(browser, write, tmp_path):
    write("suite/gold.yaml", {"name": MARKUP, "documents": {"d": {}}})
    write("suite/corpus/d.txt", f"Ana wrote {MARKUP} on a wall.")
    claims = [claim((MARKUP, MARKUP, MARKUP), MARKUP[3:30]), claim("ex:ana wrote ex:it", f"{MARKUP}!")]
    with contest_server(tmp_path / "suite", tmp_path / "data") as server:
        report_url = server.start(MARKUP).answer(lambda _: claims).finish().json["report_url"]
        for url in (server.url, report_url):
            browser.get(url)
            assert MARKUP in texts(browser, "main bdi")
            assert not texts(browser, "img, script:not([src])")
    assert texts(browser, ".text") == [f"Ana wrote {MARKUP} on a wall."]
    assert texts(browser, ".claims li:first-child bdi") == [MARKUP] * 3


def test_a_key_holder_starts_a_run_from_the_models_page(browser, server):
    def start_with(key):
        browser.get(f"{server.url}/models")
        browser.find_element(By.LINK_TEXT, "org/m").click()
        browser.find_element(By.NAME, "key").send_keys(key)
        browser.find_element(By.TAG_NAME, "button").click()

    start_with("wrong")
    eventually(lambda: "not valid" in "".join(texts(browser, "[role=alert]")))
    start_with(KEY)
    eventually(lambda: texts(browser, ".score strong"))
    assert texts(browser, ".score strong") == [f"{kgeval.check(EXAMPLE / 'claims', EXAMPLE, tier='quick').score:.1f}"]
    assert '"role": "system"' in texts(browser, ".wire pre")[0]


def test_the_agents_prompt_names_this_server_and_can_be_copied(browser, server):
    browser.get(f"{server.url}/agent")
    browser.find_element(By.LINK_TEXT, "full").click()
    browser.find_element(By.TAG_NAME, "button").click()
    selected = browser.execute_script("return getSelection().toString()")
    assert f"curl -sS {server.url}/api/v1/predabench/runs " in selected and '"tier": "full"' in selected


def test_pages_load_nothing_from_elsewhere_and_fit_a_phone(browser, server):
    finished = server.start().answer(example_claims)
    finished.finish()
    browser.get("about:blank")
    browser.get_log("browser")
    metrics = {"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    try:
        for path in ("/", "/agent", "/models", "/models/org/m", f"/runs/{finished.id}", f"/runs/{server.start().id}"):
            browser.get(server.url + path)
            loaded = browser.execute_script("return performance.getEntriesByType('resource').map((each) => each.name)")
            assert loaded and all(name.startswith(f"{server.url}/") for name in loaded)
            assert browser.execute_script("return document.documentElement.scrollWidth") <= 390, path
            assert browser.get_log("browser") == []
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
