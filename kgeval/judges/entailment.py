"""An entailment model from Hugging Face, on the user's own machine."""

import copy
import hashlib
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from kgeval.errors import KgevalError
from kgeval.model.judging import JudgeResponse

# A premise and a hypothesis.
Pair = tuple[str, str]
# In characters. Each batch has a fixed cost, which short pairs share.
_BATCH = 8000
_MOST_TOKENS = 512
TOO_LONG = JudgeResponse(None, "the text is longer than the model can read at once")


class Reading(NamedTuple):
    """The probabilities that a premise entails a hypothesis, and that it contradicts it."""

    entails: float
    contradicts: float


@dataclass(frozen=True)
class ModelName:
    """A name on Hugging Face, with a commit if it is pinned to one; or a folder."""

    name: str
    revision: str | None = None

    @classmethod
    def of(cls, written: str) -> "ModelName":
        folder = Path(written).expanduser()
        name, _, revision = written.partition("@")
        return cls(str(folder)) if folder.is_dir() else cls(name, revision or None)

    @property
    def shown(self) -> str:
        return Path(self.name).resolve().name if Path(self.name).is_dir() else self.name

    @property
    def version(self) -> dict[str, str]:
        """What tells this model from another of the same name."""
        if Path(self.name).is_dir():
            return {"files": _fingerprint(Path(self.name))}
        return {"revision": self.revision} if self.revision else {}


class EntailmentModel:
    """The model, and what it has made of each pair so far."""

    def __init__(self, name: ModelName, quick: bool = False) -> None:
        """With `quick`, use bfloat16 if the processor has it. That is faster, and moves a probability by 0.01."""
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(name.name, revision=name.revision)
            model = transformers.AutoModelForSequenceClassification.from_pretrained(name.name, revision=name.revision)
        except (OSError, ValueError) as error:
            problem = f"the model {name.name} can't be loaded: {str(error).splitlines()[0][:200]}".rstrip(".")
            raise KgevalError(problem, "Give a name on Hugging Face, or a folder: --judge local:MODEL.") from None
        self._labels: dict[str, int] = {label.lower()[:6]: index for index, label in model.config.id2label.items()}
        if "entail" not in self._labels:
            raise KgevalError(f"{name.name} is not an entailment model", "Name one with a label `entailment`.")
        has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
        precision = torch.bfloat16 if quick and has_bfloat16 else torch.float32
        self._model = model.to("cuda" if torch.cuda.is_available() else "cpu", precision).eval()
        self._most_tokens = min(_MOST_TOKENS, self._tokenizer.model_max_length)
        self._readings: dict[Pair, Reading] = {}
        # A tokenizer can't be used by two threads at once.
        self._tokenizing = threading.Lock()

    def afresh(self) -> Self:
        """Return the same model with nothing read yet. Padding moves a reading a little, so earlier work could too."""
        other = copy.copy(self)
        other._readings = {}
        return other

    def fits(self, pair: Pair) -> bool:
        """Return whether the model can read all of a pair."""
        with self._tokenizing:
            return bool(len(self._tokenizer(*pair, verbose=False)["input_ids"]) <= self._most_tokens)

    def read(self, pairs: Iterable[Pair]) -> None:
        import torch

        # Pairs of like length go together, so that little of a batch is padding.
        new = sorted(set(pairs) - self._readings.keys(), key=lambda pair: (len("".join(pair)), pair))
        for batch in _batches(new):
            with self._tokenizing:
                encoded = self._tokenizer(*map(list, zip(*batch, strict=True)), padding=True, return_tensors="pt")
            with torch.inference_mode():
                rows = self._model(**encoded.to(self._model.device)).logits.float().softmax(-1).tolist()
            for pair, row in zip(batch, rows, strict=True):
                contradicts = row[self._labels["contra"]] if "contra" in self._labels else 0
                self._readings[pair] = Reading(row[self._labels["entail"]], contradicts)

    def __getitem__(self, pair: Pair) -> Reading:
        return self._readings[pair]


def _batches(pairs: list[Pair]) -> Iterator[list[Pair]]:
    """`pairs` are in order of length, and each of a batch is padded to the length of its last."""
    batch: list[Pair] = []
    for pair in pairs:
        if batch and (len(batch) + 1) * len("".join(pair)) > _BATCH:
            yield batch
            batch = []
        batch.append(pair)
    if batch:
        yield batch


def _fingerprint(folder: Path) -> str:
    """Of the sizes and the ends of its files: weights are too large to hash on every run."""
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.iterdir() if path.is_file()):
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - 65536))
            digest.update(f"{path.name} {path.stat().st_size}".encode() + file.read())
    return digest.hexdigest()[:16]
