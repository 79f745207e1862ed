"""The folder in which an extraction run keeps its calls and claims, so that it can resume."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from kgeval.errors import KgevalError
from kgeval.evaluation.extraction import claims_file_for
from kgeval.formats.output import write_text
from kgeval.formats.text import read_text
from kgeval.model.chat import Exchange
from kgeval.model.report import to_json

_FORMAT = 1


class RunRecipe(Struct, frozen=True, kw_only=True):
    """What must stay the same for two calls to belong to one run."""

    format: int = _FORMAT
    suite: str
    model: str
    sampling: dict[str, Any]
    prompt: str


class RunFolder:
    def __init__(self, path: Path, recipe: RunRecipe) -> None:
        self.claims, self._calls = path / "claims", path / "calls"
        manifest = path / "run.json"
        if manifest.exists():
            _require_same(manifest, recipe)
        elif self.claims.exists() or self._calls.exists():
            raise KgevalError("has claims/ or calls/ that no run left there", "Give another --out.", path)
        else:
            write_text(manifest, to_json(recipe))

    def kept(self, slug: str) -> Exchange | None:
        path = self._calls / f"{slug}.json"
        try:
            return msgspec.json.decode(read_text(path), type=Exchange) if path.exists() else None
        except msgspec.DecodeError as error:
            raise KgevalError(f"is not a kept call ({error})", "Delete it, and the call is made again.", path) from None

    def keep(self, slug: str, exchange: Exchange) -> None:
        write_text(self._calls / f"{slug}.json", to_json(exchange))
        self.write_claims(slug, exchange)

    def write_claims(self, slug: str, exchange: Exchange) -> None:
        write_text(self.claims / f"{slug}.json", claims_file_for(slug, exchange))


def _require_same(manifest: Path, recipe: RunRecipe) -> None:
    try:
        earlier = msgspec.json.decode(read_text(manifest), type=dict[str, Any])
    except msgspec.DecodeError as error:
        raise KgevalError(f"is not a run's record ({error})", "Give another --out.", manifest) from None
    wanted = msgspec.json.decode(msgspec.json.encode(recipe))
    if differing := [name for name in wanted if earlier.get(name) != wanted[name]]:
        problem = f"holds a run with another {' and '.join(differing)}"
        raise KgevalError(problem, "Give another --out, or remove that run.", manifest.parent)
