"""How well `diff` pairs planted claims, and whether the interval of `check --labels` is honest."""

import random
from collections import defaultdict
from statistics import fmean

import kgeval
from kgeval.api.check import evaluate
from kgeval.checks.accuracy import Observation, estimate_accuracy, labels_alone
from kgeval.checks.labels import PREDICTIONS
from kgeval.evidence.listing import claims_to_label
from kgeval.model.evaluation import Keep
from kgeval.model.labels import drawn

OF_A_FIGURE = ("number", "date", "unit", "bound")


def replies(folder, name, labels):
    return {row["document"]: (folder / name / f"{row['document']}.json").read_text(encoding="utf-8") for row in labels}


def planted_changes(folder, labels, judge, misses):
    """Return the figures for true/ against each of true/, reworded/ and false/."""
    counted = defaultdict(list)
    for name in ("true", "reworded", "false"):
        before, after = replies(folder, "true", labels), replies(folder, name, labels)
        changes = kgeval.diff(before, after, docs=folder / "corpus", judge=judge).changes
        by_line = {(each.document, each.after.line): each for each in changes if each.after}
        facts = {(row["document"], row["line"]): row["gold"] for row in labels if row["set"] == "true"}
        for row in (each for each in labels if each["set"] == name):
            change = by_line.get((row["document"], row["line"]))
            kind = change.kind if change else "same"
            is_paired = kind in ("same", "reworded")
            counted[f"{name} called same or reworded"].append(is_paired)
            if name == "reworded" and change and is_paired:
                counted["of those, with the right fact"].append(
                    facts[row["document"], change.before.line] == row["gold"]
                )
            is_missed = is_paired == (name == "false")
            if name == "false" and row["kind"] in OF_A_FIGURE:
                counted["another figure called changed"].append(kind == "changed")
                is_missed = kind != "changed"
            if misses and is_missed and change:
                print("   ", name, row["kind"], kind, change.after.claim, change.reason, sep=" | ")
                lines = [line for (slug, line), fact in facts.items() if (slug, fact) == (row["document"], row["gold"])]
                print("       ", *(before[row["document"]].splitlines()[line - 1].split(',"a"')[0] for line in lines))
    return {name: fmean(values) for name, values in counted.items()}


def planted_accuracy(folder, labels, judge, size=60, seeds=1000):
    """Return the coverage and width of the interval on a mix of reworded/ and false/, and with verdicts by chance."""
    claims = {}
    for name in ("reworded", "false"):
        evaluation = evaluate(replies(folder, name, labels), docs=folder / "corpus", judge=judge, keep=Keep.CLAIMS)
        for key, listed in claims_to_label(evaluation.input).items():
            claims[key] = Observation(name == "reworded", PREDICTIONS[listed.support.verdict])
    chance = random.Random(0)
    guessed = {key: each._replace(prediction=chance.choice((0, 1))) for key, each in claims.items()}
    figures = {}
    for prefix, population in (("", claims), ("guessing: ", guessed)):
        figures |= {prefix + name: value for name, value in coverage_and_width(population, size, seeds).items()}
    return figures


def coverage_and_width(population, size, seeds):
    truth, predicted = (fmean(column) for column in zip(*population.values(), strict=True))
    covered, widths, own_widths = [], [], []
    for seed in range(seeds):
        sample = [population[key] for key in drawn(population, size, seed)]
        estimate, alone = estimate_accuracy(sample, predicted, len(population)), labels_alone(sample)
        covered.append(estimate.low <= truth <= estimate.high)
        widths.append(estimate.high - estimate.low)
        own_widths.append(alone.high - alone.low)
    return {"covered": fmean(covered), "width": fmean(widths), "narrower by": 1 - fmean(widths) / fmean(own_widths)}
