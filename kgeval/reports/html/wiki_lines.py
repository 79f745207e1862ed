"""A wiki's page as rows: its own lines, each beside the verdicts on it."""

from collections.abc import Iterator
from typing import NamedTuple

from kgeval.model.grouping import grouped
from kgeval.model.support import WORST_FIRST
from kgeval.model.wiki import AssessedPage, AssessedStatement


class PageRow(NamedTuple):
    line: int
    text: str
    # The worst verdict on it, or none.
    verdict: str = ""
    # The statements that have that verdict.
    statements: tuple[AssessedStatement, ...] = ()


def page_rows(page: AssessedPage) -> Iterator[PageRow]:
    """Yield a row for each line with a verdict, and one for each run of lines between those."""
    lines = page.page.text.split("\n")
    judged = grouped((each for each in page.statements if each.assessed.support), lambda each: each.statement.line)
    starts, reached = sorted(judged), 1
    for line, following in zip(starts, [*starts[1:], len(lines) + 1], strict=False):
        yield from _plain_row(lines, reached, line)
        verdicts = grouped(judged[line], lambda each: each.assessed.support and each.assessed.support.verdict)
        worst = next(verdict for verdict in WORST_FIRST if verdict in verdicts)
        reached = min(following, 1 + max(each.statement.last_line for each in judged[line]))
        yield PageRow(line, "\n".join(lines[line - 1 : reached - 1]), worst, tuple(verdicts[worst]))
    yield from _plain_row(lines, reached, len(lines) + 1) if starts else ()


def _plain_row(lines: list[str], start: int, end: int) -> Iterator[PageRow]:
    filled = [number for number in range(start, end) if lines[number - 1].strip()]
    if filled:
        yield PageRow(filled[0], "\n".join(lines[filled[0] - 1 : filled[-1]]))
