"""How long the HTML report takes to open and to answer, in headless Chromium.

PYTHONPATH=tests python -m benchmarks.pages [DOCUMENTSxCLAIMS ...]
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.workload import write_workload
from browsing import chromium

SIZES = ("200x50", "1x10000", "2000x50")
REPEATS = 5
# Each step ends when the frame after it has been drawn.
TIMED = """
const done = arguments[arguments.length - 1];
const start = %s;
%s;
requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
"""
TYPE = """
const find = document.forms.filters.find;
find.value = "%s";
find.dispatchEvent(new Event("input", { bubbles: true }))"""
GO = "history.replaceState(null, '', '%s'); dispatchEvent(new Event('hashchange'))"
STEPS = {
    "first search": TYPE % "born in 19",
    "next search": TYPE % "born in 195",
    "filter": GO % "#view=claims&verdict=supported",
    "read a document": GO % "#view=read&document=d0",
}


def write_report(folder, documents, size):
    write_workload(folder, documents, size, gold_size=size // 5)
    report = folder / "report.html"
    arguments = ["check", folder / "claims", "--gold", folder, "--format", "html", "-o", report]
    assert subprocess.run([sys.executable, "-m", "kgeval", *arguments], check=False).returncode in (0, 1)
    return report


def milliseconds(browser, report):
    browser.get("about:blank")
    browser.get(report.as_uri())
    times = {"open": browser.execute_async_script(TIMED % (0, ""))}
    for name, step in STEPS.items():
        times[name] = browser.execute_async_script(TIMED % ("performance.now()", step))
    assert browser.execute_script("return document.querySelectorAll('.text mark').length") > 0
    return times


def main(sizes):
    with chromium() as browser:
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                report = write_report(Path(folder), *map(int, size.split("x")))
                runs = [milliseconds(browser, report) for _ in range(REPEATS)]
                medians = ", ".join(f"{name} {median(run[name] for run in runs):,.0f} ms" for name in runs[0])
                print(f"{size}: {report.stat().st_size / 1e6:.1f} MB, {medians}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or SIZES)
