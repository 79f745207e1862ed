"""The server's pages, in a browser."""

import json
import threading

import pytest
from browsing import MARKUP, assert_reads_well, printed, screen, text, texts, visit
from contest_support import (
    KEY,
    contest_server,
    eventually,
    example_claims,
    example_completion,
    example_slug,
    server_in_thread,
)
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select
from support import EXAMPLE, claim, scripted_server

import kgeval

pytestmark = pytest.mark.heavy
# The model named `slow` answers once this is set.
RELEASED = threading.Event()


def answer(_, body):
    request = json.loads(body)
    if request["model"] == "slow":
        RELEASED.wait(60)
    if request["model"] in ("500", "401") and example_slug(request) == "tove":
        return int(request["model"]), {}, {}
    return example_completion(request)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    with scripted_server(answer) as url:
        models = {f"org/{name}": {"model": name, "base_url": url, "retries": 0} for name in ("m", "slow", "500", "401")}
        (folder / "models.json").write_text(json.dumps({"models": models}))
        with contest_server(EXAMPLE, folder, "--models", folder / "models.json") as running:
            yield running


def finished_run(server, name="runner", **options):
    run = server.start(name).answer(example_claims, **options)
    assert run.finish().status == 200
    return run.id


def start_from_the_form(browser, url, model, key=KEY):
    browser.get(f"{url}/models")
    browser.find_element(By.LINK_TEXT, model).click()
    Select(browser.find_element(By.NAME, "tier")).select_by_value("full")
    browser.find_element(By.NAME, "key").send_keys(key)
    browser.find_element(By.TAG_NAME, "button").click()


def test_the_front_page_gives_the_task_the_score_and_both_ways_in(browser, server):
    browser.get(server.url)
    assert texts(browser, "#about h2") == ["The task", "The score", "Two ways to enter"]
    links = browser.find_elements(By.CSS_SELECTOR, "#about a")
    assert [each.get_dom_attribute("href") for each in links] == ["/agent", "/models"]


def test_a_run_moves_from_the_provisional_board_to_the_standings_without_a_reload(browser, server):
    browser.get(server.url)
    run = server.start("mover").answer(example_claims, most=1)
    so_far = kgeval.check(EXAMPLE / "claims", EXAMPLE, only=["kiln"]).score
    eventually(lambda: f"{so_far:.1f}" in text(browser, "#provisional"))
    assert "1 of 2" in text(browser, "#provisional") and "mover" not in text(browser, "#standings")

    finished = run.answer(example_claims).finish().json
    eventually(lambda: "mover" in text(browser, "[data-tier=full]"))
    assert "mover" not in text(browser, "#provisional")
    row = browser.find_element(By.XPATH, "//tr[.//bdi='mover']")
    assert f"{finished['score']:.1f}" in row.text and "{:.1f} to {:.1f}".format(*finished["interval"]) in row.text
    browser.find_element(By.CSS_SELECTOR, "[data-tier=full] summary").click()
    assert "91%" in browser.find_element(By.CSS_SELECTOR, "[data-tier=full] details tbody tr").text


def test_a_refresh_keeps_focus_scroll_and_what_is_open(browser, server):
    low = finished_run(server, "low", most=1)
    with screen(browser, 390):
        browser.get(server.url)
        browser.find_element(By.CSS_SELECTOR, "[data-tier=full] summary").click()
        state = """return [document.activeElement.getAttribute("href"), scrollY > 0,
            document.querySelector("[data-tier=full] details[open] .scroll").scrollLeft]"""
        browser.execute_script(f"""document.querySelector("details[open] .scroll").scrollLeft = 50;
            document.querySelector("a[href='/runs/{low}']").focus()""")
        finished_run(server, "high")
        eventually(lambda: "high" in text(browser, "#standings"))
        assert browser.execute_script(state) == [f"/runs/{low}", True, 50]


