"""Separate a model's reasoning from its answer. How much may be taken for reasoning depends on the reader."""

import re

_TAGS = "think|thinking|thought|reasoning|reflection|scratchpad|analysis"
# For a reader that scans the reply itself, and so can tell a tag from the same text inside a JSON string.
REASONING_TAG = rf"<(?P<opening_tag>{_TAGS})>|</(?P<closing_tag>{_TAGS})>"


def end_of_reasoning(tag: re.Match[str]) -> int | None:
    """Return where the block of a matched REASONING_TAG ends, or None if it is never closed."""
    if tag["closing_tag"]:
        return tag.end()
    closing = re.compile(f"</{tag['opening_tag']}>", re.IGNORECASE).search(tag.string, tag.end())
    return closing.end() if closing else None


def without_reasoning(reply: str) -> str:
    """Remove every reasoning block, including one that is never closed."""
    return re.sub(r"(?s)<think>.*?(?:</think>|$)", "", reply)


def without_leading_reasoning(reply: str) -> str:
    """Remove only a block that opens the reply: a later tag may be a quote of what the model was shown."""
    return re.sub(r"(?s)^\s*<think>.*?</think>", "", reply)


def after_reasoning(reply: str) -> str:
    """Return what follows the last block, which a chat template may have opened in the prompt."""
    return reply.rpartition("</think>")[2]
