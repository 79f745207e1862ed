"""Send each document of a suite to a model, then check the claims that it made."""

import logging
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any

import msgspec

from kgeval.clients.chat import ChatClient
from kgeval.errors import KgevalError, choose_from
from kgeval.evaluation.check import check
from kgeval.evaluation.extraction import documents_of, messages_for, read_extraction_suite, read_prompt, suite_name
from kgeval.evaluation.run_folder import RunFolder, RunRecipe
from kgeval.evaluation.signature import digest
from kgeval.formats.models import check_settings, read_models
from kgeval.formats.text import AnyPath
from kgeval.matching.judges.panel import Panel
from kgeval.model.chat import Exchange, ModelSettings
from kgeval.model.claims import Document
from kgeval.model.judging import JudgeSettings
from kgeval.model.report import Report
from kgeval.progress import progress

_log = logging.getLogger(__name__)


def run_extract(
    suite: AnyPath,
    model: str | ModelSettings,
    out: AnyPath,
    *,
    api_key: str | None = None,
    prompt: AnyPath | None = None,
    tier: str | None = None,
    only: Collection[str] = (),
    judge: str | JudgeSettings | None = None,
    **check_options: Any,
) -> Report:
    """Leaves `claims/`, `calls/` and `run.json` in `out`. Run again, it makes only the calls that lack a reply."""
    settings = ModelSettings(model=model) if isinstance(model, str) else model
    check_settings(settings)
    gold, instructions = read_extraction_suite(suite), read_prompt(prompt)
    documents = documents_of(gold, tier, [only] if isinstance(only, str) else only)
    # A judge that can't be used should stop the run before the model is paid for.
    Panel(judge if isinstance(judge, JudgeSettings) else JudgeSettings(judge))
    recipe = RunRecipe(suite=suite_name(gold), model=settings.model, sampling=settings.sampling, prompt=instructions)
    folder = RunFolder(Path(out), recipe)
    exchanges = _extract(documents, instructions, settings, api_key, folder)
    usage = _usage(exchanges)
    _log_usage(usage, folder)
    report = check(folder.claims, suite, tier=tier, only=only, judge=judge, **check_options)
    run = {"model": settings.model, "sampling": settings.sampling, "prompt": digest(instructions), **usage}
    return msgspec.structs.replace(report, metrics={**report.metrics, "extraction": run})


def chosen_model(name: str, models: Path | None, sampling: Mapping[str, Any], **given: Any) -> ModelSettings:
    """A model by its name, or by its entry in a file of models. The settings that are not None override it."""
    registered = {name: ModelSettings(model=name)} if models is None else read_models(models)
    if name not in registered:
        raise KgevalError(f"has no model '{name}'", choose_from(name, registered, "models"), models)
    overrides = {key: value for key, value in given.items() if value is not None}
    return msgspec.structs.replace(registered[name], sampling={**registered[name].sampling, **sampling}, **overrides)


def default_folder(model: str) -> Path:
    return Path("kgeval-run") / re.sub(r"[^\w.-]+|^\.", "-", model)


def _extract(
    documents: Sequence[Document], prompt: str, settings: ModelSettings, api_key: str | None, folder: RunFolder
) -> list[Exchange]:
    exchanges, waiting = [], []
    for document in documents:
        kept = folder.kept(document.slug)
        if kept and kept.text is not None and kept.request.get("messages") == messages_for(prompt, document):
            folder.write_claims(document.slug, kept)
            exchanges.append(kept)
        else:
            waiting.append(document)
    if not waiting:
        return exchanges
    client = ChatClient(settings, api_key)

    def call(document: Document) -> Exchange:
        # Kept by the thread that made it, so that a reply that arrives after an interrupt is not lost.
        exchange = client.complete(messages_for(prompt, document))
        folder.keep(document.slug, exchange)
        return exchange

    with progress("Extracting", len(documents)) as advance:
        advance(len(exchanges))
        for _, exchange in client.each(call, waiting):
            exchanges.append(exchange)
            advance(1)
    return exchanges


def _usage(exchanges: Sequence[Exchange]) -> dict[str, Any]:
    answered = [each for each in exchanges if each.text is not None]
    seconds = [each.seconds for each in answered if each.seconds is not None]
    return {
        "calls": len(exchanges),
        "failed": len(exchanges) - len(answered),
        "cut": sum(each.cut for each in answered),
        "input_tokens": _total([each.input_tokens for each in answered]),
        "output_tokens": _total([each.output_tokens for each in answered]),
        "median_seconds": round(median(seconds), 3) if seconds else None,
        "adapted": sorted({note for each in answered for note in each.adapted}),
    }


def _total(counts: Sequence[int | None]) -> int | None:
    """Unknown if any part is: a partial sum would pass for the whole."""
    return None if not counts or None in counts else sum(filter(None, counts))


def _log_usage(usage: Mapping[str, Any], folder: RunFolder) -> None:
    shown = {name: "unknown" if value is None else value for name, value in usage.items()}
    line = "Calls: {calls}. Tokens in: {input_tokens}; out: {output_tokens}. Median seconds: {median_seconds}."
    _log.info("%s The claims are in %s", line.format(**shown), folder.claims)
    if usage["failed"]:
        _log.warning("%d of the calls failed and are unscored. Run the command again to retry them.", usage["failed"])
    if usage["cut"]:
        _log.warning("%d of the replies stopped at the token limit. Raise --max-tokens.", usage["cut"])
    for note in usage["adapted"]:
        _log.warning("The model's server refused a parameter, so %s.", note)
