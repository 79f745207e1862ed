"""SARIF 2.1.0, for code-scanning views."""

from typing import Any
from urllib.parse import quote

from kgeval.model.output.report import to_json
from kgeval.reports.ci.sheet import Case, Sheet
from kgeval.version import __version__


def render_sarif(sheet: Sheet) -> str:
    rules = {rule: index for index, rule in enumerate(sorted({case.rule for case in sheet.problems}))}
    descriptions = [{"id": rule, "shortDescription": {"text": rule.replace("_", " ")}} for rule in rules]
    run = {
        "tool": {"driver": {"name": "kgeval", "version": __version__, "rules": descriptions}},
        "results": [_result(case, rules[case.rule]) for case in sheet.problems],
    }
    return to_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _result(case: Case, rule_index: int) -> dict[str, Any]:
    result: dict[str, Any] = {
        "ruleId": case.rule,
        "ruleIndex": rule_index,
        "level": "note" if case.severity == "info" else case.severity,
        "message": {"text": case.message if case.group == "findings" else f"{case.name}: {case.message}"},
    }
    if case.path:
        uri = ("file://" if case.path.startswith("/") else "") + quote(case.path)
        region = {"region": {"startLine": case.line}} if case.line else {}
        result["locations"] = [{"physicalLocation": {"artifactLocation": {"uri": uri}, **region}}]
    return result
