"""How well each of kgeval's matchers agrees with labels.

    PYTHONPATH=tests python -m benchmarks.agreement [--judge local] [--judge MODEL] SET...

A set is one of:
- a suite with `claims/` and `labels.jsonl`, whose rows are {"document", "id", "recovered", "kind"?, "unsure"?};
- a suite with `true/`, `reworded/`, `false/` and `labels.jsonl`, laid out as tests/data/planted is;
- a folder with `wiki/`, `raw/`, `labels.jsonl` and `facts.jsonl`, laid out as tests/data/ferry-wiki is;
- JSON Lines of {"text", "claim", "supported"};
- JSON Lines of {"claim": [s, p, o], "gold": [s, p, o], "states"};
- JSON Lines of {"question", "gold": [...], "answer", "acceptable"}, or a folder with one such file;
- JSON Lines of chat-style replies, or a folder of them, as in tests/data/chat-replies;
- a folder of Wikidata's property labels, aliases and links, as KGTK files.

The first half of a set is the one to tune on, and the second the one to report.
"""

import argparse
import csv
import gzip
import json
import random
from collections import Counter
from pathlib import Path

from benchmarks.answer_agreement import answer_agreement
from benchmarks.change_agreement import planted_accuracy, planted_changes
from benchmarks.match_agreement import pair_matches, planted_matches
from benchmarks.support_agreement import planted_support, sentence_support
from benchmarks.wiki_agreement import planted_lines, sentences_found

import kgeval
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, predicate_matcher
from kgeval.model.gold.suite import Extensions

PREDICATES = predicate_matcher(Extensions())
KINDS = [frozenset({kind}) for kind in ("thing", "date", "number")]
UNRELATED = ["painted", "owesMoneyTo", "isAfraidOf", "photographed", "sued", "tastesLike", "dreamtOf", "insures"]


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def read_labels(folder):
    return [row for row in read_lines(folder / "labels.jsonl") if not row.get("unsure")]


