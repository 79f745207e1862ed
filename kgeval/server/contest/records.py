"""What the contest knows of a run. Times are seconds since the epoch."""

import time
from typing import Literal

from msgspec import Struct

from kgeval.model.output.redacted import Totals

# A closed run takes no more claims and awaits its score. A stopped one can't go on, and has none.
RunState = Literal["open", "closed", "finished", "stopped"]
# An agent's run that has made no call for this long is listed as abandoned. It may still go on.
ABANDONED_AFTER_HOURS = 2


class RunRecord(Struct, frozen=True, kw_only=True):
    id: str
    runner_name: str
    tier: str
    # The registered model, if the server makes the calls itself.
    model: str | None
    state: RunState
    started_at: float
    finished_at: float | None
    documents: int
    submitted: int
    totals: Totals | None
    # When it last fetched or submitted a document.
    active_at: float
    # Why it stopped, in kgeval's own words.
    stop_cause: str | None

    @property
    def hosted(self) -> bool:
        return self.model is not None

    @property
    def not_submitted(self) -> int:
        return self.documents - self.submitted

    @property
    def is_abandoned(self) -> bool:
        is_idle = time.time() - self.active_at > ABANDONED_AFTER_HOURS * 3600
        return self.state == "open" and not self.hosted and is_idle

    @property
    def short_id(self) -> str:
        """Enough of its id to tell it from another run of the same name."""
        return self.id[:6]


class Usage(Struct, frozen=True, kw_only=True):
    """None where unknown. It has no part in the score."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    latency_ms: float | None = None
    self_reported: bool = True


class Delivery(Struct, frozen=True, kw_only=True):
    """The answer for one document."""

    # The text of the SLUG.json that is graded.
    claims_file: str
    # The same for two submissions of the same claims.
    fingerprint: str
    usage: Usage
    # The wire log. An agent has no request: it fetched the document itself.
    request: str | None = None
    reply: str | None = None
    # It may quote the endpoint, so it is for the operator. Visitors get `failure`.
    error: str | None = None

    @property
    def failure(self) -> str | None:
        return kind_of_failure(self.error) if self.error else None


def kind_of_failure(error: str) -> str:
    """Return why a call failed without the endpoint's own words, which the client puts after a colon."""
    return error.partition(":")[0]


class Assignment(Struct, frozen=True, kw_only=True):
    """One document of a run."""

    slug: str
    text: str
    sent_at: float | None
    received_at: float | None
    delivery: Delivery | None

    @property
    def seconds_out(self) -> float | None:
        if self.sent_at is None or self.received_at is None:
            return None
        return round(max(0, self.received_at - self.sent_at), 3)
