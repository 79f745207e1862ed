"""SARIF 2.1.0, for code-scanning views."""

import logging
from typing import Any
from urllib.parse import quote

from kgeval.model.output.report import to_json
from kgeval.reports.ci.sheet import Case, Sheet
from kgeval.version import __version__

# GitHub keeps no more than this, and refuses a file of five times as many.
_MOST_RESULTS = 5000

_log = logging.getLogger(__name__)


def render_sarif(sheet: Sheet) -> str:
    rules = {rule: index for index, rule in enumerate(sorted({case.rule for case in sheet.problems}))}
    descriptions = [{"id": rule, "shortDescription": {"text": rule.replace("_", " ")}} for rule in rules]
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "kgeval", "version": __version__, "rules": descriptions}},
        "results": [_result(case, rules[case.rule], sheet) for case in sheet.problems[:_MOST_RESULTS]],
    }
    if (left_out := len(sheet.problems) - _MOST_RESULTS) > 0:
        text = f"These are the gravest {_MOST_RESULTS:,} results; {left_out:,} more are left out."
        _log.warning(text)
        note = {"level": "warning", "message": {"text": text}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [note]}]
    return to_json({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _result(case: Case, rule_index: int, sheet: Sheet) -> dict[str, Any]:
    result: dict[str, Any] = {
        "ruleId": case.rule,
        "ruleIndex": rule_index,
        "level": "note" if case.severity == "info" else case.severity,
        "message": {"text": case.message if case.group == "findings" else f"{case.name}: {case.message}"},
    }
    # One result with no location makes GitHub refuse the whole file.
    if file := case.file or sheet.some_input:
        uri = ("file://" if file.startswith("/") else "") + quote(file)
        region = {"region": {"startLine": case.line}} if case.line and case.file else {}
        result["locations"] = [{"physicalLocation": {"artifactLocation": {"uri": uri}, **region}}]
    return result
