"""How well kgeval's verdicts agree with labels.

    python tests/benchmarks/agreement.py ../shared/data/minted-predicates

A labelled set is a suite with `claims/` and `labels.jsonl`, whose rows are
{"document", "id", "recovered", "kind"?, "unsure"?}. Rows marked unsure are left out.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

import kgeval


def read_labels(folder):
    rows = map(json.loads, (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines())
    return [row for row in rows if not row.get("unsure")]


def halves(labels):
    slugs = sorted({row["document"] for row in labels})
    first = set(slugs[: len(slugs) // 2])
    return {
        "first half (tuned on)": [row for row in labels if row["document"] in first],
        "second half": [row for row in labels if row["document"] not in first],
        "all": labels,
    }


def verdicts(claims, suite):
    report = kgeval.check(claims, suite)
    return {(check.document, check.id): check for check in report.checks if check.type == "claim_recovered"}


def agreement(labels, checks):
    credited = [row for row in labels if checks[row["document"], row["id"]].outcome == "pass"]
    right = [row for row in credited if row["recovered"]]
    recovered = [row for row in labels if row["recovered"]]
    found, wanted = (Counter(row.get("kind") for row in rows) for rows in (right, recovered))
    return {
        "precision": len(right) / len(credited) if credited else None,
        "recall": len(right) / len(recovered) if recovered else None,
        **{f"recall ({kind})": found[kind] / wanted[kind] for kind in sorted(filter(None, wanted))},
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the disagreements of the first half")
    options = parser.parse_args()
    labels, checks = read_labels(options.folder), verdicts(options.folder / "claims", options.folder)
    for name, rows in halves(labels).items():
        figures = ", ".join(f"{key} {value:.3f}" for key, value in agreement(rows, checks).items() if value is not None)
        print(f"{name}: {len(rows)} labels, {figures}")
    for row in next(iter(halves(labels).values())) if options.misses else ():
        check = checks[row["document"], row["id"]]
        if row["recovered"] != (check.outcome == "pass"):
            print(row["document"], row["id"], check.outcome, check.message)


if __name__ == "__main__":
    main()
