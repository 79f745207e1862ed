"""What Wikimedia's services demand of a client: a contact, one request at a time, and patience."""

import logging
import re
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import sleep
from typing import TypeVar

from kgeval.errors import KgevalError
from kgeval.io.http.sparql import EndpointError

Result = TypeVar("Result")

_ATTEMPTS = 8
_THROTTLED_SECONDS = 60
_LONGEST_WAIT = 3600
_TIMED_OUT = re.compile(r"(?i)TimeoutException|timed out|_timeout|!!!!>>#")
_REFUSED = re.compile(r"(?i)robot policy|user-agent")

_log = logging.getLogger(__name__)


class TooLargeError(KgevalError):
    """The request timed out or its reply was cut. A smaller one may succeed."""


def patiently(request: Callable[[], Result], delay: float, *, divisible: bool = False) -> Result:
    """Wait out throttling and outages, and stop at a refusal. A divisible request is not repeated after a timeout."""
    attempt = 0
    while True:
        attempt += 1
        try:
            result = request()
        except EndpointError as error:
            if _is_refusal(error):
                said = " ".join(re.sub(r"<[^>]*>", " ", error.body).split())[:400]
                remedy = "Asking again can lengthen a ban. Check `contact`, and wait; what was fetched is kept."
                raise KgevalError(f"refused this client ({error.status or 200}): {said}", remedy, error.file) from None
            if divisible and _is_too_large(error):
                sleep(_asked_wait(error) or delay)
                raise TooLargeError(error.problem, file=error.file) from None
            seconds = _wait(error, attempt)
            if seconds is None:
                raise
            if attempt == _ATTEMPTS or seconds > _LONGEST_WAIT:
                problem = f"{error.problem} (attempt {attempt}; the next wait would be {seconds:.0f} s)"
                raise KgevalError(problem, "Run it again later; what was fetched is kept.", error.file) from None
            _log.warning("%s %s. Waiting %.0f s.", error.file, error.problem[:120], seconds)
            sleep(seconds)
        else:
            sleep(delay)
            return result


def _is_refusal(error: EndpointError) -> bool:
    # The refusal has been seen with status 200.
    is_prose = error.status is None and not error.body.lstrip().startswith("{")
    return error.status == 403 or (is_prose and bool(_REFUSED.search(error.body)))


def _is_too_large(error: EndpointError) -> bool:
    if error.status in (413, 414, 431, 504) or (error.status in (None, 429, 500) and _TIMED_OUT.search(error.body)):
        return True
    is_cut = error.body.lstrip().startswith("{") or bool(re.search("timed out|IncompleteRead", error.problem))
    return error.status is None and is_cut


def _wait(error: EndpointError, attempt: int) -> float | None:
    """Return the seconds to wait before the next attempt, or None if waiting would not help."""
    if error.status not in (None, 429, 500, 502, 503, 504) and not _is_too_large(error):
        return None
    backoff = _THROTTLED_SECONDS if error.status == 429 else min(2.0**attempt, 120)
    return _asked_wait(error) or backoff


def _asked_wait(error: EndpointError) -> float | None:
    asked = (error.retry_after or "").strip()
    if asked.isdecimal():
        # The service rounds down.
        return int(asked) + 1
    try:
        return max(0, (parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds()) + 1
    except (ValueError, TypeError):
        return None
