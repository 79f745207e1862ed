"""What a run is given beside its gold. A mistake here should stop it before any call is paid for."""

from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.text import read_text
from kgeval.judges.runner import JudgeRunner
from kgeval.model.files import AnyPath
from kgeval.model.judging import JudgeSettings


def read_prompt(path: AnyPath) -> str:
    prompt = read_text(Path(path))
    if not prompt.strip():
        raise KgevalError("is empty", "Write the prompt there, or leave out --prompt.", path)
    return prompt


def require_judge(judge: str | JudgeSettings | None) -> None:
    """Raise if a judge is asked for and can't be used."""
    JudgeRunner(judge)
