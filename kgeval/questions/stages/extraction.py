"""Ask a model for the spans of an article that answer a question."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgeval.io.http.chat import ChatClient
from kgeval.io.syntax.json_repair import decode_at
from kgeval.io.syntax.replies import answer_in
from kgeval.io.text import composed
from kgeval.model.chat import Exchange, ModelSettings, estimated_tokens
from kgeval.progress import progress
from kgeval.questions.config import AugmentSettings
from kgeval.questions.folder.journal import Journal
from kgeval.questions.stages.build import Item
from kgeval.questions.summary import Summary
from kgeval.reports.plain_text import counted

REPLIES = "extraction"

_TOKENS_A_REPLY = 60
_SCHEMA = {
    "type": "object",
    "properties": {"values": {"type": "array", "items": {"type": "string"}}},
    "required": ["values"],
    "additionalProperties": False,
}
# The gold is never shown: the model would find what it was told to expect.
_INSTRUCTION = (
    "You are given part or all of an encyclopedia article, a subject and a relation. List every value of the relation "
    "that the text gives for this subject, and for no other. Copy each value's name exactly as the text has it, one "
    'value to an entry. Reply with JSON alone: {"values": ["..."]}, with an empty list if the text gives none.'
)


class Call(NamedTuple):
    item: Item
    text: str

    @property
    def messages(self) -> list[dict[str, str]]:
        item = self.item
        task = f"Subject: {item.subject_title}\nRelation: {item.relation}\nQuestion: {item.question}"
        return [
            {"role": "system", "content": _INSTRUCTION},
            {"role": "user", "content": f"<article>\n{self.text}\n</article>\n\n{task}"},
        ]

    def key(self, model: str) -> str:
        """Return the call's key in the journal, which changes with the model, the prompt and the article."""
        return hashlib.sha256(json.dumps([model, self.messages]).encode()).hexdigest()


def chunks(text: str, size: int) -> Iterator[str]:
    """Cut between paragraphs or words, where that can be done."""
    while len(text) > size:
        end = next((found for mark in "\n " if (found := text.rfind(mark, size // 2, size)) > 0), size)
        yield text[:end]
        text = text[end:]
    yield text


def estimate(calls: Sequence[Call], settings: AugmentSettings) -> Summary:
    sent = sum(estimated_tokens(message["content"]) for call in calls for message in call.messages)
    received = _TOKENS_A_REPLY * len(calls)
    cost, in_money = None, "Set `augment.input_price` and `output_price` to see that in money."
    if settings.input_price is not None and settings.output_price is not None:
        cost = round((sent * settings.input_price + received * settings.output_price) / 1e6, 6)
        in_money = f"That would cost about ${cost:,.4f}."
    message = (
        f"{counted(len(calls), 'call')} to {settings.model_id}: "
        f"about {sent:,} tokens in and {received:,} out. {in_money}"
    )
    return Summary(message, {"calls": len(calls), "input_tokens": sent, "output_tokens": received, "cost": cost})


def make_calls(calls: Sequence[Call], model: ModelSettings, journal: Journal) -> dict[str, str]:
    """Make the calls, keeping each reply the moment that it comes. Return the error of each call that failed."""
    client, errors = ChatClient(model), {}

    def ask(call: Call) -> Exchange:
        exchange = client.complete(call.messages, _SCHEMA)
        # A completion with no text was paid for all the same.
        if exchange.seconds is not None:
            journal.write(REPLIES, {call.key(model.model): exchange.text or ""})
        return exchange

    with progress("Extracting", len(calls)) as advance:
        for call, exchange in client.each(ask, calls):
            if exchange.error:
                errors[call.key(model.model)] = exchange.error
            advance(1)
    return errors


def mentions_in(reply: str) -> list[str] | None:
    """None if the reply is not a list of values."""
    answer = answer_in(reply)
    start = re.search(r"[\[{]", answer)
    values, _ = (decode_at(answer, start.start()) if start else None) or (None, 0)
    values = values.get("values") if isinstance(values, dict) else values
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        return None
    if re.search("[\ud800-\udfff]", "".join(values)):
        return None
    return [composed(str(value).strip()) for value in values if value.strip()]


def span_of(mention: str, text: str) -> tuple[int, int] | None:
    """Return where a mention stands verbatim in the text, and not inside a longer word."""
    found = re.search(rf"(?<!\w){re.escape(mention)}(?!\w)", text)
    return found.span() if found else None
