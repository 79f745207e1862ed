"""Runs in which the server calls a model itself. Only the operator's file says where a model is."""

import logging
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress

from kgeval.errors import KgevalError, choose_from
from kgeval.io.http.chat import ChatClient, missing_credentials
from kgeval.model.chat import Exchange, ModelSettings
from kgeval.model.claims import Document
from kgeval.model.output.report import to_json
from kgeval.pipeline.signature import digest
from kgeval.runners.extraction import claims_file_for, messages_for
from kgeval.server.contest.database import DatabaseError
from kgeval.server.contest.grader import RunGrader
from kgeval.server.contest.records import Delivery, RunRecord, Usage
from kgeval.server.contest.refusals import AlreadyRunningError, NotFoundError, StoppingError, UnavailableError
from kgeval.server.contest.runs import Runs

_log = logging.getLogger(__name__)
_REFUSALS = {
    "401": "The model's server refused the key (401)",
    "403": "The model's server refused access (403)",
    "404": "The model's server has no such model or address (404)",
}


class _RecipeChangedError(KgevalError):
    pass


class Hosting:
    def __init__(self, models: Mapping[str, ModelSettings], prompt: str, runs: Runs, grader: RunGrader) -> None:
        self._models = models
        self._prompt = prompt
        self._runs = runs
        self._grader = grader
        self._starting = threading.Lock()
        self.names = list(models)

    def describe(self, name: str) -> dict[str, object]:
        """Return what a visitor may know of a model: not its address, which may hold a secret."""
        settings = self._settings(name)
        return {"name": name, "model": settings.model, "sampling": settings.sampling}

    def start(self, name: str, tier: str, documents: Sequence[Document], key_name: str) -> str:
        if error := missing_credentials(self._settings(name)):
            _log.warning("%s", error)
            raise UnavailableError("The server has no key for this model", "Tell the operator.")
        with self._starting:
            for run in self._runs.of_model(name):
                if run.state == "open":
                    raise AlreadyRunningError(run.id)
            run_id = self._runs.start(name, tier, documents, key_name, model=name, recipe=self._recipe(name))
        self.carry_on(self._runs.get(run_id))
        return run_id

    def carry_on(self, run: RunRecord) -> None:
        threading.Thread(target=self._host, args=(run.id, str(run.model)), daemon=True).start()

    def _settings(self, name: str) -> ModelSettings:
        if name not in self._models:
            raise NotFoundError("No model of that name is registered", choose_from(name, self.names, "models"))
        return self._models[name]

    def _recipe(self, name: str) -> str:
        settings = self._settings(name)
        return digest([settings.model, settings.sampling, self._prompt])

    def _host(self, run_id: str, name: str) -> None:
        try:
            self._call_for_each_document(run_id, name)
            self._grader.finish(run_id)
        except (DatabaseError, StoppingError) as error:
            _log.warning("The hosted run %s of %s goes on at the next start: %s", run_id, name, error)
        except Exception as error:
            # Whatever went wrong, the run must not stay open for ever with no thread behind it.
            _log.warning("The hosted run %s of %s stopped: %s", run_id, name, error)
            with suppress(DatabaseError):
                self._runs.stop(run_id, _cause_of(error), str(error))

    def _call_for_each_document(self, run_id: str, name: str) -> None:
        if self._runs.recipe(run_id) != self._recipe(name):
            raise _RecipeChangedError("its model, sampling or prompt has changed since it began", "Start another run.")
        client = ChatClient(self._settings(name))

        def call(document: Document) -> Exchange:
            self._runs.mark_sent(run_id, document.slug)
            exchange = client.complete(messages_for(self._prompt, document))
            if exchange.error:
                _log.warning("A call of the hosted run %s failed, for %s: %s", run_id, document.slug, exchange.error)
            self._runs.deliver(run_id, document.slug, _delivery(document.slug, exchange))
            return exchange

        waiting = [Document(each.slug, each.text) for each in self._runs.assignments(run_id) if not each.delivery]
        for _ in client.each(call, waiting):
            self._grader.preview(run_id)


def _cause_of(error: Exception) -> str:
    """Return why a run stopped, with none of the error's own text, which may quote the endpoint."""
    if isinstance(error, _RecipeChangedError):
        return "Its model, sampling or prompt has changed since it began"
    if isinstance(error, NotFoundError):
        return "Its model is no longer registered"
    for status, cause in _REFUSALS.items():
        if str(error).startswith(f"the model's server answered {status}:"):
            return cause
    return "The model could not be called"


def _delivery(slug: str, exchange: Exchange) -> Delivery:
    claims_file = claims_file_for(slug, exchange)
    return Delivery(
        claims_file=claims_file,
        fingerprint=digest(claims_file),
        usage=Usage(
            input_tokens=exchange.input_tokens,
            output_tokens=exchange.output_tokens,
            latency_ms=None if exchange.seconds is None else round(1000 * exchange.seconds),
            self_reported=False,
        ),
        request=to_json(exchange.request),
        reply=None if exchange.reply is None else to_json(exchange.reply),
        error=exchange.error,
    )
