"""A real browser, kept to loopback."""

import base64
import io
import shutil
import unicodedata
from contextlib import contextmanager

import pytest
from pypdf import PdfReader
from selenium import webdriver
from support import heavy_part

MARKUP = '</pre></div><img src=x onerror="document.title=1"><script>document.title=1</script> & {{ 7*7 }}'
QUIET = (
    "--headless=new",
    "--no-sandbox",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-sync",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1280,900",
)


def chromium():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("chromium and chromedriver are not installed")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for argument in QUIET:
        options.add_argument(argument)
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def texts(browser, selector):
    """Read in one step, since a live part may be replaced between two."""
    script = "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)"
    return browser.execute_script(script, selector)


def text(browser, selector):
    """The text of all that a selector finds, with one space for any white space."""
    return " ".join(" ".join(texts(browser, selector)).split())


def visit(browser, url):
    """Load a page anew, even if only what follows the # differs."""
    browser.get("about:blank")
    browser.get(url)


def printed(browser):
    """The text of the page's printout, with no white space, since lines break anywhere."""
    pages = PdfReader(io.BytesIO(base64.b64decode(browser.print_page()))).pages
    without_ligatures = unicodedata.normalize("NFKC", "".join(page.extract_text() for page in pages))
    return "".join(without_ligatures.split())


@contextmanager
def screen(browser, width, scheme="light"):
    metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.execute_cdp_cmd(
        "Emulation.setEmulatedMedia", {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
    )
    try:
        yield
    finally:
        browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
        browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})


def accessibility_faults(browser):
    """What axe-core finds, of any impact: each rule that is broken, with the first element that breaks it."""
    browser.execute_script(heavy_part("axe.min.js").read_text(encoding="utf-8"))
    violations = browser.execute_script("return axe.run().then((results) => results.violations)")
    return {each["id"]: each["nodes"][0]["html"] for each in violations}


def assert_reads_well(browser, urls):
    """Each page passes axe-core and fits, on a wide light screen and on a dark phone, with no error and no request."""
    browser.get_log("browser")
    for width, scheme in ((1280, "light"), (390, "dark")):
        with screen(browser, width, scheme):
            for url in urls:
                visit(browser, url)
                loaded = browser.execute_script(
                    "return performance.getEntriesByType('resource').map((each) => each.name)"
                )
                assert all(name.startswith("http://127.0.0.1:") for name in loaded)
                assert browser.get_log("browser") == [], url
                assert browser.execute_script("return document.documentElement.scrollWidth") <= width, url
                assert accessibility_faults(browser) == {}, (url, width)
