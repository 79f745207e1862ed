"""Separate a model's reasoning from its answer."""

import re
from collections.abc import Mapping
from typing import Any

_TAGS = "think|thinking|thought|reasoning|reflection|scratchpad|analysis"
# Harmony's channels may come with their tokens, or with those stripped.
_CHANNEL = r"<\|channel\|>analysis|\Aanalysis(?=(?-i:[A-Z]))"
_FINAL_CHANNEL = re.compile(r"<\|channel\|>final.{0,40}?<\|message\|>|assistantfinal")
# For a reader that scans the reply itself, and so can tell a tag from the same text inside a JSON string.
REASONING_TAG = (
    rf"<(?P<opening_tag>{_TAGS})>|(?P<closing_tag></(?:{_TAGS})>|\[/THINK\])"
    rf"|(?P<bracket>\[THINK\])|(?P<channel>{_CHANNEL})"
)
END_TOKEN = re.compile(r"<\|(?:return|end)\|>\s*$")
_REASONING_TAG = re.compile(REASONING_TAG, re.IGNORECASE)


def end_of_reasoning(tag: re.Match[str]) -> int | None:
    """Return where the block of a matched REASONING_TAG ends, or None if it is never closed."""
    if tag["closing_tag"]:
        return tag.end()
    closing = re.compile(r"\[/THINK\]" if tag["bracket"] else f"</{tag['opening_tag']}>", re.IGNORECASE)
    found = (_FINAL_CHANNEL if tag["channel"] else closing).search(tag.string, tag.end())
    return found.end() if found else None


def answer_in(reply: str) -> str:
    """Return the reply without its reasoning, which a chat template may have opened in the prompt.

    Reasoning that is never closed leaves nothing. A tag inside JSON is a quote of what the model was shown.
    """
    kept = ""
    while not re.match(r'\s*(?:```\w*\s*)?[\[\s]*\{\s*"', reply) and (tag := _REASONING_TAG.search(reply)):
        kept = "" if tag["closing_tag"] else kept + reply[: tag.start()]
        end = end_of_reasoning(tag)
        reply = "" if end is None else reply[end:]
    return END_TOKEN.sub("", kept + reply)


def text_of_message(message: Mapping[str, Any]) -> str | None:
    """Return a chat message's content. Some servers send it in parts, of which only the text is the answer."""
    content = message.get("content")
    if isinstance(content, list):
        parts = (
            each.get("text")
            for each in content
            if isinstance(each, dict) and each.get("type") in ("text", "output_text")
        )
        return "".join(each for each in parts if isinstance(each, str)) or None
    return content if isinstance(content, str) else None
