"""Write what anyone needs to rerun the verdicts."""

from pathlib import Path

import msgspec

from kgeval.io.output import replacing_together
from kgeval.io.overwriting import note_output
from kgeval.model.evaluation import Evaluation


def write_export(folder: Path, evaluation: Evaluation) -> None:
    files = (folder / "dataset.nq", folder / "checks.jsonl")
    for file in files:
        note_output(file, "--export")
    with replacing_together(*files) as (dataset, checks):
        dataset.writelines(evaluation.nquads)
        checks.writelines(msgspec.json.encode(row) + b"\n" for row in evaluation.asks)
