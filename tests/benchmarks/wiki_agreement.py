"""How well verdicts on a wiki's lines agree with labels. `agreement.py` runs these measures."""

import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

import kgeval
from kgeval.model.output.support import SUPPORT_RULES

RANKED = 20


def planted_copy(folder, labels, into):
    """Copy the wiki, and make each planted edit in the copy."""
    shutil.copytree(folder / "wiki", into, copy_function=shutil.copyfile)
    for row in (each for each in labels if each["label"] == "planted"):
        lines = (into / row["page"]).read_text(encoding="utf-8").split("\n")
        lines[row["line"] - 1] = lines[row["line"] - 1].replace(row["old"], row["new"])
        (into / row["page"]).write_text("\n".join(lines), encoding="utf-8")
    return into


def planted_lines(folder, labels, judge, misses):
    """Return the figures for a folder with wiki/ and raw/, on the pages that the labels are about."""
    with tempfile.TemporaryDirectory() as scratch:
        wiki = planted_copy(folder, labels, Path(scratch) / "wiki")
        report = kgeval.check(wiki, docs=folder / "raw", judge=judge, only={row["page"] for row in labels})
    flags = {}
    for finding in (each for each in report.findings if each.rule in SUPPORT_RULES.values()):
        flags.setdefault((finding.file, finding.line), finding)
    counted = defaultdict(list)
    for row in labels:
        flag = flags.get((row["page"], row["line"]))
        counted[f"{row['label']} flagged"].append(flag is not None)
        if row["label"] == "planted":
            counted[f"planted flagged: {row['kind']}"].append(flag is not None)
        if misses and (flag is None) != (row["label"] == "supported"):
            print("   ", row, flag and flag.message)
    label_at = {(row["page"], row["line"]): row["label"] for row in labels}
    ranked = [label_at[place] for place in flags if place in label_at][:RANKED]
    figures = {name: sum(values) / len(values) for name, values in sorted(counted.items())}
    return figures | {f"false among the first {len(ranked)}": len(ranked) - ranked.count("supported")}


def sentences_found(folder, rows, judge):
    """Return the figures for rows of {"id", "claim", "stated"}, each as a `claim_in_wiki`."""
    items = [{"id": row["id"], "claim": row["claim"], "check": "claim_in_wiki"} for row in rows]
    report = kgeval.check(folder / "wiki", {"expected_facts": items}, judge=judge, support=False)
    found = {each.id for each in report.checks if each.outcome == "pass"}
    return {
        name: sum(row["id"] in found for row in rows if row["stated"] == stated)
        / sum(row["stated"] == stated for row in rows)
        for name, stated in (("stated found", True), ("near misses found", False))
    }
