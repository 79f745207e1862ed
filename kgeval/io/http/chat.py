"""The one way to call a language model: any OpenAI-compatible endpoint, through the official SDK."""

import functools
import json
import logging
import operator
import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.pool import ThreadPool
from typing import Any, TypeVar
from urllib.parse import parse_qsl

import msgspec

from kgeval.errors import KgevalError
from kgeval.io.http.call_limits import TooLarge, by_deadline, limited, stop_if_late
from kgeval.io.syntax.replies import text_of_message
from kgeval.io.time_limits import OutOfTime
from kgeval.limits import MAX_REPLY_BYTES, json_nests_too_deeply, too_large
from kgeval.model.chat import Exchange, ModelSettings, estimated_tokens

Item = TypeVar("Item")
Messages = list[dict[str, str]]

# After this many calls in a row have failed, each with its retries, the server is taken to be down.
_OUTAGE = 8
_RENAMED = re.compile(r"(?i)\buse\W+([a-z]+(?:_[a-z]+)+)\W+instead")
_TOO_LONG = re.compile(r"(?i)maximum context length|context.length.exceeded|exceeds the (?:available )?context")
_MODERATED = re.compile(r"(?i)moderation|flagged|content.(?:filter|policy)")
_SMALLEST_CONTEXT = 1000
_ABOUT_FORMAT = re.compile(r"(?i)response.format|json.(schema|object|mode)|structured")

_log = logging.getLogger(__name__)


def missing_credentials(settings: ModelSettings, api_key: str | None = None) -> KgevalError | None:
    """Return the error for a missing key. A server of one's own needs none, unless a variable was named for it."""
    is_own = (settings.base_url or os.environ.get("OPENAI_BASE_URL")) and settings.api_key_env == "OPENAI_API_KEY"
    if api_key or os.environ.get(settings.api_key_env) or is_own:
        return None
    remedy = f"Set {settings.api_key_env}, or set OPENAI_BASE_URL for a server that needs none."
    return KgevalError(f"the model {settings.model} needs an API key", remedy)


