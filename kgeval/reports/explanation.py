"""An explanation, for people."""

import json
from collections.abc import Iterator, Sequence

from kgeval.model.output.explanation import Explanation
from kgeval.reports.plain_text import one_line, printable


def render_explanations(explanations: Sequence[Explanation]) -> str:
    return "\n".join("".join(f"{line}\n" for line in _lines(each)) for each in explanations)


def _lines(explanation: Explanation) -> Iterator[str]:
    check = explanation.check
    earned = f"{check.earned:g} of {check.possible:g}"
    yield one_line(f"{check.document} {check.id} ({check.type}): {check.outcome}, {earned}")
    if check.message:
        yield f"  {one_line(check.message)}"
    if explanation.gold:
        yield from ("", "Gold", f"  {one_line(json.dumps(explanation.gold, ensure_ascii=False))}")
    if explanation.passage:
        yield from ("", "Source", f"  {one_line(explanation.passage, 600)}")
    if explanation.nearest:
        yield from ("", "Claims" if check.dimension == "support" else "Nearest claims")
    for each in explanation.nearest:
        yield f"  {one_line(each.claim)}  ({one_line(each.file)}:{each.line})"
        for name, (good, why) in each.aspects.items():
            mark = "?" if why.startswith("unverified:") else "✓" if good else "✗"
            yield f"    {mark} {name:<9}  {one_line(why, 300)}"
    for ask in explanation.asks:
        yield ""
        yield f"# This should be {str(ask.expect).lower()}. Paste it into: kgeval shell --data INPUT --gold SUITE"
        yield f"{printable(ask.query)} ;"
