"""How well the grading of answers agrees with labels."""

import kgeval


def graded(cases, judge=None):
    """Return the result of each case: a question, its relation, each answer's names, and a reply."""
    items, answers = [], []
    for number, (question, relation, objects, reply) in enumerate(cases):
        key = {"subject": f"row {number}", "relation": relation}
        items.append({**key, "question": question, "ground_truth": dict(enumerate(objects))})
        answers.append({**key, "answer": reply})
    return kgeval.check(answers, items, judge=judge).checks


def case_of(row):
    if "reply" in row:
        objects = [[*each["aliases"], each["name"]] for each in row["answers"]]
        return row["question"], row["relation"], objects, row["reply"]
    return row["question"], "answer", [row["gold"]], row["answer"]


def answer_agreement(rows, judge, misses):
    is_right = [row["label"] == "right" if "reply" in row else bool(row["acceptable"]) for row in rows]
    accepted = [each.outcome == "pass" for each in graded(map(case_of, rows), judge)]
    pairs = list(zip(is_right, accepted, strict=True))
    if misses:
        for row, (label, verdict) in zip(rows, pairs, strict=True):
            if label != verdict:
                print("   ", verdict, *case_of(row))
    return {
        "agreement": sum(label == verdict for label, verdict in pairs) / len(pairs),
        "wrong accepted": pairs.count((False, True)) / is_right.count(False),
    }
