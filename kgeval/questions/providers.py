"""MUSART's model providers, at their OpenAI-compatible endpoints."""

import os
from typing import NamedTuple

from kgeval.errors import KgevalError
from kgeval.model.chat import ModelSettings
from kgeval.questions.config import AugmentSettings, BuildSettings


class _Provider(NamedTuple):
    base_url: str | None
    key_variables: tuple[str, ...]
    model: str | None


_PROVIDERS = {
    "gemini": _Provider(
        "https://generativelanguage.googleapis.com/v1beta/openai/",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        "gemini-3.1-flash-lite",
    ),
    "anthropic": _Provider("https://api.anthropic.com/v1/", ("ANTHROPIC_API_KEY",), "claude-sonnet-5"),
    "openai": _Provider(None, ("OPENAI_API_KEY",), None),
}


def template_model(settings: BuildSettings) -> ModelSettings | None:
    name: str = settings.template_llm
    if name == "auto":
        # A provider's key is sent to another address only where the config names both.
        keyed = [each for each in ("gemini", "anthropic") if _key_variable(_PROVIDERS[each]) and not settings.base_url]
        fallback = "openai" if settings.template_model or settings.base_url else "none"
        name = keyed[0] if keyed else fallback
    if name == "none":
        return None
    model = settings.template_model or _PROVIDERS[name].model
    if model is None:
        raise KgevalError("no model is named to write templates", "Set `build.template_model`.")
    return _settings(_PROVIDERS[name], model, settings.base_url, 1)


def extraction_model(settings: AugmentSettings) -> ModelSettings:
    family = "" if settings.base_url else settings.model_id.partition("-")[0]
    provider = _PROVIDERS[{"gemini": "gemini", "claude": "anthropic"}.get(family, "openai")]
    if family == "gemini" and os.environ.get("LANGEXTRACT_API_KEY"):
        provider = provider._replace(key_variables=("LANGEXTRACT_API_KEY",))
    return _settings(provider, settings.model_id, settings.base_url, settings.max_workers)


def _key_variable(provider: _Provider) -> str | None:
    return next((name for name in provider.key_variables if os.environ.get(name)), None)


def _settings(provider: _Provider, model: str, base_url: str | None, concurrency: int) -> ModelSettings:
    return ModelSettings(
        model=model,
        base_url=base_url or provider.base_url,
        api_key_env=_key_variable(provider) or provider.key_variables[0],
        sampling={"temperature": 0},
        concurrency=concurrency,
    )
