"""What handlers take from a request."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.requests import ClientDisconnect

from kgeval.server.contest.contest import Contest
from kgeval.server.contest.refusals import MalformedError, TooLargeError

_API_KEY = HTTPBearer(scheme_name="APIKey", description="A key from the operator.", auto_error=False)
_RUN_TOKEN = HTTPBearer(scheme_name="RunToken", description="The run_token of this run.", auto_error=False)


async def _contest(request: Request) -> Contest:
    contest: Contest = request.app.state.contest
    return contest


TheContest = Annotated[Contest, Depends(_contest)]


def _key_name(contest: TheContest, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_API_KEY)]) -> str:
    return contest.keys.holder(bearer.credentials if bearer else "")


def _own_run(
    run_id: str, contest: TheContest, bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_RUN_TOKEN)]
) -> str:
    contest.runs.authorise(run_id, bearer.credentials if bearer else "")
    return run_id


async def _body(request: Request) -> str:
    """Return the body, counted as it comes, since it need not declare its length. No body is read in another way."""
    limit, body = request.app.state.max_body, bytearray()
    too_large = TooLargeError(f"The body is over the limit of {limit:,} bytes", "Send less.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limit:
                raise too_large
        return body.decode("utf-8-sig")
    except ClientDisconnect:
        raise MalformedError("The body was cut off", "Send it again.") from None
    except UnicodeError:
        raise MalformedError("The body is not in UTF-8", "Save it as UTF-8, and send it again.") from None


KeyName = Annotated[str, Depends(_key_name)]
OwnRun = Annotated[str, Depends(_own_run)]
Body = Annotated[str, Depends(_body)]
