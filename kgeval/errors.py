"""The errors that kgeval raises on purpose."""

import difflib
from collections.abc import Iterable
from os import PathLike


class KgevalError(Exception):
    """kgeval could not run. The message gives the place, the problem and the remedy."""

    def __init__(
        self, problem: str, remedy: str = "", file: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(problem, remedy, file, line)
        self.problem = problem
        self.remedy = remedy
        self.file = None if file is None else str(file)
        self.line = line

    @property
    def advice(self) -> str:
        """The problem and its remedy, without the place."""
        return f"{self.problem}. {self.remedy}" if self.remedy else self.problem

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part is not None)
        return f"{place}: {self.advice}" if place else self.advice


def choose_from(written: str, valid: Iterable[str], noun: str) -> str:
    """The remedy for an unknown name: the closest valid one, then the list."""
    names = list(valid)
    close = difflib.get_close_matches(written, names, n=1)
    listed = ", ".join(names[:30]) + (", …" if len(names) > 30 else "")
    return (f"Did you mean '{close[0]}'? " if close else "") + f"Valid {noun}: {listed or 'none'}."


def missing_extra(feature: str, extra: str) -> KgevalError:
    remedy = f"Install kgeval[{extra}] from where you got kgeval, as in: pip install '.[{extra}]'"
    return KgevalError(f"{feature} needs the extra [{extra}]", remedy)
