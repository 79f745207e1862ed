"""The errors that kgeval raises on purpose."""

import difflib
from collections.abc import Collection, Iterable


class KgevalError(Exception):
    """kgeval could not run. The message gives the place, the problem and the remedy."""

    def __init__(self, problem: str, remedy: str = "", file: object = None, line: int | None = None) -> None:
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
        where = place(self.file, self.line)
        return f"{where}: {self.advice}" if where else self.advice


def place(file: str | None, line: int | None) -> str:
    """`claims.json:8`, or as much of it as is known."""
    return ":".join(str(part) for part in (file, line) if part)


def choose_from(written: str, valid: Iterable[str], noun: str) -> str:
    """The remedy for an unknown name: the closest valid one, then the list."""
    names = list(valid)
    close = difflib.get_close_matches(written, names, n=1)
    listed = ", ".join(names[:30]) + (", …" if len(names) > 30 else "")
    return (f"Did you mean '{close[0]}'? " if close else "") + f"Valid {noun}: {listed or 'none'}."


def require_one_of(written: str, valid: Collection[str], noun: str) -> None:
    if written not in valid:
        raise KgevalError(f"there is no {noun} '{written}'", choose_from(written, valid, "choices"))


def missing_extra(feature: str, extra: str) -> KgevalError:
    remedy = f"Install kgeval[{extra}] from where you got kgeval, as in: pip install '.[{extra}]'"
    return KgevalError(f"{feature} needs the extra [{extra}]", remedy)
