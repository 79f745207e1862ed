"""kgeval as a whole process, beside a baseline (rdflib and pySHACL) and a floor (bare Oxigraph) on its own export.

PYTHONPATH=tests python -m benchmarks.speed [default] [native] [million] [one-document] [wiki] [small-file]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.workload import write_wiki, write_workload

from kgeval.bundled import FIXTURES, SHAPES


def timed(*arguments):
    started = time.perf_counter()
    assert subprocess.run([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL).returncode in (0, 1)
    return time.perf_counter() - started


def check(folder, *options):
    return timed("-m", "kgeval", "check", folder / "claims", "--gold", folder, "--format", "json", *options)


def exported(folder, *options):
    check(folder, "--export", folder / "export", *options)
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


def default(folder):
    ours, theirs = check(write_workload(folder, 500)), baseline(*exported(folder))
    return f"10,000 claims: {ours:.1f} s; the baseline {theirs:.1f} s, or {theirs / ours:.1f} times as long"


def native(folder):
    ours, bare = (
        check(write_workload(folder, 5000), "--engine", "native"),
        floor(*exported(folder, "--engine", "native")),
    )
    return f"100,000 claims, native: {ours:.1f} s; the floor {bare:.1f} s; {ours / bare:.1f} times the floor"


def million(folder):
    tenth, whole = (check(write_workload(folder / str(size), size), "--engine", "native") for size in (5000, 50_000))
    return f"1,000,000 claims, native: {whole:.0f} s, or {whole / tenth:.1f} times 100,000"


def one_document(folder):
    tenth, whole = (check(write_workload(folder / str(size), 1, size, size // 10)) for size in (2000, 20_000))
    return f"one document of 20,000 claims: {whole:.1f} s, or {whole / tenth:.1f} times a tenth of it"


def wiki(folder):
    tenth, whole = (timed("-m", "kgeval", "check", write_wiki(folder / str(size), size)) for size in (1000, 10_000))
    return f"a wiki of 10,000 pages: {whole:.1f} s, or {whole / tenth:.1f} times a tenth of it"


def small_file(_):
    example = FIXTURES / "example"
    command = ("-m", "kgeval", "check", example / "claims" / "tove.json", "--gold", example, "--only", "tove")
    ours, theirs = (min(timed(*arguments) for _ in range(5)) for arguments in (command, ("-c", "import pyshacl")))
    return f"one small file: {ours:.2f} s, or {ours / theirs:.1f} times importing pySHACL"


if __name__ == "__main__":
    cases = {
        case.__name__.replace("_", "-"): case for case in (default, native, million, one_document, wiki, small_file)
    }
    for name in sys.argv[1:] or cases:
        with tempfile.TemporaryDirectory() as scratch:
            print(cases[name](Path(scratch)), flush=True)