def halves(rows, key, options):
    """Yield the name and the rows of each half that is asked for, and whether to list its misses."""
    keys = list(dict.fromkeys(row[key] for row in rows))
    first = set((sorted(keys) if key in ("document", "page") else keys)[: len(keys) // 2])
    if options.half == "all":
        yield "all", rows, options.misses
    if options.half in (None, "first"):
        yield "first half", [row for row in rows if row[key] in first], options.misses
    if options.half in (None, "second"):
        yield "second half", [row for row in rows if row[key] not in first], False


def verdicts(claims, suite, judge=None):
    report = kgeval.check(claims, suite, judge=kgeval.JudgeSettings(judge, anchors=False), support=False)
    return {(check.document, check.id): check for check in report.checks if check.type == "claim_recovered"}


def share(rows, test):
    return sum(map(test, rows)) / len(rows) if rows else None


def agreement(labels, checks):
    def credited(row):
        return checks[row["document"], row["id"]].outcome == "pass"

    recovered = [row for row in labels if row["recovered"]]
    kinds = sorted({row["kind"] for row in recovered if row.get("kind")})
    return {
        "precision": share(list(filter(credited, labels)), lambda row: row["recovered"]),
        "recall": share(recovered, credited),
        **{kind: share([row for row in recovered if row.get("kind") == kind], credited) for kind in kinds},
    }


def swapped(claim, _):
    """A value becomes a node, so that it can be a subject."""
    value = str(claim["o"])
    return {**claim, "s": value if value.startswith("ex:") else f"ex:{value.replace(' ', '-')}", "o": claim["s"]}


def unrelated(claim, chance):
    return {**claim, "p": chance.choice(UNRELATED)}


def damaged_verdicts(files, suite, damage, judge):
    chance = random.Random(0)
    claims = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in files}
    return verdicts({slug: [damage(each, chance) for each in own] for slug, own in claims.items()}, suite, judge)


def measure_claims(suite, judge, options):
    from kgeval.read.registry import read_gold

    gold = {(slug, item.id): item.p for slug, each in read_gold(suite).gold.documents.items() for item in each.claims}
    for half, labels, misses in halves(read_labels(suite), "document", options):
        files = [suite / "claims" / f"{slug}.json" for slug in sorted({row["document"] for row in labels})]
        checks = verdicts({path.stem: path.read_text(encoding="utf-8") for path in files}, suite, judge)
        damaged = {each.__name__: damaged_verdicts(files, suite, each, judge) for each in (swapped, unrelated)}
        figures = agreement(labels, checks)
        keys = [(row["document"], row["id"]) for row in labels if row["recovered"]]
        one_way = [
            key
            for key in keys
            if PREDICATES.compare(gold[key], gold[key], backwards=True).match not in ACCEPTED_MATCHES
        ]
        for name, found in damaged.items():
            figures[f"credited when {name}"] = share(one_way, lambda key, found=found: found[key].outcome == "pass")
        yield half, len(labels), figures
        for row in labels if misses else ():
            key = (row["document"], row["id"])
            if row["recovered"] != (checks[key].outcome == "pass"):
                print("   ", *key, gold[key], checks[key].outcome, checks[key].message)


def measure_planted(folder, judge, options):
    for half, labels, misses in halves(read_labels(folder), "document", options):
        if options.question == "changes":
            yield f"{half}, diff", len(labels), planted_changes(folder, labels, judge, misses)
            yield f"{half}, accuracy", len(labels), planted_accuracy(folder, labels, judge)
            continue
        if options.question != "matching":
            yield f"{half}, support", len(labels), planted_support(folder, labels, judge, misses)
        if options.question != "support":
            yield f"{half}, matching", len(labels), planted_matches(folder, labels, judge, misses)


def measure_wiki(folder, judge, options):
    for half, labels, misses in halves(read_labels(folder), "page", options) if options.question != "matching" else ():
        yield f"{half}, support", len(labels), planted_lines(folder, labels, judge, misses)
    if options.question != "support":
        rows = read_lines(folder / "facts.jsonl")
        yield "gold as sentences", len(rows), sentences_found(folder, rows, judge)


def measure_pairs(path, judge, options):
    numbered = [{"id": number, **row} for number, row in enumerate(read_lines(path))]
    for half, rows, misses in halves(numbered, "id", options):
        yield half, len(rows), pair_matches(rows, judge, misses)


def measure_sentences(path, judge, options):
    for half, rows, misses in halves(read_lines(path), "id", options):
        yield half, len(rows), sentence_support(rows, judge, misses)


def measure_answers(path, judge, options):
    rows = read_lines(path)
    if "reply" in rows[0]:
        # These come as two files, of which one is never tuned on.
        yield "all", len(rows), answer_agreement(rows, judge, options.misses and path.stem != "held-out")
        return
    for half, part, misses in halves(rows, "question", options):
        yield half, len(part), answer_agreement(part, judge, misses)


def measure_properties(folder, _, options):
    def read(pattern):
        path = next(folder.glob(pattern))
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    def texts(pattern):
        return [(row["node1"], row["node2"].removesuffix("@en").strip("'")) for row in read(pattern)]

    def known(one, other, backwards=False):
        return any(
            PREDICATES.compare(one, other, kinds, backwards).match in ACCEPTED_MATCHES
            for kinds in KINDS[: 1 if backwards else 3]
        )

    # Most properties are identifiers in other databases, which no extractor mints.
    labels = {key: text for key, text in texts("*label*") if not {"ID", "identifier", "code"} & set(text.split())}
    links = [row for row in read("inverse*") if row["node1"] in labels and row["node2"] in labels]
    rows = [
        {"id": key, "kind": "alias", "pair": (text, labels[key])} for key, text in texts("*alias*") if key in labels
    ]
    for row in links:
        is_inverse = row["label"] == "P1696"
        pair = (labels[row["node1"]], labels[row["node2"]], is_inverse)
        rows.append({"id": row["node1"], "kind": "inverse" if is_inverse else "subproperty", "pair": pair})
    chance, names = random.Random(0), sorted(labels)
    rows += [{"id": key, "kind": "random pair", "pair": (labels[key], labels[chance.choice(names)])} for key in names]
    for half, part, _ in halves(sorted(rows, key=lambda row: row["id"]), "id", options):
        kinds = Counter(row["kind"] for row in part)
        yield (
            half,
            len(part),
            {
                kind: share([r["pair"] for r in part if r["kind"] == kind], lambda p: known(*p))
                for kind in sorted(kinds)
            },
        )


def measures_for(path):
    """Yield each set at a path, with the function that measures it."""
    if (path / "reworded").is_dir():
        yield path, measure_planted
    elif (path / "wiki").is_dir():
        yield path, measure_wiki
    elif (path / "labels.jsonl").exists():
        yield path, measure_claims
    elif path.is_dir() and any(path.glob("*.tsv")):
        yield path, measure_properties
    else:
        for file in sorted(path.glob("*.jsonl")) if path.is_dir() else [path]:
            keys = read_lines(file)[0]
            yield file, measure_pairs if "states" in keys else measure_sentences if "claim" in keys else measure_answers


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", type=Path, nargs="+", metavar="SET")
    parser.add_argument("--judge", action="append", default=[], help="measure this judge too")
    parser.add_argument("--half", choices=("first", "second", "all"), help="measure one half, or both as one")
    parser.add_argument(
        "--question", choices=("support", "matching", "changes"), help="of a planted set, measure only this"
    )
    parser.add_argument("--misses", action="store_true", help="list the disagreements, but not the second half's")
    options = parser.parse_args()
    for path, measure in (each for given in options.sets for each in measures_for(given)):
        for judge in (None,) if measure is measure_properties else (None, *options.judge):
            print(f"{path.name}, {judge or 'rules alone'}")
            for half, size, figures in measure(path, judge, options):
                shown = (f"{key} {value:.3f}" for key, value in figures.items() if value is not None)
                print(f"  {half} ({size}): {', '.join(shown)}", flush=True)


if __name__ == "__main__":
    main()
