"""Make a run's calls to a model: what `run extract` and `run answers` share."""

import logging
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import Any

from msgspec.structs import replace

from kgeval.errors import KgevalError, choose_from
from kgeval.io.http.chat import ChatClient, Messages
from kgeval.io.http.models import check_settings, read_models
from kgeval.model.chat import Exchange, ModelSettings
from kgeval.model.output.report import Report
from kgeval.pipeline.signature import digest
from kgeval.progress import progress
from kgeval.reports.plain_text import counted
from kgeval.runners.folder import RunFolder

_log = logging.getLogger(__name__)


def chosen_model(name: str, models: Path | None, sampling: Mapping[str, Any], **given: Any) -> ModelSettings:
    """Return a model's settings, by its name or its entry in a file. The given ones that are not None override them."""
    registered = {name: ModelSettings(model=name)} if models is None else read_models(models)
    if name not in registered:
        raise KgevalError(f"has no model '{name}'", choose_from(name, registered, "models"), models)
    overrides = {key: value for key, value in given.items() if value is not None}
    return replace(registered[name], sampling={**registered[name].sampling, **sampling}, **overrides)


class ModelRun:
    def __init__(self, model: str | ModelSettings, prompt: str, api_key: str | None) -> None:
        self._settings = ModelSettings(model=model) if isinstance(model, str) else model
        check_settings(self._settings)
        self._api_key = api_key
        self.recipe = {"model": self._settings.model, "sampling": self._settings.sampling, "prompt": prompt}

    def exchanges(self, requests: Mapping[str, Messages], folder: RunFolder) -> dict[str, Exchange]:
        """Return an exchange for each request, calling only where the folder has no reply to those very messages."""
        done = {
            name: kept
            for name, messages in requests.items()
            if (kept := folder.kept(name, Exchange)) and kept.text is not None
            if kept.request.get("messages") == messages
        }
        if done:
            folder.note_reuse(f"{len(done):,} of {counted(len(requests), 'call')} came")
        if waiting := [name for name in requests if name not in done]:
            client = ChatClient(self._settings, self._api_key)

            def call(name: str) -> Exchange:
                # Kept by the thread that made it, so that a reply that arrives after an interrupt is not lost.
                exchange = client.complete(requests[name])
                folder.keep(name, exchange)
                return exchange

            with progress("Calling the model", len(waiting)) as advance:
                for name, exchange in client.each(call, waiting):
                    done[name] = exchange
                    advance(1)
        exchanges = {name: done[name] for name in requests}
        _log_usage(exchanges.values(), folder)
        return exchanges

    def with_usage(self, report: Report, exchanges: Collection[Exchange]) -> Report:
        run = {**self.recipe, "prompt": digest(self.recipe["prompt"]), **_usage(exchanges)}
        return replace(report, metrics={**report.metrics, "run": run})


def _usage(exchanges: Collection[Exchange]) -> dict[str, Any]:
    answered = [each for each in exchanges if each.text is not None]
    seconds = [each.seconds for each in answered if each.seconds is not None]
    return {
        "calls": len(exchanges),
        "failed": len(exchanges) - len(answered),
        "cut": sum(each.cut for each in exchanges),
        "input_tokens": _total([each.input_tokens for each in answered]),
        "output_tokens": _total([each.output_tokens for each in answered]),
        "median_seconds": round(median(seconds), 3) if seconds else None,
        "adapted": sorted({note for each in answered for note in each.adapted}),
    }


def _total(counts: Sequence[int | None]) -> int | None:
    """Return the sum, or None if any part is unknown: a partial sum would pass for the whole."""
    return None if not counts or None in counts else sum(filter(None, counts))


def _log_usage(exchanges: Collection[Exchange], folder: RunFolder) -> None:
    usage = _usage(exchanges)
    shown = {name: "unknown" if value is None else value for name, value in usage.items()}
    line = "Calls: {calls}. Tokens in: {input_tokens}; out: {output_tokens}. Median seconds: {median_seconds}."
    _log.info("%s The run is in %s", line.format(**shown), folder.path)
    if errors := [each.error for each in exchanges if each.text is None]:
        remedy = "Run the command again to retry them."
        _log.warning("%d of the calls failed and are unscored (the first: %s). %s", len(errors), errors[0], remedy)
    if usage["cut"]:
        _log.warning("%d of the replies stopped at the token limit. Raise --max-tokens, with --fresh.", usage["cut"])
    for note in usage["adapted"]:
        _log.warning("The model's server refused a parameter, so %s.", note)
