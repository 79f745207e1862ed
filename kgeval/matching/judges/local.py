"""A judge on the user's own machine: an entailment model from Hugging Face."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError, missing_extra
from kgeval.matching.values import parse_value
from kgeval.model.chat import estimated_tokens
from kgeval.model.judging import Question, QuestionKind, Ruling

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

# The least probability of entailment for a yes: of two predicates, of two names, of two answers.
_ENTAILED = {"predicate": 0.9, "name": 0.7, "answer": 0.5}
# A quote is a fragment, and seldom entails its claim. So an anchor is refused only if it contradicts it.
_CONTRADICTED = 0.97
_STAND_INS = ("Velmor", "Tarsk")
_BATCH = 16
_MOST_TOKENS = 256


class LocalJudge:
    kinds: frozenset[QuestionKind] = frozenset({"states", "trap", "supports", "answer"})

    def __init__(self, model: str | None = None) -> None:
        self._model = model or DEFAULT_MODEL
        folder = Path(self._model).expanduser()
        self._model = str(folder) if folder.is_dir() else self._model
        self.name = f"local:{folder.resolve().name if folder.is_dir() else self._model}"
        samples = (Question("answer", "a", "b", "c"), Question("states", "a b", "b a", ends=("a", "b")))
        method = repr([*map(_pair, samples), _ENTAILED, _CONTRADICTED])
        self.signature: dict[str, Any] = {
            "model": self.name,
            "prompt": hashlib.sha256(method.encode()).hexdigest()[:16],
        }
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
                yield question, Ruling(entailed >= _ENTAILED[_in_doubt(question)], f"entailment {entailed:.2f}")

    def probabilities(self, questions: Sequence[Question]) -> Iterator[tuple[Question, tuple[float, float]]]:
        """Of entailment and of contradiction."""
        import torch

        tokenizer, model = self._load()
        labels = {name.lower()[:6]: index for index, name in model.config.id2label.items()}
        if "entail" not in labels:
            raise KgevalError(f"{self._model} is not an entailment model", "Name one with a label `entailment`.")
        asked: dict[tuple[str, str], list[Question]] = defaultdict(list)
        for question in questions:
            asked[_pair(question)].append(question)
        # Pairs of like length go together, so that little of a batch is padding.
        pairs = sorted(asked, key=lambda pair: len("".join(pair)))
        for start in range(0, len(pairs), _BATCH):
            batch = pairs[start : start + _BATCH]
            texts = map(list, zip(*batch, strict=True))
            encoded = tokenizer(*texts, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt")
            with torch.inference_mode():
                rows = model(**encoded.to(model.device)).logits.softmax(-1).tolist()
            for pair, row in zip(batch, rows, strict=True):
                found = (row[labels["entail"]], row[labels["contra"]] if "contra" in labels else 0.0)
                yield from ((question, found) for question in asked[pair])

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


def _in_doubt(question: Question) -> str:
    return "answer" if question.kind == "answer" else "predicate" if question.ends else "name"


def _pair(question: Question) -> tuple[str, str]:
    """A premise and a hypothesis."""
    if question.kind == "answer":
        asked = question.context.strip().rstrip("?")
        return f"{asked}? {question.given}", f"{asked}? {question.wanted}"
    if question.ends:
        # The model knows that Paris is in France, and would say so whatever the claim. It does not know Velmor.
        names = {end: stand_in for end, stand_in in zip(question.ends, _STAND_INS, strict=True) if not parse_value(end)}
        found = re.compile(
            "|".join(rf"(?<!\w){re.escape(end)}(?!\w)" for end in sorted(names, key=len, reverse=True)) or "(?!)"
        )
        premise, hypothesis = (found.sub(lambda end: names[end[0]], text) for text in (question.given, question.wanted))
        return premise, hypothesis
    return question.context or question.given, question.wanted


def _fingerprint(folder: Path) -> str:
    """Of the sizes and the ends of its files: weights are too large to hash on every run."""
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.iterdir() if path.is_file()):
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - 65536))
            digest.update(f"{path.name} {path.stat().st_size}".encode() + file.read())
    return digest.hexdigest()[:16]
