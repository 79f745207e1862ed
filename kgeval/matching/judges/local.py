"""A judge on the user's own machine: an entailment model from Hugging Face."""

import hashlib
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError, missing_extra
from kgeval.model.chat import estimated_tokens
from kgeval.model.judging import Question, QuestionKind, Ruling

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

# The least probability of entailment for a yes. A trap costs points on the judge's word alone, so it needs more.
_ENTAILED: dict[QuestionKind, float] = {"states": 0.5, "trap": 0.9, "answer": 0.5}
# A quote is a fragment, and seldom entails its claim. So an anchor is refused only if it contradicts it.
_CONTRADICTED = 0.97
_BATCH = 16
_MOST_TOKENS = 256


class LocalJudge:
    kinds: frozenset[QuestionKind] = frozenset({"states", "trap", "supports", "answer"})

    def __init__(self, model: str | None = None) -> None:
        self._model = model or DEFAULT_MODEL
        folder = Path(self._model).expanduser()
        self._model = str(folder) if folder.is_dir() else self._model
        self.name = f"local:{folder.resolve().name if folder.is_dir() else self._model}"
        self.signature: dict[str, Any] = {"model": self.name, "prompt": f"{_pair(_SAMPLE)} {_ENTAILED} {_CONTRADICTED}"}
        self.signature["prompt"] = hashlib.sha256(self.signature["prompt"].encode()).hexdigest()[:16]
        if folder.is_dir():
            self.signature["files"] = _fingerprint(folder)

    def obstacle(self) -> KgevalError | None:
        return None if find_spec("torch") and find_spec("transformers") else missing_extra("--judge local", "local")

    def tokens(self, question: Question) -> int:
        return estimated_tokens("".join(_pair(question)))

    def rule(self, questions: Sequence[Question]) -> Iterator[tuple[Question, Ruling]]:
        for question, (entailed, contradicted) in self.probabilities(questions):
            if question.kind == "supports":
                yield question, Ruling(contradicted < _CONTRADICTED, f"contradiction {contradicted:.2f}")
            else:
                yield question, Ruling(entailed >= _ENTAILED[question.kind], f"entailment {entailed:.2f}")

    def probabilities(self, questions: Sequence[Question]) -> Iterator[tuple[Question, tuple[float, float]]]:
        """Of entailment and of contradiction."""
        import torch

        tokenizer, model = self._load()
        labels = {name.lower()[:6]: index for index, name in model.config.id2label.items()}
        if "entail" not in labels:
            raise KgevalError(f"{self._model} is not an entailment model", "Name one with a label `entailment`.")
        # Pairs of like length go together, so that little of a batch is padding.
        ordered = sorted(questions, key=self.tokens)
        for start in range(0, len(ordered), _BATCH):
            batch = ordered[start : start + _BATCH]
            premises, hypotheses = map(list, zip(*map(_pair, batch), strict=True))
            encoded = tokenizer(
                premises, hypotheses, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt"
            )
            with torch.inference_mode():
                rows = model(**encoded.to(model.device)).logits.softmax(-1).tolist()
            for question, row in zip(batch, rows, strict=True):
                yield question, (row[labels["entail"]], row[labels["contra"]] if "contra" in labels else 0.0)

    def _load(self) -> tuple[Any, Any]:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(self._model)
            model = transformers.AutoModelForSequenceClassification.from_pretrained(self._model)
        except (OSError, ValueError) as error:
            problem = f"the model {self._model} can't be loaded: {str(error).splitlines()[0][:200]}"
            raise KgevalError(
                problem.rstrip("."), "Give a name on Hugging Face, or a folder: --judge local:MODEL."
            ) from None
        # Half precision is slow on a CPU.
        return tokenizer, model.float().to("cuda" if torch.cuda.is_available() else "cpu").eval()


_SAMPLE = Question("answer", "given", "wanted", "context")


def _pair(question: Question) -> tuple[str, str]:
    """A premise and a hypothesis."""
    if question.kind == "answer":
        asked = question.context.strip().rstrip("?")
        return f"{asked}? {question.given}", f"{asked}? {question.wanted}"
    return question.context or question.given, question.wanted


def _fingerprint(folder: Path) -> str:
    """Of the sizes and the ends of its files: weights are too large to hash on every run."""
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.iterdir() if path.is_file()):
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - 65536))
            digest.update(f"{path.name} {path.stat().st_size}".encode() + file.read())
    return digest.hexdigest()[:16]