class ChatClient:
    def __init__(self, settings: ModelSettings, api_key: str | None = None) -> None:
        import openai

        if error := missing_credentials(settings, api_key):
            raise error
        self._settings = settings
        self._key = (api_key or os.environ.get(settings.api_key_env) or "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise KgevalError("the API key has a character that no key has", "Copy it again.")
        # Azure's deployments need ?api-version=, which the SDK would take for part of the path.
        base_url, _, query = (settings.base_url or os.environ.get("OPENAI_BASE_URL") or "").partition("?")
        self._warned_of_a_cut = False
        try:
            self._client = openai.OpenAI(
                api_key=self._key or "none",
                base_url=base_url or None,
                default_query=dict(parse_qsl(query)),
                timeout=settings.timeout,
                max_retries=settings.retries,
                http_client=openai.DefaultHttpxClient(
                    event_hooks={"request": [lambda _: stop_if_late()], "response": [_limit_the_body]}
                ),
            )
        except Exception as error:
            # The SDK passes on the errors of its HTTP library, which differs between its versions.
            remedy = "Write the base URL like http://localhost:8080/v1, and check any proxy's variables."
            raise KgevalError(f"the model's server can't be addressed ({error})", remedy) from None
        # What the server's errors have taught us: a parameter's other name, or None to leave it out.
        self._renamed: dict[str, str | None] = {}
        self._formats = ["json_schema", "json_object"]
        self._failures = 0
        self._lock = threading.Lock()

    def complete(self, messages: Sequence[dict[str, str]], schema: dict[str, Any] | None = None) -> Exchange:
        """Call the model. A failure is returned in the exchange; only a refused key or an unknown model raises."""
        import openai

        # One limit for the call, with its further tries and the waits between them.
        deadline = time.monotonic() + self._settings.timeout
        while True:
            request, adapted = self._request(messages, schema)
            if self._failures >= _OUTAGE:
                return Exchange(request=request, error=f"not sent, since {_OUTAGE} calls in a row had failed")
            started = time.perf_counter()
            try:
                body = by_deadline(deadline, functools.partial(self._post, request))
            except openai.APIStatusError as error:
                said = self._redacted(error.response.text)
                if error.status_code in (400, 422) and not _TOO_LONG.search(said) and self._adapt(said, request):
                    continue
                answered = f"server answered {error.status_code}: {_gist(said)}"
                if error.status_code == 403 and _MODERATED.search(said):
                    return Exchange(request=request, error=f"the {answered}")
                if error.status_code in (401, 403, 404):
                    remedy = f"Check the model's name, the base URL and the key ({self._settings.api_key_env})."
                    raise KgevalError(f"the model's {answered}", remedy) from None
                if error.status_code != 400:
                    self._failures += 1
                return Exchange(request=request, error=f"the {answered}")
            except TooLarge:
                self._failures += 1
                return Exchange(request=request, error=f"the server's reply {too_large(MAX_REPLY_BYTES)}")
            except (openai.APIError, OutOfTime) as error:
                self._failures += 1
                late = isinstance(error, openai.APITimeoutError | OutOfTime)
                problem = "the call timed out" if late else "the server could not be reached"
                return Exchange(request=request, error=problem)
            self._failures = 0
            exchange = _exchange(request, self._redacted(body), time.perf_counter() - started, adapted)
            self._warn_of_a_cut(messages, exchange.input_tokens)
            return exchange

    def _post(self, request: dict[str, Any]) -> str:
        create = self._client.chat.completions.with_raw_response.create
        return create(model=request["model"], messages=request["messages"], extra_body=request).text

    def _warn_of_a_cut(self, messages: Sequence[dict[str, str]], tokens_read: int | None) -> None:
        sent = sum(estimated_tokens(each["content"]) for each in messages)
        if tokens_read and _SMALLEST_CONTEXT <= tokens_read < sent / 2 and not self._warned_of_a_cut:
            self._warned_of_a_cut = True
            _log.warning(
                "The server read %d tokens of about %d, so it may cut prompts. In Ollama, raise OLLAMA_CONTEXT_LENGTH.",
                tokens_read,
                sent,
            )

    def each(self, call: Callable[[Item], Exchange], items: Sequence[Item]) -> Iterator[tuple[Item, Exchange]]:
        """Yield the calls as they finish. The first goes alone, so that a bad key or parameter costs one call."""
        if items:
            yield items[0], call(items[0])
        if len(items) < 2:
            return
        stopped = threading.Event()
        # Its threads, unlike an executor's, do not keep the process alive after a second Ctrl-C.
        pool = ThreadPool(min(self._settings.concurrency, len(items) - 1))
        try:
            finished = pool.imap_unordered(lambda item: None if stopped.is_set() else (item, call(item)), items[1:])
            yield from filter(None, finished)
        except KeyboardInterrupt:
            stopped.set()
            _log.info("Waiting for the calls under way. Press Ctrl-C again to drop them.")
            raise
        finally:
            stopped.set()
            pool.close()
            pool.join()

    def _request(
        self, messages: Sequence[dict[str, str]], schema: dict[str, Any] | None
    ) -> tuple[dict[str, Any], tuple[str, ...]]:
        request: dict[str, Any] = {"model": self._settings.model, "messages": list(messages)}
        with self._lock:
            names = {name: self._renamed.get(name, name) for name in self._settings.sampling}
            form = self._formats[0] if self._formats else None
        adapted = []
        for name, sent_as in names.items():
            if sent_as:
                request[sent_as] = self._settings.sampling[name]
            if sent_as != name:
                adapted.append(f"{name} was sent as {sent_as}" if sent_as else f"{name} was left out")
        if schema and form:
            request["response_format"] = {"type": form}
        if schema and form == "json_schema":
            request["response_format"]["json_schema"] = {"name": "reply", "strict": True, "schema": schema}
        if schema and form != "json_schema":
            adapted.append(f"response_format was {form or 'left out'}")
        return request, tuple(adapted)

    def _adapt(self, complaint: str, request: dict[str, Any]) -> bool:
        """Drop or rename the parameter that the server names. False if it names none that was sent."""
        with self._lock:
            # Each setting's own name, by the name under which it was sent.
            sampling = self._settings.sampling
            sent = {new: name for name in sampling for new in (name, self._renamed.get(name)) if new and new in request}
            mentions = [found for name in sent if (found := re.search(rf"\b{re.escape(name)}\b", complaint))]
            if mentions:
                refused = min(mentions, key=lambda found: (found.start(), found[0]))[0]
                other = _RENAMED.search(complaint)
                is_first_try = refused == sent[refused] and other and other[1] not in request
                self._renamed[sent[refused]] = other[1] if other and is_first_try else None
                return True
            if "response_format" in request and _ABOUT_FORMAT.search(complaint):
                self._formats = [form for form in self._formats if form != request["response_format"]["type"]]
                return True
        return False

    def _redacted(self, text: str) -> str:
        # Some servers quote the key back. One of a few letters is a placeholder, and would match real words.
        return text.replace(self._key, "[key]") if len(self._key) > 7 else text


def _limit_the_body(response: Any) -> None:
    """The SDK reads every body whole, an error's too. The limit is on what it unpacks to."""
    unpacked = response.iter_bytes
    response.iter_bytes = lambda: limited(unpacked(), MAX_REPLY_BYTES)


def _exchange(request: dict[str, Any], body: str, seconds: float, adapted: tuple[str, ...]) -> Exchange:
    reply = _decoded(body)
    choice = _part(reply, "choices", 0)
    if not isinstance(_part(choice, "message"), dict):
        return Exchange(request=request, reply=body[:2000], error="the server's reply is not a chat completion")
    text, error = text_of_message(choice["message"]), "the model's reply has no text"
    if _part(choice, "finish_reason") == "content_filter":
        text, error = None, "the server's content filter withheld the reply"
    return Exchange(
        request=request,
        reply=reply,
        text=text,
        error=error if text is None else None,
        cut=_part(choice, "finish_reason") == "length",
        seconds=round(seconds, 3),
        input_tokens=_count(_part(reply, "usage", "prompt_tokens")),
        output_tokens=_count(_part(reply, "usage", "completion_tokens")),
        adapted=adapted,
    )


def _gist(body: str) -> str:
    error = _part(_decoded(body), "error")
    return " ".join(str(_part(error, "message") or error or body).split())[:200].rstrip(".")


def _decoded(body: str) -> Any:
    """Return the body's JSON, or None unless it can be stored and read back."""
    try:
        # Python's own parser, since some servers write NaN or -Infinity among their figures.
        return None if json_nests_too_deeply(body) else msgspec.json.decode(msgspec.json.encode(json.loads(body)))
    except ValueError:
        return None


def _part(value: Any, *steps: str | int) -> Any:
    try:
        return functools.reduce(operator.getitem, steps, value)
    except (LookupError, TypeError):
        return None


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**63 else None
