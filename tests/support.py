"""Small helpers that many tests share."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
EXAMPLE = ROOT / "fixtures" / "example"


def shared_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the public data set {name} is not beside this checkout")
    return path


def claim(triple, a=None, **fields):
    """`claim("ex:ana owns ex:kiln")`, or a tuple where the object is not a node."""
    s, p, o = triple.split(" ", 2) if isinstance(triple, str) else triple
    return {"s": s, "p": p, "o": o, **({"a": a} if a is not None else {}), "c": 1, **fields}


def hypothesis(triple, **fields):
    return claim(triple, **{"h": True, "c": 0.6, **fields})


def item(s, p, o, id="G1", **fields):
    return {"id": id, "s": s, "p": p, "o": o, **fields}


def result(report, id, type=None, document=None):
    (found,) = (
        check
        for check in report.checks
        if check.id == id and type in (None, check.type) and document in (None, check.document)
    )
    return found


def failed(report):
    return {check.id for check in report.checks if check.outcome == "fail"}


def rules(report):
    return sorted(finding.rule for finding in report.findings)
