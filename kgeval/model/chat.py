"""A model behind an OpenAI-compatible endpoint, and what a call to it gives."""

from typing import Any

from msgspec import Struct


class ModelSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """It holds the name of the key's variable and never the key, so it is safe to store and to print."""

    model: str
    base_url: str | None = None
    api_key_env: str = "OPENAI_API_KEY"
    # Sent with each request: temperature, max_tokens and the like.
    sampling: dict[str, Any] = {}
    timeout: float = 120
    retries: int = 3
    concurrency: int = 4


class Exchange(Struct, frozen=True, kw_only=True):
    """One call. `text` is None if it failed, and `error` says why."""

    request: dict[str, Any]
    reply: Any = None
    text: str | None = None
    error: str | None = None
    # Whether the model stopped at its token limit.
    cut: bool = False
    seconds: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    # The parameters that the server refused, and what was done about each.
    adapted: tuple[str, ...] = ()


def estimated_tokens(text: str) -> int:
    """About four bytes a token. No tokenizer fits every model."""
    return len(text.encode(errors="replace")) // 4 + 1
