"""Errors as replies: JSON, or a page for a browser that asked for one."""

import asyncio
import logging

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from kgeval.errors import KgevalError
from kgeval.server.contest import refusals
from kgeval.server.messages import Failure, reply
from kgeval.server.pages import page

_log = logging.getLogger(__name__)


def answer_failures(app: FastAPI) -> None:
    for kind in (KgevalError, OSError, HTTPException, Exception):
        app.add_exception_handler(kind, _answer)
    app.add_middleware(_answering_when_stopped)


def _answering_when_stopped(app: ASGIApp) -> ASGIApp:
    """Answer the requests that uvicorn cancels at a shutdown, to which it would give a traceback and a 500."""

    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except asyncio.CancelledError:
            if scope["type"] != "http":
                raise
            await _answer(Request(scope), refusals.StoppingError())(scope, receive, send)

    return handle


def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers or {}
    elif isinstance(error, refusals.RefusalError):
        status, message = error.status, str(error)
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    # The text of any other error could quote gold, so it goes only to the log.
    elif isinstance(error, KgevalError | OSError):
        _log.warning("%s %s failed: %s", request.method, request.scope["path"], error)
        status, headers = 503, {}
        message = "The server can't use its files. Try again, and tell the operator, whose log has the reason."
    else:
        status, message, headers = 500, "The server failed. Its operator's log has the reason.", {}
    wants_page = "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/api/")
    if wants_page:
        response = page(request, "error", status, status_code=status, message=message)
    else:
        response = reply(Failure(message, status), status)
    response.headers.update(headers)
    return response
