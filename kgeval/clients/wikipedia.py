"""Ask Wikipedia which item a title stands for, and for an article's HTML."""

import gzip
import http.client
import json
import logging
import unicodedata
import zlib
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

from kgeval.clients.sparql import EndpointError
from kgeval.clients.wikimedia import patiently
from kgeval.errors import KgevalError

TITLES_A_REQUEST = 50

_LONGEST_URL = 7000
_PAGE_QUERY = {
    "action": "query",
    "format": "json",
    "formatversion": "2",
    "prop": "pageprops",
    "ppprop": "wikibase_item|disambiguation",
    "redirects": "1",
    "maxlag": "5",
}

_log = logging.getLogger(__name__)


class Resolution(NamedTuple):
    qid: str | None
    # Why there is no item.
    reason: str = ""


class Wikipedia:
    def __init__(self, url: str, user_agent: str, seconds: float, delay: float) -> None:
        if not url.startswith(("http://", "https://")):
            raise KgevalError(f"'{url}' is not a wiki's address", "Set `wikipedia` to an http:// or https:// address.")
        self._url = url.rstrip("/")
        self._headers = {"User-Agent": user_agent, "Accept-Encoding": "gzip"}
        self._seconds = seconds
        self._delay = delay

    def resolve(self, titles: Sequence[str]) -> dict[str, Resolution]:
        """Each title's item, through normalisation and redirects."""
        # The API would split a title at a bar, and drop what follows a hash.
        sent = {title: unicodedata.normalize("NFC", title) for title in titles if not set(title) & set("|#\x1f")}
        moves: dict[str, dict[str, Any]] = {}
        pages: dict[str, dict[str, Any]] = {}
        more: dict[str, str] | None = {} if sent else None
        while more is not None:
            parameters = {**_PAGE_QUERY, "titles": "|".join(sent.values()), **more}
            reply = patiently(partial(self._api, parameters), self._delay)
            found = reply.get("query", {})
            moves |= {move["from"]: move for move in (*found.get("normalized", ()), *found.get("redirects", ()))}
            for page in found.get("pages", ()):
                pages.setdefault(page["title"], {}).update(page)
            more = reply.get("continue")
        invalid = Resolution(None, "not a valid title")
        return {title: _follow(sent[title], moves, pages) if title in sent else invalid for title in titles}

    def html(self, title: str) -> str | None:
        """None if there is no such article."""
        url = f"{self._url}/api/rest_v1/page/html/{quote(title.replace(' ', '_'), safe='')}"
        try:
            return patiently(lambda: self._send(url)[0], self._delay).decode(errors="replace")
        except EndpointError as error:
            if error.status in (400, 404):
                return None
            raise

    def _api(self, parameters: dict[str, str]) -> dict[str, Any]:
        url, form = f"{self._url}/w/api.php", urlencode(parameters)
        body, wait = self._send(url, form.encode()) if len(form) > _LONGEST_URL else self._send(f"{url}?{form}")
        try:
            reply: dict[str, Any] = json.loads(body)
            code = reply.get("error", {}).get("code")
        except (ValueError, AttributeError):
            raise self._error("did not send a whole API reply", None, body) from None
        # Lag and throttling come under status 200.
        if code in ("maxlag", "ratelimited"):
            raise self._error(f"asked for a pause ({code})", 429, body, wait)
        if code or "query" not in reply:
            raise self._error(f"answered with an error: {reply.get('error', 'no query in the reply')}", 400, body)
        if "warnings" in reply:
            _log.warning("%s warns: %s", self._url, json.dumps(reply["warnings"])[:300])
        return reply

    def _send(self, url: str, form: bytes | None = None) -> tuple[bytes, str | None]:
        """The body, and any Retry-After."""
        try:
            try:
                with urlopen(Request(url, form, self._headers), timeout=self._seconds) as response:
                    return _body(response), response.headers["Retry-After"]
            except HTTPError as error:
                wait = error.headers["Retry-After"]
                raise self._error(f"answered {error.code}", error.code, _body(error), wait) from None
        except (OSError, EOFError, zlib.error, http.client.HTTPException) as error:
            raise self._error(f"gave no whole answer ({error})", None, b"") from None

    def _error(self, problem: str, status: int | None, body: bytes, wait: str | None = None) -> EndpointError:
        error = EndpointError(problem, "Check `wikipedia` in the config.", self._url)
        error.status, error.body, error.retry_after = status, body.decode(errors="replace"), wait
        return error


def _body(response: Any) -> bytes:
    body = bytes(response.read())
    return gzip.decompress(body) if response.headers["Content-Encoding"] == "gzip" else body


def _follow(title: str, moves: dict[str, dict[str, Any]], pages: dict[str, dict[str, Any]]) -> Resolution:
    seen = set()
    while title in moves:
        if title in seen:
            return Resolution(None, "redirects in a circle")
        seen.add(title)
        move = moves[title]
        title = move["to"]
        if move.get("tofragment"):
            return Resolution(None, f"redirects to a section of {title}")
    page = pages.get(title, {"missing": True})
    properties = page.get("pageprops", {})
    if page.get("missing") or page.get("invalid"):
        return Resolution(None, "no such article")
    if "disambiguation" in properties:
        return Resolution(None, "a disambiguation page")
    qid = properties.get("wikibase_item")
    return Resolution(qid, "" if qid else "the article has no Wikidata item")
