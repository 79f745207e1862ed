"""Whether the intervals of `kgeval compare` and `kgeval check --labels` are honest, by simulation.

    python tests/benchmarks/interval.py

For `compare`, each document has ten checks and a difficulty of its own, and a system has good and bad days on each.
"""

import random
from itertools import product
from statistics import fmean

import kgeval
from kgeval.checks.accuracy import Observation, estimate_accuracy
from kgeval.checks.scoring import CLAIMS, build_report
from kgeval.model.output.report import Counts


def noisy_report(chance, difficulties, loss):
    results = []
    for document, difficulty in enumerate(difficulties):
        rate = difficulty - loss + chance.uniform(-0.1, 0.1)
        for number in range(10):
            passed = chance.random() < rate
            named = {"id": f"G{number}", "document": str(document), "type": "claim_recovered", "dimension": "coverage"}
            results.append(
                kgeval.CheckResult(**named, outcome="pass" if passed else "fail", earned=passed, possible=1, message="")
            )
    return build_report(CLAIMS, results, [], Counts(), {})


def share_called(verdicts, documents, loss, trials):
    chance, count = random.Random(0), 0
    for _ in range(trials):
        difficulties = [chance.uniform(0.6, 0.9) for _ in range(documents)]
        count += (
            kgeval.compare(noisy_report(chance, difficulties, 0), noisy_report(chance, difficulties, loss)).verdict
            in verdicts
        )
    return count / trials


def accuracy_coverage(accuracy, caught, false_alarms, size, trials=1000, claims=5000):
    """Return how often the interval holds the truth, with a judge that flags these shares of wrong and right claims."""
    chance, population = random.Random(0), []
    for number in range(claims):
        is_right = number < accuracy * claims
        population.append(Observation(is_right, chance.random() >= (false_alarms if is_right else caught)))
    truth, predicted = (fmean(column) for column in zip(*population, strict=True))
    estimates = (estimate_accuracy(chance.sample(population, size), predicted, claims) for _ in range(trials))
    return fmean(each.low <= truth <= each.high for each in estimates)


if __name__ == "__main__":
    judges = ((1, 0), (0.9, 0.05), (0.4, 0.01), (0.5, 0.5), (0.1, 0.9))
    for size in (10, 30, 60, 200):
        cases = product((0.5, 0.7, 0.9, 0.95, 0.98, 0.995), judges)
        covered = [accuracy_coverage(accuracy, *judge, size) for accuracy, judge in cases]
        print(f"{size} labels: the truth is covered {fmean(covered):.1%} of the time, and at worst {min(covered):.1%}")
    for size in (5, 10, 50):
        alarms, caught = share_called({"better", "worse"}, size, 0, 1000), share_called({"worse"}, size, 0.1, 300)
        print(
            f"{size} documents: equal systems called different {alarms:.1%}, a ten-point loss caught {caught:.0%}",
            flush=True,
        )
