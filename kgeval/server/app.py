"""Put the routes together."""

from fastapi import FastAPI

from kgeval.server import api, pages
from kgeval.server.contest.contest import Contest
from kgeval.server.failures import answer_failures
from kgeval.server.messages import describe_messages
from kgeval.version import __version__


def create_app(contest: Contest, max_body: int) -> FastAPI:
    app = FastAPI(
        title="kgeval",
        summary="PredaBench's agent protocol: start a run, fetch each document, submit its claims, finish.",
        version=__version__,
        # FastAPI's own viewers of the description load from a CDN.
        docs_url=None,
        redoc_url=None,
    )
    app.state.contest, app.state.max_body = contest, max_body
    app.include_router(api.router)
    app.include_router(pages.router)
    answer_failures(app)
    describe_messages(app)
    return app
