"""Ask Wikipedia which item a title stands for, and for an article's HTML."""

import gzip
import http.client
import logging
import unicodedata
import zlib
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen

import msgspec
from msgspec import Struct, field

from kgeval.io.http.sparql import EndpointError
from kgeval.questions.sources.wikimedia import patiently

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


class _Move(Struct):
    source: str = field(name="from")
    to: str
    tofragment: str = ""


class _Page(Struct):
    title: str
    missing: bool = False
    invalid: bool = False
    pageprops: dict[str, str] = {}


class _Found(Struct):
    normalized: list[_Move] = []
    redirects: list[_Move] = []
    pages: list[_Page] = []


class _Reply(Struct):
    query: _Found | None = None
    more: dict[str, str | int] | None = field(name="continue", default=None)
    error: dict[str, Any] = {}
    warnings: Any = None


class Wikipedia:
    def __init__(self, url: str, user_agent: str, seconds: float, delay: float) -> None:
        self._url = url.rstrip("/")
        self._headers = {"User-Agent": user_agent, "Accept-Encoding": "gzip"}
        self._seconds = seconds
        self._delay = delay

    def resolve(self, titles: Sequence[str]) -> dict[str, Resolution]:
        """Return each title's item, through normalisation and redirects."""
        # The API would split a title at a bar, and drop what follows a hash.
        sent = {title: unicodedata.normalize("NFC", title) for title in titles if not set(title) & set("|#\x1f")}
        moves: dict[str, _Move] = {}
        pages: dict[str, _Page] = {}
        more: dict[str, str | int] | None = {} if sent else None
        while more is not None:
            parameters = {**_PAGE_QUERY, "titles": "|".join(sent.values()), **more}
            found, more = patiently(partial(self._api, parameters), self._delay)
            moves |= {move.source: move for move in (*found.normalized, *found.redirects)}
            for page in found.pages:
                pages.setdefault(page.title, page).pageprops |= page.pageprops
        invalid = Resolution(None, "not a valid title")
        return {title: _follow(sent[title], moves, pages) if title in sent else invalid for title in titles}

    def html(self, title: str) -> str | None:
        """Return an article's HTML, or None if there is no such article."""
        url = f"{self._url}/api/rest_v1/page/html/{quote(title.replace(' ', '_'), safe='')}"
        try:
            return patiently(lambda: self._send(url)[0], self._delay).decode(errors="replace")
        except EndpointError as error:
            if error.status in (400, 404):
                return None
            raise

    def _api(self, parameters: dict[str, str | int]) -> tuple[_Found, dict[str, str | int] | None]:
        """Return what the API found, and the parameters that ask for the rest."""
        url, form = f"{self._url}/w/api.php", urlencode(parameters)
        body, wait = self._send(url, form.encode()) if len(form) > _LONGEST_URL else self._send(f"{url}?{form}")
        try:
            reply = msgspec.json.decode(body, type=_Reply)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            raise self._error("did not send a whole API reply", None, body) from None
        # Lag and throttling come under status 200.
        if (code := reply.error.get("code")) in ("maxlag", "ratelimited"):
            raise self._error(f"asked for a pause ({code})", 429, body, wait)
        if reply.error or reply.query is None:
            raise self._error(f"answered with an error: {reply.error or 'no query in the reply'}", 400, body)
        if reply.warnings:
            _log.warning("%s warns: %s", self._url, str(reply.warnings)[:300])
        return reply.query, reply.more

    def _send(self, url: str, form: bytes | None = None) -> tuple[bytes, str | None]:
        """Send a request, and return the reply's body and any Retry-After."""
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


def _follow(title: str, moves: dict[str, _Move], pages: dict[str, _Page]) -> Resolution:
    seen = set()
    while title in moves:
        if title in seen:
            return Resolution(None, "redirects in a circle")
        seen.add(title)
        move = moves[title]
        title = move.to
        if move.tofragment:
            return Resolution(None, f"redirects to a section of {title}")
    page = pages.get(title)
    if page is None or page.missing or page.invalid:
        return Resolution(None, "no such article")
    if "disambiguation" in page.pageprops:
        return Resolution(None, "a disambiguation page")
    qid = page.pageprops.get("wikibase_item")
    return Resolution(qid, "" if qid else "the article has no Wikidata item")
