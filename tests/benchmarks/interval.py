"""Whether the interval of `kgeval compare` is honest, by simulation.

    python tests/benchmarks/interval.py

Each document has ten checks and a difficulty of its own, and a system has good and bad days on each.
"""

import random

import kgeval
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


if __name__ == "__main__":
    for size in (5, 10, 50):
        alarms, caught = share_called({"better", "worse"}, size, 0, 1000), share_called({"worse"}, size, 0.1, 300)
        print(
            f"{size} documents: equal systems called different {alarms:.1%}, a ten-point loss caught {caught:.0%}",
            flush=True,
        )
