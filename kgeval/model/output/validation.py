"""The report of a validation."""

from typing import Any

import msgspec
from msgspec import Struct

from kgeval.errors import require_one_of
from kgeval.model.output.notebook import html_fragment, records_dataframe
from kgeval.model.output.report import FAILED, PASSED, SCHEMA, Counts, to_json
from kgeval.model.output.results import SEVERITIES, Finding, Severity, gravest_first

# SHACL's names for the severities, and the severities at or above each.
FAIL_ON: dict[str, tuple[Severity, ...]] = {
    "violation": SEVERITIES[:1],
    "error": SEVERITIES[:1],
    "warning": SEVERITIES[:2],
    "info": SEVERITIES,
    "never": (),
}


class Validation(Struct, frozen=True, kw_only=True):
    schema: int = SCHEMA
    # As SHACL has it: true only if there is no result of any severity.
    conforms: bool
    counts: Counts
    # How many nodes each shape examined.
    shapes: dict[str, int]
    # The names of the queries that ran.
    queries: tuple[str, ...] = ()
    findings: tuple[Finding, ...]
    # The W3C report graph, as an rdflib graph. It is no part of the JSON.
    graph: Any = None

    def exit_code(self, fail_on: str = "violation") -> int:
        require_one_of(fail_on, FAIL_ON, "severity")
        new = (finding for finding in self.findings if not finding.known)
        return FAILED if any(finding.severity in FAIL_ON[fail_on] for finding in new) else PASSED

    def to_json(self) -> str:
        return to_json({name: getattr(self, name) for name in self.__struct_fields__ if name != "graph"})

    def to_dict(self) -> dict[str, Any]:
        return msgspec.json.decode(self.to_json(), type=dict[str, Any])

    def to_turtle(self) -> str:
        return str(self.graph.serialize(format="turtle"))

    def to_dataframe(self, records: str = "findings") -> Any:
        """Return the findings as a pandas DataFrame, with a row for each."""
        require_one_of(records, ("findings",), "table")
        return records_dataframe(self.findings, Finding)

    def _repr_html_(self) -> str:
        return html_fragment("Not valid" if self.exit_code() else "Valid", findings=gravest_first(self.findings))
