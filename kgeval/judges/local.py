"""A judge on the user's own machine: an entailment model from Hugging Face."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError, missing_extra
from kgeval.language.values.value import parse_value
from kgeval.model.chat import estimated_tokens
from kgeval.model.judging import JudgeRequest, JudgeResponse, RequestKind

# A premise and a hypothesis.
Pair = tuple[str, str]

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

# The least probability of entailment for a yes: of two predicates, of two names, of two answers.
_ENTAILED = {"predicate": 0.9, "name": 0.7, "answer": 0.5}
# A quote is a fragment, and seldom entails its claim. So an anchor is refused only if it contradicts it.
_CONTRADICTED = 0.97
_STAND_INS = ("Velmor", "Tarsk")
_CONTROL = 0.5
_PART = 128
_BATCH = 16
_MOST_TOKENS = 256


class LocalJudge:
    kinds: frozenset[RequestKind] = frozenset({"states", "trap", "supports", "answer"})

    def __init__(self, model: str | None = None) -> None:
        self._model = model or DEFAULT_MODEL
        folder = Path(self._model).expanduser()
        self._model = str(folder) if folder.is_dir() else self._model
        self.name = f"local:{folder.resolve().name if folder.is_dir() else self._model}"
        samples = (JudgeRequest("answer", "a", "b", "c"), JudgeRequest("states", "a b", "b a", ends=("a", "b")))
        method = repr([*map(_pair, samples), _controls(samples[1]), _ENTAILED, _CONTRADICTED, _CONTROL])
        self.signature: dict[str, Any] = {
            "model": self.name,
            "prompt": hashlib.sha256(method.encode()).hexdigest()[:16],
        }
        if folder.is_dir():
            self.signature["files"] = _fingerprint(folder)

    def obstacle(self) -> KgevalError | None:
        return None if find_spec("torch") and find_spec("transformers") else missing_extra("--judge local", "local")

    def tokens(self, question: JudgeRequest) -> int:
        return estimated_tokens("".join(_pair(question)))

    def rule(self, questions: Sequence[JudgeRequest]) -> Iterator[tuple[JudgeRequest, JudgeResponse]]:
        reader = _Reader(*self._load(), self._model)
        # A part at a time, so that progress shows and a killed run keeps what it has.
        for start in range(0, len(questions), _PART):
            part = questions[start : start + _PART]
            reader.read(map(_pair, part))
            doubtful = [each for each in part if each.ends and reader.entails(_pair(each)) < _ENTAILED["predicate"]]
            reader.read((each.given, each.wanted) for each in doubtful)
            named = {each for each in doubtful if reader.entails((each.given, each.wanted)) >= _ENTAILED["predicate"]}
            reader.read(pair for each in part if each in named for pair in _controls(each))
            for question in part:
                yield question, _ruling(question, reader, question in named)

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


class _Reader:
    """The model, and what it has made of each pair so far."""

    def __init__(self, tokenizer: Any, model: Any, name: str) -> None:
        self._tokenizer, self._model = tokenizer, model
        self._labels: dict[str, int] = {label.lower()[:6]: index for index, label in model.config.id2label.items()}
        if "entail" not in self._labels:
            raise KgevalError(f"{name} is not an entailment model", "Name one with a label `entailment`.")
        self._read: dict[Pair, list[float]] = {}

    def read(self, pairs: Iterable[Pair]) -> None:
        import torch

        # Pairs of like length go together, so that little of a batch is padding.
        new = sorted(set(pairs) - self._read.keys(), key=lambda pair: (len("".join(pair)), pair))
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            texts = map(list, zip(*batch, strict=True))
            encoded = self._tokenizer(
                *texts, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt"
            )
            with torch.inference_mode():
                rows = self._model(**encoded.to(self._model.device)).logits.softmax(-1).tolist()
            self._read.update(zip(batch, rows, strict=True))

    def entails(self, pair: Pair) -> float:
        return self._read[pair][self._labels["entail"]]

    def contradicts(self, pair: Pair) -> float:
        return self._read[pair][self._labels["contra"]] if "contra" in self._labels else 0


def _ruling(question: JudgeRequest, reader: _Reader, entailed_with_names: bool) -> JudgeResponse:
    pair = _pair(question)
    if question.kind == "supports":
        return JudgeResponse(reader.contradicts(pair) < _CONTRADICTED, f"contradiction {reader.contradicts(pair):.2f}")
    if entailed_with_names and max(map(reader.entails, _controls(question))) < _CONTROL:
        return JudgeResponse(True, f"entailment {reader.entails((question.given, question.wanted)):.2f}")
    doubt = "answer" if question.kind == "answer" else "predicate" if question.ends else "name"
    return JudgeResponse(reader.entails(pair) >= _ENTAILED[doubt], f"entailment {reader.entails(pair):.2f}")


def _controls(question: JudgeRequest) -> list[Pair]:
    """Real names tell the model what kind of thing each end is, and also what it need not read the claim for.

    So they count only if the claim turned round, and a claim that says nothing, would not have done as well.
    """
    subject, value = question.ends
    turned = _renamed(question.given, {subject: value, value: subject})
    return [(turned, question.wanted), (f"{subject} has something to do with {value}.", question.wanted)]


def _renamed(text: str, names: dict[str, str]) -> str:
    pattern = "|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in sorted(names, key=len, reverse=True))
    return re.sub(pattern, lambda found: names[found[0]], text) if names else text


def _pair(question: JudgeRequest) -> Pair:
    if question.kind == "answer":
        asked = question.context.strip().rstrip("?")
        return f"{asked}? {question.given}", f"{asked}? {question.wanted}"
    if question.ends:
        # The model knows that Paris is in France, and would say so whatever the claim. It does not know Velmor.
        names = {end: stand_in for end, stand_in in zip(question.ends, _STAND_INS, strict=True) if not parse_value(end)}
        return _renamed(question.given, names), _renamed(question.wanted, names)
    return question.context or question.given, question.wanted


def _fingerprint(folder: Path) -> str:
    """Of the sizes and the ends of its files: weights are too large to hash on every run."""
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.iterdir() if path.is_file()):
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - 65536))
            digest.update(f"{path.name} {path.stat().st_size}".encode() + file.read())
    return digest.hexdigest()[:16]
