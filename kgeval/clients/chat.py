"""The one way to call a language model: any OpenAI-compatible endpoint, through the official SDK."""

import json
import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, TypeVar

from kgeval.errors import KgevalError
from kgeval.model.chat import Exchange, ModelSettings

Item = TypeVar("Item")

# After this many calls in a row have failed, each with its retries, the server is taken to be down.
_OUTAGE = 8
_RENAMED = re.compile(r"(?i)\buse\W+([a-z]+(?:_[a-z]+)+)\W+instead")


def missing_credentials(settings: ModelSettings, api_key: str | None = None) -> KgevalError | None:
    """A server of one's own needs no key, unless a variable was named for it."""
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
        self._client = openai.OpenAI(
            api_key=self._key or "none",
            base_url=settings.base_url,
            timeout=settings.timeout,
            max_retries=settings.retries,
        )
        # What the server's errors have taught us: a parameter's other name, or None to leave it out.
        self._renamed: dict[str, str | None] = {}
        self._formats = ["json_schema", "json_object"]
        self._failures = 0
        self._lock = threading.Lock()

    def complete(self, messages: Sequence[dict[str, str]], schema: dict[str, Any] | None = None) -> Exchange:
        """A failure comes back as an exchange with an error. Only a refused key or an unknown model raises."""
        import openai

        while True:
            request, adapted = self._request(messages, schema)
            if self._failures >= _OUTAGE:
                return Exchange(request=request, error=f"not sent, since {_OUTAGE} calls in a row had failed")
            started = time.perf_counter()
            try:
                raw = self._client.chat.completions.with_raw_response.create(
                    model=request["model"], messages=request["messages"], extra_body=request
                )
            except openai.APIStatusError as error:
                said = self._redacted(error.response.text)
                if error.status_code in (400, 422) and self._adapt(said, request):
                    continue
                if error.status_code in (401, 403, 404):
                    remedy = f"Check the model's name, OPENAI_BASE_URL and {self._settings.api_key_env}."
                    raise KgevalError(
                        f"the model's server answered {error.status_code}: {_gist(said)}", remedy
                    ) from None
                return self._failed(
                    request, f"the server answered {error.status_code}: {_gist(said)}", error.status_code != 400
                )
            except openai.APIError as error:
                late = isinstance(error, openai.APITimeoutError)
                return self._failed(request, "the call timed out" if late else "the server could not be reached", True)
            self._failures = 0
            return _exchange(request, self._redacted(raw.text), time.perf_counter() - started, adapted)

    def each(self, call: Callable[[Item], Exchange], items: Sequence[Item]) -> Iterator[tuple[Item, Exchange]]:
        """As the calls finish. The first goes alone, so that a bad key or parameter costs one call."""
        if items:
            yield items[0], call(items[0])
        pool = ThreadPoolExecutor(self._settings.concurrency)
        try:
            futures = {pool.submit(call, item): item for item in items[1:]}
            yield from ((futures[future], future.result()) for future in as_completed(futures))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _request(
        self, messages: Sequence[dict[str, str]], schema: dict[str, Any] | None
    ) -> tuple[dict[str, Any], tuple[str, ...]]:
        request: dict[str, Any] = {"model": self._settings.model, "messages": list(messages)}
        with self._lock:
            names = {name: self._renamed.get(name, name) for name in self._settings.sampling}
            form = self._formats[0] if self._formats else None
        request |= {new: self._settings.sampling[name] for name, new in names.items() if new}
        adapted = [
            f"{name} was {f'sent as {new}' if new else 'left out'}" for name, new in names.items() if new != name
        ]
        if schema and form:
            detail = (
                {"json_schema": {"name": "reply", "strict": True, "schema": schema}} if form == "json_schema" else {}
            )
            request["response_format"] = {"type": form, **detail}
        if schema and form != "json_schema":
            adapted.append(f"response_format was {form or 'left out'}")
        return request, tuple(adapted)

    def _adapt(self, complaint: str, request: dict[str, Any]) -> bool:
        """Drop or rename the parameter that the server names. False if it names none that was sent."""
        with self._lock:
            sent = {
                new: name
                for name in self._settings.sampling
                for new in (name, self._renamed.get(name))
                if new in request
            }
            mentions = [
                (found.start(), name)
                for name in sent
                if name and (found := re.search(rf"\b{re.escape(name)}\b", complaint))
            ]
            if mentions:
                refused = min(mentions)[1]
                other = _RENAMED.search(complaint)
                is_first_try = refused == sent[refused] and other and other[1] not in request
                self._renamed[sent[refused]] = other[1] if other and is_first_try else None
                return True
            if "response_format" in request and re.search(
                r"(?i)response.format|json.(schema|object|mode)|structured", complaint
            ):
                self._formats = [form for form in self._formats if form != request["response_format"]["type"]]
                return True
        return False

    def _failed(self, request: dict[str, Any], error: str, is_outage: bool) -> Exchange:
        self._failures += is_outage
        return Exchange(request=request, error=error)

    def _redacted(self, text: str) -> str:
        # Some servers quote the key back. One of a few letters is a placeholder, and would match real words.
        return text.replace(self._key, "[key]") if len(self._key) > 7 else text


def _exchange(request: dict[str, Any], body: str, seconds: float, adapted: tuple[str, ...]) -> Exchange:
    try:
        reply = json.loads(body)
        json.dumps(reply, ensure_ascii=False).encode()
        choice, usage = reply["choices"][0], reply.get("usage") or {}
        text = choice["message"]["content"]
        counts = [
            count if isinstance(count := usage.get(key), int) else None
            for key in ("prompt_tokens", "completion_tokens")
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Exchange(request=request, reply=body[:2000], error="the server's reply is not a chat completion")
    return Exchange(
        request=request,
        reply=reply,
        text=text if isinstance(text, str) else None,
        error=None if isinstance(text, str) else "the model's reply has no text",
        cut=choice.get("finish_reason") == "length",
        seconds=round(seconds, 3),
        input_tokens=counts[0],
        output_tokens=counts[1],
        adapted=adapted,
    )


def _gist(body: str) -> str:
    try:
        error = json.loads(body)["error"]
        body = error["message"] if isinstance(error, dict) else error
    except (ValueError, LookupError, TypeError):
        pass
    return " ".join(str(body).split())[:200].rstrip(".")