def test_two_runs_of_one_name_are_told_apart_and_compared(browser, server):
    first, second = finished_run(server, "twin"), finished_run(server, "twin")
    with screen(browser, 390):
        browser.get(server.url)
        table = browser.find_element(By.CSS_SELECTOR, "[data-tier=full] .scroll")
        assert table.get_property("scrollWidth") == table.get_property("clientWidth")
    assert first[:6] in text(browser, ".standings") and second[:6] in text(browser, ".standings")
    browser.find_element(By.CSS_SELECTOR, f"a.level[href$='second={first}']").click()
    assert f"twin {first[:6]} can't be told from twin {second[:6]}" in text(browser, "#verdict")

    worse = finished_run(server, "worse", most=0)
    browser.get(f"{server.url}/runs/{worse}")
    browser.find_element(By.LINK_TEXT, "Compare with another run").click()
    Select(browser.find_element(By.NAME, "first")).select_by_value(first)
    browser.find_element(By.TAG_NAME, "button").click()
    eventually(
        lambda: (
            f"The difference is −{server.status(first)['report']['totals']['score']:.1f}" in text(browser, "#verdict")
        )
    )


def test_a_run_shows_its_worst_document_its_findings_and_its_calls(browser, server):
    run = server.start()
    run.submit(run.next()["slug"], example_claims("kiln"), input_tokens=1234)
    browser.get(run.finish().json["report_url"])
    assert "Never submitted" in text(browser, ".notice")
    assert text(browser, ".scores tbody tr:first-child").startswith("tove not submitted 0.0 −")
    assert "coverage Facts of the gold that were recovered" in text(browser, ".dimensions tbody tr:first-child")
    assert all(part in printed(browser) for part in ("anchor_not_found", "Documents,worstfirst", "1,234"))

    browser.find_element(By.CSS_SELECTOR, ".scores a[href*='view=faults']").click()
    eventually(lambda: "ex:pump-p-101 installedIn ex:hall-2" in text(browser, "#results .claim"))
    browser.find_element(By.LINK_TEXT, "See it in its document").click()
    eventually(lambda: texts(browser, ".text") == [(EXAMPLE / "corpus/kiln.txt").read_text(encoding="utf-8")])

    browser.find_element(By.PARTIAL_LINK_TEXT, "Wire log").click()
    eventually(lambda: browser.find_elements(By.LINK_TEXT, "kiln"))
    browser.find_element(By.LINK_TEXT, "kiln").click()
    (reply,) = texts(browser, "#reply pre")
    assert json.loads(reply) == example_claims("kiln") and len(reply.splitlines()) == len(example_claims("kiln"))


def test_a_run_with_failed_calls_is_headlined_as_it_is_ranked(browser, server):
    status = server.ended(server.start_hosted("org/500"))
    totals = status["report"]["totals"]
    browser.get(f"{server.url}/runs/{status['run_id']}")
    assert text(browser, ".score strong") == f"{totals['score_range'][0]:.1f}" != f"{totals['score']:.1f}"
    assert text(browser, ".notice") == "1 of 2 calls to the model failed: the server answered 500."
    assert sum(totals["lost"].values()) == pytest.approx(100 - totals["score_range"][0], abs=0.06)
    for path in ("/", "/models/org/500"):
        browser.get(server.url + path)
        row = browser.find_element(By.XPATH, f"//tr[.//a[@href='/runs/{status['run_id']}']]").text
        assert f"{totals['score_range'][0]:.1f}" in row and f"{totals['score']:.1f}" not in row


