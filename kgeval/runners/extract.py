"""Send each document of a suite to a model, then check the claims that it made."""

from collections.abc import Collection
from typing import Any

from kgeval.api.check import check
from kgeval.io.output import write_text
from kgeval.model.chat import ModelSettings
from kgeval.model.files import AnyPath
from kgeval.model.judging import JudgeSettings
from kgeval.model.output.report import Report
from kgeval.runners.extraction import (
    claims_file_for,
    documents_of,
    messages_for,
    read_extraction_prompt,
    read_extraction_suite,
    suite_name,
)
from kgeval.runners.folder import open_run
from kgeval.runners.inputs import require_judge
from kgeval.runners.model_run import ModelRun


def run_extract(
    suite: AnyPath,
    model: str | ModelSettings,
    out: AnyPath,
    *,
    api_key: str | None = None,
    prompt: AnyPath | None = None,
    tier: str | None = None,
    only: Collection[str] = (),
    fresh: bool = False,
    judge: str | JudgeSettings | None = None,
    **check_options: Any,
) -> Report:
    """Send each document of a suite to a model, and return the report on its claims.

    It leaves `claims/`, `calls/` and `run.json` in `out`. Run again, it makes only the calls that lack a reply.
    """
    gold, instructions = read_extraction_suite(suite), read_extraction_prompt(prompt)
    documents = documents_of(gold, tier, [only] if isinstance(only, str) else only)
    run = ModelRun(model, instructions, api_key)
    require_judge(judge)
    with open_run(out, "extract", {"suite": suite_name(gold), **run.recipe}, fresh) as folder:
        exchanges = run.exchanges({each.slug: messages_for(instructions, each) for each in documents}, folder)
        for slug, exchange in exchanges.items():
            write_text(folder.claims / f"{slug}.json", claims_file_for(slug, exchange))
        report = check(folder.claims, suite, tier=tier, only=only, judge=judge, **check_options)
    return run.with_usage(report, exchanges.values())
