"""Write what anyone needs to rerun the verdicts."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from kgeval.io.output import replacing_together
from kgeval.model.output.results import AskRow


def write_export(folder: Path, parts: Iterable[tuple[bytes, Sequence[AskRow]]]) -> None:
    with replacing_together(folder / "dataset.nq", folder / "checks.jsonl") as (dataset, checks):
        for nquads, asks in parts:
            dataset.write(nquads)
            checks.write(msgspec.json.Encoder().encode_lines(asks))
