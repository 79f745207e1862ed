"""JUnit XML."""

from collections import Counter
from xml.etree import ElementTree

from kgeval.model.grouping import grouped
from kgeval.reports.ci.sheet import Case, Sheet
from kgeval.reports.plain_text import one_line, printable

_TAGS = {"fail": "failure", "unscored": "error", "skipped": "skipped"}


def render_junit(sheet: Sheet) -> str:
    root = ElementTree.Element("testsuites", _totals(sheet.cases), name=f"kgeval {sheet.command}")
    for group, cases in grouped(sheet.cases, lambda case: case.group).items():
        suite = ElementTree.SubElement(root, "testsuite", _totals(cases), name=group)
        seen: Counter[str] = Counter()
        for case in cases:
            # Some CI servers merge test cases of one name.
            seen[case.name] += 1
            name = case.name if seen[case.name] == 1 else f"{case.name} ({seen[case.name]})"
            _add_case(suite, case, one_line(name))
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + ElementTree.tostring(root, encoding="unicode") + "\n"


def _add_case(suite: ElementTree.Element, case: Case, name: str) -> None:
    place = {key: one_line(str(value)) for key, value in (("file", case.path), ("line", case.line)) if value}
    element = ElementTree.SubElement(suite, "testcase", place, name=name, classname=f"kgeval.{case.group}", time="0")
    text = printable(f"{':'.join(place.values())}: {case.message}" if place else case.message)
    if case.outcome in _TAGS:
        kind = {} if case.outcome == "skipped" else {"type": one_line(case.rule)}
        ElementTree.SubElement(element, _TAGS[case.outcome], kind, message=one_line(case.message)).text = text
    elif case.severity:
        ElementTree.SubElement(element, "system-out").text = f"{case.severity}: {text}"


def _totals(cases: list[Case]) -> dict[str, str]:
    outcomes = Counter(case.outcome for case in cases)
    totals = {"failures": outcomes["fail"], "errors": outcomes["unscored"], "skipped": outcomes["skipped"]}
    return {"tests": str(len(cases))} | {key: str(count) for key, count in totals.items()}