def test_a_hosted_run_against_llama_cpp_can_be_watched_and_read(browser, llama_url, write, tmp_path):
    settings = {"model": "m", "base_url": llama_url, "sampling": {"temperature": 0, "max_tokens": 24}, "concurrency": 1}
    with server_in_thread(EXAMPLE, tmp_path, models=write("m.yaml", {"models": {"local": settings}})) as (
        server,
        contest,
    ):
        start_from_the_form(browser, server.url, "local")
        eventually(lambda: "Under way" in text(browser, "#progress"))
        eventually(lambda: texts(browser, ".score strong"), seconds=240)
        (run,) = contest.runs.finished()
        assert text(browser, ".score strong") == f"{run.totals.score:.1f}"
        browser.find_element(By.PARTIAL_LINK_TEXT, "Wire log").click()
        eventually(lambda: browser.find_element(By.ID, "wire-log").is_displayed())
        browser.find_element(By.CSS_SELECTOR, "#wire-log a").click()
        raw = json.loads(contest.runs.assignment(run.id, "kiln").delivery.reply)
    assert text(browser, "#reply pre") == " ".join(raw["choices"][0]["message"]["content"].split()) != ""
    assert "Ana Ruiz leads Project Kiln" in text(browser, "#request pre")
    assert raw["id"] not in browser.page_source


def test_a_wrong_key_keeps_the_form_and_a_second_start_goes_to_the_run(browser, server):
    start_from_the_form(browser, server.url, "org/slow", key="wrong")
    eventually(lambda: "not valid" in text(browser, "[role=alert]"))
    assert browser.find_element(By.NAME, "tier").get_property("value") == "full"
    try:
        start_from_the_form(browser, server.url, "org/slow")
        eventually(lambda: "/runs/" in browser.current_url)
        address = browser.current_url
        start_from_the_form(browser, server.url, "org/slow")
        eventually(lambda: browser.current_url == address)
        assert "0 of 2" in text(browser, "#progress")
    finally:
        RELEASED.set()
    eventually(lambda: text(browser, ".score strong") == f"{kgeval.check(EXAMPLE / 'claims', EXAMPLE).score:.1f}")


def test_markup_in_names_documents_and_claims_is_shown_as_text(browser, write, tmp_path):
    write("suite/gold.yaml", {"name": MARKUP, "documents": {"d": {}}})
    write("suite/corpus/d.txt", f"Ana wrote {MARKUP} on a wall.")
    claims = [claim((MARKUP, MARKUP, MARKUP), MARKUP[3:30]), claim("ex:ana wrote ex:it", f"{MARKUP}!")]
    with server_in_thread(tmp_path / "suite", tmp_path / "data") as (server, _):
        run = server.start(MARKUP).answer(lambda _: claims)
        report_url = run.finish().json["report_url"]
        compared = f"{server.url}/compare?first={run.id}&second={run.id}"
        for url in (server.url, compared, f"{report_url}/calls/d", f"{report_url}#view=read&document=d"):
            visit(browser, url)
            assert MARKUP in texts(browser, "main bdi")
            assert not texts(browser, "img, script:not([src], [type])")
    assert texts(browser, ".text") == [f"Ana wrote {MARKUP} on a wall."]
    assert text(browser, "#results li:first-child .title").startswith(f"{MARKUP} {MARKUP} {MARKUP}")


def test_the_agents_prompt_names_this_server_and_can_be_copied(browser, server):
    browser.get(f"{server.url}/agent")
    browser.find_element(By.LINK_TEXT, "full").click()
    browser.find_element(By.TAG_NAME, "button").click()
    selected = browser.execute_script("return getSelection().toString()")
    assert f"curl -sS {server.url}/api/v1/predabench/runs " in selected and '"tier": "full"' in selected


def test_every_page_is_accessible_and_fits_a_phone(browser, server):
    run, other = finished_run(server, "x" * 100), finished_run(server, most=1)
    failed, stopped = (server.ended(server.start_hosted(model))["run_id"] for model in ("org/500", "org/401"))
    paths = ["/", "/agent", "/models", "/models/org/500", f"/compare?first={run}&second={other}"]
    paths += [f"/runs/{each}" for each in (run, failed, stopped, server.start().id, f"{stopped}/calls/kiln")]
    paths += [f"/runs/{run}#view={view}" for view in ("faults", "wire")]
    assert_reads_well(browser, [server.url + path for path in paths])
