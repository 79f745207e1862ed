"""Ask a SPARQL endpoint."""

import http.client
import json
from typing import Any
from urllib.error import HTTPError, URLError

from SPARQLWrapper import SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

from kgeval.errors import KgevalError
from kgeval.version import __version__

USER_AGENT = f"kgeval/{__version__}"


class EndpointError(KgevalError):
    """`status` is None if no whole reply came."""

    status: int | None = None
    retry_after: str | None = None
    body: str = ""


class Endpoint:
    def __init__(self, url: str, seconds: float, user_agent: str = USER_AGENT) -> None:
        if not url.startswith(("http://", "https://")):
            raise KgevalError(f"'{url}' is not an endpoint", "Give its http:// or https:// address.")
        self.url = url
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
        wrapper = SPARQLWrapper(self.url, agent=self._user_agent)
        wrapper.setMethod("POST")
        wrapper.setOnlyConneg(True)
        wrapper.addCustomHttpHeader("Accept", accept)
        wrapper.setTimeout(max(1, round(self._seconds)))
        wrapper.setQuery(query)
        # Its guess at the form could otherwise send the text as an update.
        wrapper.queryType = "SELECT"
        try:
            with wrapper.query().response as response:
                return bytes(response.read())
        except SPARQLWrapperException as error:
            cause = error.__context__
            status = cause.code if isinstance(cause, HTTPError) else None
            said = str(error).partition("Response:")[2].strip().removeprefix("b").strip("'\"")
            raise self._error(f"answered {status}", status, said.encode()) from None
        except HTTPError as error:
            retry_after = error.headers["Retry-After"]
            raise self._error(f"answered {error.code}", error.code, error.read(), retry_after) from None
        except (OSError, http.client.HTTPException) as error:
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
