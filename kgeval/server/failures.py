"""Errors as replies: JSON, or a page for a browser that asked for one."""

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from kgeval.contest import refusals
from kgeval.server.messages import Failure, reply
from kgeval.server.pages import page

_STATUS: dict[type[Exception], int] = {
    refusals.UnauthorisedError: 401,
    refusals.NotFoundError: 404,
    refusals.ConflictError: 409,
    refusals.InvalidError: 422,
    refusals.UnavailableError: 503,
}


def answer_failures(app: FastAPI) -> None:
    for kind in (refusals.RefusalError, HTTPException, Exception):
        app.add_exception_handler(kind, _answer)


def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers or {}
    elif type(error) in _STATUS:
        status, message = _STATUS[type(error)], str(error)
        headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    else:
        # Its text could quote gold, so it goes only to the log.
        status, message, headers = 500, "The server failed. Its operator's log has the reason.", {}
    wants_page = "text/html" in request.headers.get("accept", "") and not request.url.path.startswith("/api/")
    if wants_page:
        response = page(request, "error", status, status_code=status, message=message)
    else:
        response = reply(Failure(message, status), status)
    response.headers.update(headers)
    return response
