"""How well verdicts of support agree with labels. `agreement.py` runs these measures."""

import json
from collections import defaultdict

import kgeval
from kgeval.api.check import evaluate
from kgeval.model.evaluation import Keep

PLANTED_SETS = ("true", "reworded", "false")


def verdicts(claims, docs, judge):
    """Return each claim, with its support, by document and line."""
    evaluation = evaluate(claims, docs=docs, judge=kgeval.JudgeSettings(judge), keep=Keep.CLAIMS)
    return {(slug, each.claim.line): each for slug, own in evaluation.input.claims.items() for each in own}


def planted_support(folder, labels, judge, misses):
    """Return the figures for a folder with corpus/, true/, reworded/ and false/."""
    slugs = {row["document"] for row in labels}
    found = {}
    for name in PLANTED_SETS:
        replies = {slug: (folder / name / f"{slug}.json").read_text(encoding="utf-8") for slug in slugs}
        found[name] = verdicts(replies, folder / "corpus", judge)
    counted = defaultdict(list)
    for row in labels:
        assessed = found[row["set"]][row["document"], row["line"]]
        verdict = assessed.support.verdict
        counted[f"{row['set']} flagged"].append(assessed.is_flagged)
        counted[f"{row['set']} supported"].append(verdict == "supported")
        if row["set"] == "false":
            counted[f"false flagged: {row['kind']}"].append(assessed.is_flagged)
        else:
            counted[f"{row['set']} contradicted"].append(verdict == "contradicted")
        if misses and assessed.is_flagged != (row["set"] == "false"):
            print("   ", row["set"], row["kind"], row["document"], assessed.claim, "=>", verdict)
            print("       ", assessed.support.reason, "|", assessed.claim.quote)
    return {name: sum(values) / len(values) for name, values in sorted(counted.items())}


def sentence_support(rows, judge, misses):
    """Return the figures for rows of {"text", "claim", "supported"}. An unverified claim counts as not flagged."""
    docs = {f"row-{number}": row["text"] for number, row in enumerate(rows)}
    claims = {slug: json.dumps([{"text": row["claim"]}]) for slug, row in zip(docs, rows, strict=True)}
    found = {slug: each for (slug, _), each in verdicts(claims, docs, judge).items()}
    flagged = defaultdict(list)
    for slug, row in zip(docs, rows, strict=True):
        flagged[row["supported"]].append(found[slug].is_flagged)
        if misses and found[slug].is_flagged == row["supported"]:
            print("   ", row["supported"], row["claim"], "=>", found[slug].support.verdict, found[slug].support.reason)
    false, true = (sum(flagged[label]) / len(flagged[label]) for label in (False, True))
    return {"balanced accuracy": (false + 1 - true) / 2, "false flagged": false, "true flagged": true}
