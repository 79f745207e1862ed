"""Ask a SPARQL endpoint."""

import base64
import http.client
import json
import re
import time
import urllib.request
from functools import partial
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urlencode, urljoin, urlsplit

from kgeval.errors import KgevalError
from kgeval.io.http.call_limits import TooLarge, by_deadline, limited
from kgeval.io.http.contact import USER_AGENT
from kgeval.io.time_limits import OutOfTime
from kgeval.limits import MAX_REPLY_BYTES, MAX_RESULT_BYTES, too_large

_LOGIN = re.compile(r"(?<=//)([^/]*)@")
_MOST_REDIRECTS = 5


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """urllib would repeat a POST as a GET with no query."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


def without_login(url: str) -> str:
    """Return an address as it may be shown or stored: without its user and password."""
    return _LOGIN.sub("", url, 1)


class EndpointError(KgevalError):
    """`status` is None if no whole reply came."""

    status: int | None = None
    retry_after: str | None = None
    body: str = ""


class Endpoint:
    def __init__(self, url: str, seconds: float, user_agent: str = USER_AGENT) -> None:
        self.url = without_login(url)
        if not url.startswith(("http://", "https://")):
            shown = re.sub(r"^[^/]*@", "", self.url)
            raise KgevalError(f"'{shown}' is not an endpoint", "Give its http:// or https:// address.")
        login = _LOGIN.search(url)
        self._login = base64.b64encode(unquote(login[1]).encode()).decode() if login else None
        self._seconds = seconds
        self._user_agent = user_agent

    def results(self, query: str) -> dict[str, Any]:
        """Return the SPARQL results JSON of a SELECT or an ASK."""
        body = self._send(query, "application/sparql-results+json")
        try:
            results: dict[str, Any] = json.loads(body, strict=False)
            # Virtuoso answers ASK with a row.
            if results["head"].get("vars") == ["__ASK_RETVAL"]:
                rows = results["results"]["bindings"]
                return {"head": {}, "boolean": any(row["__ASK_RETVAL"]["value"] in ("1", "true") for row in rows)}
            if "boolean" in results or isinstance(results["results"]["bindings"], list):
                return results
        except (ValueError, KeyError, TypeError, AttributeError):
            pass
        raise self._error("did not send whole SPARQL results", body=body)

    def turtle(self, query: str) -> bytes:
        """Return the graph of a CONSTRUCT or a DESCRIBE."""
        return self._send(query, "text/turtle, application/n-triples")

    def _send(self, query: str, accept: str) -> bytes:
        try:
            return by_deadline(time.monotonic() + max(1, self._seconds), partial(self._follow, query, accept))
        except OutOfTime:
            raise self._error("gave no whole answer (timed out)") from None
        except TooLarge:
            raise self._error(f"sent a result that {too_large(MAX_RESULT_BYTES)}") from None

    def _follow(self, query: str, accept: str) -> bytes:
        url, form = self.url, urlencode({"query": query}).encode()
        for _ in range(_MOST_REDIRECTS + 1):
            try:
                return self._whole_reply(url, form, accept)
            except HTTPError as error:
                moved = urljoin(url, error.headers["Location"] or "")
                if error.code not in (301, 302, 303, 307, 308) or not moved.startswith(("http://", "https://")):
                    wait = error.headers["Retry-After"]
                    raise self._error(f"answered {error.code}", error.code, error.read(MAX_REPLY_BYTES), wait) from None
                # With 303, the results are waiting at the new address.
                url, form = without_login(moved), b"" if error.code == 303 else form
        raise self._error(f"redirects more than {_MOST_REDIRECTS} times")

    def _whole_reply(self, url: str, form: bytes, accept: str) -> bytes:
        headers = {"Accept": accept, "User-Agent": self._user_agent}
        own, asked = urlsplit(self.url), urlsplit(url)
        if self._login and asked.netloc == own.netloc and asked.scheme in (own.scheme, "https"):
            headers["Authorization"] = f"Basic {self._login}"
        try:
            request = urllib.request.Request(url, form or None, headers)
            with urllib.request.build_opener(_NoRedirects).open(request, timeout=max(1, self._seconds)) as reply:
                # Virtuoso marks a result that it cut short only so.
                if reply.status == 206 or reply.headers["X-SQL-State"] == "S1TAT" or reply.headers["X-SPARQL-MaxRows"]:
                    remedy = "Narrow the query, or raise the endpoint's limits on rows and time."
                    raise EndpointError("sent only a partial result", remedy, self.url)
                body = b"".join(limited(iter(partial(reply.read1, 1 << 20), b""), MAX_RESULT_BYTES))
                if reply.length:
                    raise http.client.IncompleteRead(body, reply.length)
                return body
        except HTTPError:
            raise
        except (OSError, ValueError, http.client.HTTPException) as error:
            reason = error.reason if isinstance(error, URLError) else error
            raise self._error(f"gave no whole answer ({str(reason) or type(reason).__name__})") from None

    def _error(
        self, problem: str, status: int | None = None, body: bytes = b"", retry_after: str | None = None
    ) -> EndpointError:
        text = body.decode(errors="replace")
        said = f": {' '.join(text.split())[:300]}" if text.strip() and not text.lstrip().startswith("<") else ""
        error = EndpointError(problem + said, "Check the address and the query.", self.url)
        error.status, error.retry_after, error.body = status, retry_after, text
        return error
