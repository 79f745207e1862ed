"""Time a synthetic snapshot's load against Oxigraph's bulk loader, its build, and saliency against scikit-network.

python tests/benchmarks/questions.py [--subjects N] [--folder DIR] [--load-only]
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parents[1]), str(Path(__file__).parents[2])]

CATEGORIES, RELATIONS, OBJECTS, ITEMS_A_SUBJECT = 50, 1000, 20_000, 6


def write_snapshot(folder, subjects):
    """Each category has its own relations, a fifth of them with several answers, so that most items reach the end."""
    chance = random.Random(0)
    own = RELATIONS // CATEGORIES
    objects = range(10_000_000, 10_000_000 + OBJECTS)
    with (folder / "triples.csv").open("w") as triples:
        for subject in range(1, subjects + 1):
            first = subject % CATEGORIES * own
            relations = set(chance.sample(range(first, first + own), ITEMS_A_SUBJECT - 1))
            while len(relations) < ITEMS_A_SUBJECT:
                relations.add(chance.randrange(RELATIONS))
            for relation in sorted(relations):
                for target in chance.sample(objects, chance.randint(2, 8) if relation % 5 == 0 else 1):
                    triples.write(f"Q{subject}\tP{relation + 1}\tQ{target}\t['Name {subject}']\t['Name {target}']\n")
    entities = [*range(1, subjects + 1), *objects]
    files = {
        "corpus.csv": "title,category\n" + "".join(f"Title {n},C{n % CATEGORIES}\n" for n in range(1, subjects + 1)),
        "titles.csv": "qid,title\n" + "".join(f"Q{n},Title {n}\n" for n in entities),
        "aliases.jsonl": "".join(json.dumps({"qid": f"Q{n}", "alias": [f"A {n}", f"B {n}"]}) + "\n" for n in entities),
        "pid2label.json": json.dumps({f"P{n}": f"relation {n}" for n in range(1, RELATIONS + 1)}),
        "templates.csv": "pid,template\n" + "".join(f"P{n},What is {n} of [S]?\n" for n in range(1, RELATIONS + 1)),
        "config.yaml": "corpus: corpus.csv\nwork_dir: output\ntriples: triples.csv\ntitle2qid: titles.csv\n"
        "aliases: aliases.jsonl\npid2label: pid2label.json\n"
        "saliency: {min_category_items: 1, min_relation_items: 1, threshold: 0, generic_relations: null}\n"
        "select: {min_relation_items_post: 1, min_multi_valued: 1}\n"
        "build: {templates: templates.csv, template_llm: none}\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)


def timed(folder, command):
    arguments = ["-m", "kgeval", "questions", "--config", folder / "config.yaml", command, "--format", "json"]
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments, "-o", folder / "summary.json"])
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    assert status == 0, f"{command} failed"
    counts = json.loads((folder / "summary.json").read_text())["counts"]
    processor = usage.ru_utime + usage.ru_stime
    print(
        f"{command}: {seconds:.1f} s ({processor:.1f} s of CPU), {usage.ru_maxrss / 1024:.0f} MB; {counts}", flush=True
    )
    return seconds, processor


def compare_loading(folder, own):
    """Time the bulk loader alone, on a file that already has the quads which collect put into the store."""
    from pyoxigraph import RdfFormat, Store

    from kgeval.graph.store.folder import with_store

    dump = folder / "store.nq"
    with_store(folder / "output" / "store", lambda store: store.dump(dump, RdfFormat.N_QUADS))
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        started = time.perf_counter(), time.process_time()
        store = Store(scratch)
        store.bulk_load(path=dump, format=RdfFormat.N_QUADS, lenient=True)
        store.flush()
        seconds, processor = time.perf_counter() - started[0], time.process_time() - started[1]
        quads = len(store)
        del store
    dump.unlink()
    print(f"the bulk loader, on the same {quads:,} quads: {seconds:.1f} s ({processor:.1f} s of CPU)")
    print(f"collect takes {own[0] / seconds:.2f} times as long ({own[1] / processor:.2f} times the CPU)", flush=True)


def compare_saliency(folder):
    from questions_support import library_scores

    from kgeval.questions.folder.workspace import Workspace
    from kgeval.questions.stages.candidates import common_filters
    from kgeval.questions.stages.pagerank import category_scores, count_items, layer_mass
    from kgeval.questions.stages.saliency import salient_relations

    workspace = Workspace(folder / "config.yaml")
    items, settings = common_filters(workspace).items, workspace.config.saliency

    def closed_form():
        mass = layer_mass(settings)
        return {pid: category_scores(each, mass) for pid, each in count_items(items).by_property.items()}

    scores, scoring = closed_form(), median_seconds(closed_form)
    ranking = median_seconds(lambda: salient_relations(items, settings))
    categories, error = {item.category for item in items}, 0
    started = time.perf_counter()
    for pid, theirs in library_scores(items, settings, categories):
        error = max(error, *(abs(score - scores[pid].get(category, 0)) for category, score in theirs.items()))
    loop = time.perf_counter() - started
    print(f"scikit-network's loop over {len(scores):,} relations: {loop:.1f} s; largest difference {error:.1e}")
    for what, seconds in (("the same scores", scoring), ("with ranking, top_k and posteriors", ranking)):
        print(f"closed form, {what}: {seconds:.3f} s (median of 5), {loop / seconds:.0f} times as fast")


def median_seconds(work):
    return statistics.median(timeit.repeat(work, "import gc; gc.enable()", number=1, repeat=5))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--subjects", type=int, default=25_000)
    parser.add_argument("--folder", type=Path, help="keep the snapshot and the store here")
    parser.add_argument("--load-only", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.folder or Path(scratch)
        folder.mkdir(exist_ok=True)
        write_snapshot(folder, options.subjects)
        collecting = timed(folder, "collect")
        if not options.load_only:
            timed(folder, "run")
            compare_saliency(folder)
        # Last, since a child's peak memory counts what this process held when it started the child.
        compare_loading(folder, collecting)


if __name__ == "__main__":
    main()
