"""How well matches of claims to gold agree with labels. `agreement.py` runs these measures."""

import json
from collections import defaultdict

import kgeval


def planted_matches(folder, labels, judge, misses):
    """Return the figures for a folder with gold.json, true/, reworded/ and false/.

    Support is left out, so that a near miss is refused by the matcher, and not for being false.
    """
    slugs = sorted({row["document"] for row in labels})
    settings = kgeval.JudgeSettings(judge, anchors=False)
    counted = defaultdict(list)
    for name in ("true", "reworded", "false"):
        replies = {slug: (folder / name / f"{slug}.json").read_text(encoding="utf-8") for slug in slugs}
        report = kgeval.check(replies, folder / "gold.json", docs=folder / "corpus", judge=settings, support=False)
        checks = {(each.document, each.id): each for each in report.checks if each.type == "claim_recovered"}
        for row in (each for each in labels if each["set"] == name and each["gold"]):
            check = checks[row["document"], row["gold"]]
            is_credited = check.outcome == "pass"
            counted[f"{name} credited"].append(is_credited)
            if name == "reworded":
                counted[f"reworded credited: {row['kind']}"].append(is_credited)
            if misses and is_credited == (name == "false"):
                claim = json.loads(replies[row["document"]].splitlines()[row["line"] - 1].rstrip(","))
                print("   ", name, row["kind"], row["document"], *(claim[key] for key in "spo"), sep=" | ")
                print("       ", check.message)
    return {name: sum(values) / len(values) for name, values in sorted(counted.items())}


def pairs_credited(rows, judge):
    """Return the check of each row of {"claim": [s, p, o], "gold": [s, p, o]}, each as a document of its own."""
    claims, documents = {}, {}
    for number, row in enumerate(rows):
        subject, predicate, value = row["claim"]
        claims[f"row-{number}"] = json.dumps([{"s": "ex:" + "-".join(subject.split()), "p": predicate, "o": value}])
        documents[f"row-{number}"] = {"claims": [{"id": "G1", **dict(zip("spo", row["gold"], strict=True))}]}
    report = kgeval.check(claims, {"documents": documents}, judge=kgeval.JudgeSettings(judge, anchors=False))
    checks = {each.document: each for each in report.checks if each.type == "claim_recovered"}
    return [checks[slug] for slug in claims]


def pair_matches(rows, judge, misses):
    """Return the figures for rows of {"claim", "gold", "states"}."""
    credited = defaultdict(list)
    for row, check in zip(rows, pairs_credited(rows, judge), strict=True):
        credited[row["states"]].append(check.outcome == "pass")
        if misses and row["states"] != (check.outcome == "pass"):
            print("   ", row["states"], row["claim"], row["gold"], "=>", check.message[-110:])
    true, false = (sum(credited[label]) / len(credited[label]) for label in (True, False))
    right = sum(credited[True]) + credited[False].count(False)
    return {"balanced accuracy": (true + 1 - false) / 2, "true credited": true, "false credited": false, "right": right}
