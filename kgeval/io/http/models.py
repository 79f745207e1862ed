"""Read a file of models: for each name, its endpoint, its sampling and the variable that holds its key."""

import json
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from kgeval.errors import KgevalError
from kgeval.io.syntax.structured import COMMA_REMEDY, StructuredFile
from kgeval.limits import MAX_CONFIG_BYTES
from kgeval.model.chat import ModelSettings

_NOT_SAMPLING = ("model", "messages", "stream")


class _ModelsFile(Struct, forbid_unknown_fields=True):
    models: dict[str, ModelSettings]


def read_models(path: Path) -> dict[str, ModelSettings]:
    file = StructuredFile(path, MAX_CONFIG_BYTES)
    models = file.convert(_ModelsFile).models
    # That reader keeps every scalar as text for the schema to convert, and sampling has no schema.
    typed = file.parsed(_typed)["models"]
    for name, settings in models.items():
        models[name] = msgspec.structs.replace(settings, sampling=typed[name].get("sampling") or {})
        try:
            check_settings(models[name])
        except KgevalError as error:
            raise file.error(("models", name), error.problem, error.remedy) from None
    return models


def check_settings(settings: ModelSettings) -> None:
    if settings.base_url is not None and not _is_web_address(settings.base_url):
        raise KgevalError("the base URL is not an http address", "Write it like http://localhost:8080/v1.")
    if settings.concurrency < 1 or settings.retries < 0 or not settings.timeout > 0:
        raise KgevalError("a limit is out of range", "Keep concurrency and timeout above 0, and retries at 0 or more.")
    for name, value in settings.sampling.items():
        if name in _NOT_SAMPLING:
            raise KgevalError(f"'{name}' is not a sampling setting", "Leave it out.")
        # In {temperature: 0,2}, the comma ends the value, and 2 becomes a name.
        if name.isdigit() or (isinstance(value, str) and re.fullmatch(r"-?\d+,\d+", value)):
            raise KgevalError("a sampling value has a decimal comma", COMMA_REMEDY)
    try:
        json.dumps([settings.model, settings.sampling], allow_nan=False, ensure_ascii=False).encode()
    except (TypeError, ValueError):
        raise KgevalError("the model's name or a sampling value can't be sent", "Give text or a number.") from None


def sampling_from(pairs: list[str]) -> dict[str, Any]:
    """Parse NAME=VALUE pairs, where a value is JSON, or else text."""
    sampling: dict[str, Any] = {}
    for name, equals, value in (pair.partition("=") for pair in pairs):
        if not name or not equals:
            raise KgevalError(f"'{name}{equals}{value}' is not a setting", "Write NAME=VALUE, as in top_p=0.9.")
        sampling[name] = _typed(value)
    return sampling


def _typed(written: str) -> Any:
    if re.fullmatch(r"[-+]?\.[0-9]+", written):
        return float(written)
    try:
        return json.loads(written.lower() if written.lower() in ("true", "false") else written)
    except (ValueError, RecursionError):
        return written


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
