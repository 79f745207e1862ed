"""`kgeval diff`, as a function."""

from collections.abc import Mapping

from kgeval.io.in_memory import Documents, Input
from kgeval.model.evaluation import Keep
from kgeval.model.files import AnyPath
from kgeval.model.judging import JudgeSettings
from kgeval.model.output.diff import Diff
from kgeval.pipeline.diff import run_diff
from kgeval.pipeline.request import CheckRequest


def diff(
    before: Input,
    after: Input,
    *,
    docs: Documents | None = None,
    doc: AnyPath | None = None,
    from_format: str | None = None,
    map: Mapping[str, str] | None = None,
    judge: str | JudgeSettings | None = None,
    workers: int | None = None,
) -> Diff:
    """Pair the claims of two runs, or the lines of two wikis, by meaning, and return what changed. It needs no gold.

    The inputs are those of `check`. With sources, it also tells which true facts were lost and which false ones added.
    """
    options = {"docs": docs, "doc": doc, "from_format": from_format, "map": map, "judge": judge, "workers": workers}
    first, second = (
        CheckRequest.of(each, gold=None, keep=Keep.CLAIMS, engine="native", **options) for each in (before, after)
    )
    return run_diff(first, second)
