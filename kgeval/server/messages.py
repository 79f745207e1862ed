"""The API's bodies and replies, and their part of the OpenAPI description."""

from typing import Annotated, Any, TypeVar

import msgspec
from fastapi import FastAPI, Response
from msgspec import Meta, Struct

from kgeval.limits import MAX_NESTING, json_nests_too_deeply
from kgeval.model.output.redacted import DocumentScore, RedactedReport
from kgeval.model.output.report import DimensionTotal
from kgeval.server.contest.records import RunState, Usage
from kgeval.server.contest.refusals import InvalidError, MalformedError
from kgeval.server.contest.standings import Ranking

Message = TypeVar("Message", bound=Struct)
_Count = Annotated[int, Meta(ge=0, le=10**12)]
_Ignored = Annotated[list[str], Meta(description="The keys of the body that this server does not use.")]
_REFERENCE = "#/components/schemas/{name}"


class NewRun(Struct):
    runner_name: str
    tier: str = "full"


class NewHostedRun(Struct, forbid_unknown_fields=True):
    model: str
    tier: str = "full"


class Claims(Struct):
    """`claims` is an array of claims, or a model's raw reply as a string. The figures are marked self-reported."""

    slug: str
    claims: msgspec.Raw
    input_tokens: _Count | None = None
    output_tokens: _Count | None = None
    latency_ms: Annotated[float, Meta(ge=0, le=1e12)] | None = None


class Started(Struct, omit_defaults=True):
    run_id: str
    run_token: str
    documents: int
    ignored: _Ignored = []


class HostedRunStarted(Struct):
    run_id: str
    report_url: str


class Next(Struct, omit_defaults=True, kw_only=True):
    slug: str = ""
    text: str | None = None
    prompt: str = ""
    done: bool


class Accepted(Struct, omit_defaults=True):
    accepted: bool
    duplicate: bool
    remaining: int
    ignored: _Ignored = []


class Finished(Struct):
    score: float
    breakdown: dict[str, DimensionTotal]
    report_url: str
    score_range: tuple[float, float]
    interval: tuple[float, float] | None
    unscored: int
    not_submitted: int
    by_document: tuple[DocumentScore, ...]


class DocumentStatus(Struct):
    slug: str
    submitted: bool
    seconds_out: float | None
    usage: Usage | None
    # The kind of failure, without the endpoint's own words.
    error: str | None


class RunStatus(Struct):
    run_id: str
    runner_name: str
    tier: str
    hosted: bool
    state: RunState
    documents: list[DocumentStatus]
    report: RedactedReport | None
    stop_cause: str | None


class Standings(Struct):
    rankings: list[Ranking]


class Failure(Struct):
    error: str
    status: int


_described: dict[type[Struct], None] = {Failure: None}


def parse(body: str, shape: type[Message]) -> tuple[Message, list[str]]:
    """Return the message, and the keys that it has no use for. The content type is ignored, since curl's is wrong."""
    if json_nests_too_deeply(body):
        raise MalformedError(f"The JSON nests more than {MAX_NESTING} levels deep", "Send a flat array of claims.")
    try:
        message = msgspec.json.decode(body, type=shape)
        keys = msgspec.json.decode(body, type=dict[str, msgspec.Raw])
    except msgspec.ValidationError as error:
        remedy = f"Send a JSON object. Its keys are: {', '.join(shape.__struct_fields__)}."
        raise InvalidError(f"The body does not fit: {error}", remedy) from None
    except msgspec.DecodeError as error:
        raise MalformedError(f"The body is not JSON ({error})", "Mend it and send it again.") from None
    return message, [key for key in keys if key not in shape.__struct_fields__]


def reply(message: Struct, status: int = 200) -> Response:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return Response(msgspec.json.encode(message), status, headers, "application/json")


def described(gives: type[Struct], takes: type[Struct] | None = None) -> dict[str, Any]:
    """Return a route's options for the OpenAPI description. FastAPI can only work these out for pydantic's types."""
    failure = {"description": "What went wrong, and the remedy.", **_content(Failure)}
    return {
        "response_model": None,
        "responses": {200: _content(gives), "4XX": failure, "5XX": failure},
        "openapi_extra": {"requestBody": {"required": True, **_content(takes)}} if takes else None,
    }


def describe_messages(app: FastAPI) -> None:
    """Add the messages' schemas to the OpenAPI description, which FastAPI keeps and serves from then on."""
    _, schemas = msgspec.json.schema_components(_described, ref_template=_REFERENCE)
    app.openapi()["components"].setdefault("schemas", {}).update(schemas)


def _content(shape: type[Struct]) -> dict[str, Any]:
    _described[shape] = None
    return {"content": {"application/json": {"schema": {"$ref": _REFERENCE.format(name=shape.__name__)}}}}
