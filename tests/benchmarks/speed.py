"""kgeval as a whole process, beside a baseline (rdflib and pySHACL) and a floor (bare Oxigraph) on its own export.

PYTHONPATH=tests python -m benchmarks.speed [small-file] [one-document] [wiki] [claims] [million] [stored]
    [load] [awkward-wikis] [hub] [support] [judge] [validate]
"""

import compileall
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil
from benchmarks.workload import write_awkward_wikis, write_hub, write_wiki, write_workload

import kgeval
from kgeval.bundled import FIXTURES, SHAPES

ROOT = Path(__file__).parents[2]
SCRATCH = tempfile.TemporaryDirectory()
ABOUT_ONE_SUBJECT = ("claims-about", "contradictions", "evidence", "history", "timeline", "who-says")
OWN_QUERY = "SELECT * { $subject ?p ?o }"


class Cost(NamedTuple):
    seconds: float
    # The peak of the resident memory of the process and all of its workers, together.
    bytes: int

    def __str__(self):
        return f"{self.seconds:.1f} s and {self.bytes / 1e9:.2f} GB"


def cost(*arguments):
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            process.wait(0.25)
    assert process.returncode in (0, 1)
    return Cost(time.perf_counter() - started, peak)


def typical_seconds(*arguments):
    """For commands that are over too soon to be sampled."""

    def once():
        started = time.perf_counter()
        assert subprocess.run([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL).returncode in (0, 1)
        return time.perf_counter() - started

    return median(once() for _ in range(7))


@cache
def workload(claims, in_one_document=False):
    folder = Path(SCRATCH.name) / f"{claims}-{in_one_document}"
    return write_workload(folder, *((1, claims, claims // 10) if in_one_document else (claims // 20,)))


@cache
def check(folder, *options):
    return cost("-m", "kgeval", "check", folder / "claims", "--gold", folder, "--format", "json", *options)


def exported(folder):
    check(folder, "--export", folder / "export", "--engine", "native")
    rows = (folder / "export" / "checks.jsonl").read_text().splitlines()
    return folder / "export" / "dataset.nq", [json.loads(row)["query"] for row in rows]


def baseline(dataset, queries):
    import pyshacl
    import rdflib

    started = time.perf_counter()
    graphs = rdflib.Dataset().parse(dataset, format="nquads")
    assert any([graphs.query(query).askAnswer for query in queries])  # noqa: C419
    pyshacl.validate(graphs, shacl_graph=str(SHAPES / "claims.ttl"))
    return time.perf_counter() - started


def floor(dataset, queries):
    import pyoxigraph

    started, store = time.perf_counter(), pyoxigraph.Store()
    store.bulk_load(path=dataset)
    assert any([bool(store.query(query)) for query in queries])  # noqa: C419
    return time.perf_counter() - started


def small_file():
    example = FIXTURES / "example"
    command = ("-m", "kgeval", "check", example / "claims" / "tove.json", "--gold", example, "--only", "tove")
    ours, theirs = typical_seconds(*command), typical_seconds("-c", "import pyshacl")
    yield f"one small file: {ours:.2f} s, or {ours / theirs:.1f} times importing pySHACL"


def one_document():
    tenth, whole = (check(workload(size, in_one_document=True)) for size in (2000, 20_000))
    yield f"one document of 20,000 claims: {whole}; {whole.seconds / tenth.seconds:.1f} times a tenth of it"


def wiki():
    folders = (write_wiki(Path(SCRATCH.name) / f"wiki-{size}", size) for size in (1000, 10_000))
    tenth, whole = (cost("-m", "kgeval", "check", folder) for folder in folders)
    yield f"a wiki of 10,000 pages: {whole}; {whole.seconds / tenth.seconds:.1f} times a tenth of it"


def claims():
    small, large = check(workload(10_000)), check(workload(100_000), "--engine", "native")
    bare, theirs = floor(*exported(workload(100_000))), baseline(*exported(workload(10_000)))
    yield f"10,000 claims: {small}; the baseline takes {theirs:.0f} s, or {theirs / small.seconds:.1f} times as long"
    yield (
        f"100,000 claims, native: {large}; {10 * theirs / large.seconds:.1f} times the baseline's rate; "
        f"{large.seconds / bare:.1f} times the floor's {bare:.1f} s"
    )


def support():
    planted = ROOT / "tests" / "data" / "planted"
    for name, arguments in (
        ("reworded claims on eight documents", (planted / "reworded", "--docs", planted / "corpus")),
        ("the contested suite", (FIXTURES / "contested" / "reference", "--gold", "contested")),
    ):
        on, off = (typical_seconds("-m", "kgeval", "check", *arguments, *more) for more in ((), ("--no-support",)))
        yield f"{name}: {on:.2f} s, or {on / off:.2f} times the time with --no-support"
    for name, folder in (
        ("10,000 claims", workload(10_000)),
        ("one source of 500 pages", workload(20_000, in_one_document=True)),
    ):
        on, off = check(folder), check(folder, "--no-support")
        yield f"{name}: {on}, or {on.seconds / off.seconds:.2f} times the time with --no-support"


def judge():
    """The local judge, beside its own model when that reads each claim against every window of the source."""
    from kgeval.judges.entailment import EntailmentModel
    from kgeval.judges.local import CLAIMS_MODEL

    planted = ROOT / "tests" / "data" / "planted"
    # The documents are short, so they are joined into one source of a usual length.
    source = "\n\n".join(path.read_text(encoding="utf-8") for path in sorted((planted / "corpus").iterdir()))
    rows = [row for path in sorted((planted / "reworded").iterdir()) for row in json.loads(path.read_text())]
    model, said = EntailmentModel(CLAIMS_MODEL, quick=True), source.split()
    windows = [" ".join(said[start : start + 300]) for start in range(0, len(said), 250)]
    started = time.perf_counter()
    model.read((window, " ".join(str(row[key]) for key in "spo")) for row in rows[:8] for window in windows)
    theirs = 8 / (time.perf_counter() - started)
    started, settings = time.perf_counter(), kgeval.JudgeSettings("local", cache=Path(SCRATCH.name) / "verdicts.sqlite")
    kgeval.check({"all": rows}, docs={"all": source}, judge=settings)
    ours = len(rows) / (time.perf_counter() - started)
    yield f"{len(said):,} words: {ours:.2f} claims a second, or {ours / theirs:.1f} times the rate on every window"


def validate():
    """A user's shapes on RDF, in which one node of a thousand is at fault."""
    prefixes = "@prefix ex: <http://example.org/> . @prefix sh: <http://www.w3.org/ns/shacl#> .\n"

    def saved(name, text):
        (Path(SCRATCH.name) / name).write_text(prefixes + text)
        return Path(SCRATCH.name) / name

    def readings(count, more=""):
        rows = (
            f"ex:r{at} a ex:Reading ; ex:share {0.5 if at % 1000 else 1.5} {more.format(at)} .\n" for at in range(count)
        )
        return saved(f"{count}.ttl", "".join(rows))

    shape, command = "ex:S sh:targetClass ex:Reading ; {} .", ("-m", "kgeval", "validate", "--format", "json")
    core = "sh:property [ sh:path ex:share ; sh:maxInclusive 1 ]"
    select = 'sh:sparql [ sh:select "SELECT $this { $this <http://example.org/share> ?v FILTER (?v > 1) }" ]'
    twins = (saved(name, shape.format(each)) for name, each in (("select.ttl", select), ("core.ttl", core)))
    slow, quick = (typical_seconds(*command, readings(10_000), "--shapes", each) for each in twins)
    yield f"a SPARQL constraint on 10,000 nodes: {slow:.1f} s, or {slow / quick:.2f} times its Core twin"

    data = readings(200_000, ';\n ex:serial "A{0}" ; ex:note "Reading {0}" ; ex:after ex:r0')
    others = """, [ sh:path ex:serial ; sh:minCount 1 ; sh:maxCount 1 ; sh:pattern "^A" ],
        [ sh:path ex:note ; sh:nodeKind sh:Literal ; sh:maxLength 40 ], [ sh:path ex:after ; sh:class ex:Reading ]"""
    shapes = saved("ordinary.ttl", shape.format(core + others))
    ours = cost(*command, data, "--shapes", shapes, "--engine", "native")
    yield f"1,000,000 triples, native: {ours}"
    theirs = cost("-m", "pyshacl", "--shacl", shapes, data)
    yield f"pySHACL's command: {theirs}, or {theirs.seconds / ours.seconds:.1f} times as long"


def million():
    tenth, whole = (check(workload(size)) for size in (100_000, 1_000_000))
    yield f"1,000,000 claims: {whole}; {whole.seconds / tenth.seconds:.1f} times 100,000"


def disk(folder):
    return sum(file.stat().st_size for file in folder.rglob("*"))


def load():
    """Beside Oxigraph's bulk loader on the store's own export.

    That loader returns before its files are merged, and the first long use for writing merges them. So its disk is
    given both ways.
    """
    folder = workload(200_000)
    store, bare, quads = folder / "store", folder / "bare", folder / "store.nq"
    ours = cost("-m", "kgeval", "load", folder / "claims", "--docs", folder / "corpus", "--store", store)
    our_disk = disk(store)
    # Only so that the export takes less time.
    cost("-c", f"import pyoxigraph; pyoxigraph.Store({str(store / 'oxigraph')!r}).optimize()")
    cost("-m", "kgeval", "export", "--store", store, "-o", quads)
    opened = f"import pyoxigraph; store = pyoxigraph.Store({str(bare)!r})"
    theirs = cost("-c", f"{opened}; store.bulk_load(path={str(quads)!r}); store.flush()")
    yield f"loading 200,000 claims: {ours}; {ours.seconds / theirs.seconds:.2f} times the bulk loader's {theirs}"
    unmerged = disk(bare)
    cost("-c", f"{opened}; store.optimize()")
    yield (
        f"{our_disk / 1e9:.2f} GB on disk: {our_disk / unmerged:.2f} times the bulk loader's as it returns, "
        f"and {our_disk / disk(bare):.2f} times once its files are merged"
    )


def awkward_wikis():
    folders = [write_awkward_wikis(Path(SCRATCH.name) / f"awkward-{size}", size) for size in (1000, 10_000)]

    def checked(folder):
        sources = ("--docs", folder / "docs") if (folder / "docs").exists() else ()
        return cost("-m", "kgeval", "check", folder / "wiki", *sources)

    for name in ("many-sources", "same-fact", "long-source"):
        tenth, whole = (checked(folder / name) for folder in folders)
        yield f"{name}, 10,000 pages: {whole}; {whole.seconds / tenth.seconds:.1f} times a tenth of it"


def hub():
    def seconds(documents):
        folder = write_hub(Path(SCRATCH.name) / f"hub-{documents}", documents)
        commands = (
            ("load", folder / "first", "--at", "2026-01"),
            ("history", "ex:acme", "--predicate", "rel1", "--known-at", "2026-06"),
            ("load", folder / "later", "--at", "2026-02"),
        )
        return [cost("-m", "kgeval", *each, "--store", folder / "store").seconds for each in commands]

    for name, tenth, whole in zip(("loading", "history", "closing"), seconds(300), seconds(3000), strict=True):
        yield f"{name}, two nodes of 30,000 claims: {whole:.1f} s; {whole / tenth:.1f} times a tenth of it"


def stored():
    """The first documents of both workloads are the same, so each query has the same answer in both."""
    folders = [workload(size) for size in (10_000, 1_000_000)]
    for folder in folders:
        options = ("--docs", folder / "corpus", "--store", folder / "store")
        loading = cost("-m", "kgeval", "load", folder / "claims", *options, "--at", "2026-01")
        cost("-m", "kgeval", "retract", "--document", "d3", "--reason", "misread", *options[2:], "--at", "2026-03")
    size = disk(folder / "store")
    yield f"loading 1,000,000 claims: {loading}, and {size / 1e9:.1f} GB on disk"
    for document, past in (("d4", ()), ("d3", ("--known-at", "2026-02"))):
        subject = json.loads((folder / "claims" / f"{document}.json").read_text())[0]["s"]
        for name in (*ABOUT_ONE_SUBJECT, OWN_QUERY):
            command = ("-m", "kgeval", "query", name, "--param", f"subject={subject}", *past, "--store")
            few, many = (typical_seconds(*command, folder / "store") for folder in folders)
            yield f"{' '.join((name, *past))} on 1,000,000: {many:.2f} s, or {many / few:.2f} times on 10,000"


if __name__ == "__main__":
    every = (
        small_file,
        one_document,
        wiki,
        awkward_wikis,
        hub,
        claims,
        support,
        judge,
        validate,
        million,
        load,
        stored,
    )
    cases = {each.__name__.replace("_", "-"): each for each in every}
    # pip compiles what it installs, as it did pySHACL. A checkout may have no bytecode.
    compileall.compile_dir(Path(kgeval.__file__).parent, quiet=1)
    with SCRATCH:
        for name in sys.argv[1:] or cases:
            for line in cases[name]():
                print(line, flush=True)
