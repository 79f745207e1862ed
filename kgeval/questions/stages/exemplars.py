"""The worked examples that go before a question."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy

from kgeval.questions.config import BuildSettings
from kgeval.questions.stages.selection import Selected


class Exemplars:
    """The exemplars of one category and relation. Its items share a block, but none is shown itself."""

    def __init__(
        self,
        items: Sequence[Selected],
        question: Callable[[Selected], str],
        settings: BuildSettings,
        several_only: bool,
    ) -> None:
        shuffled = (items[index] for index in _permutation(settings.seed, len(items)))
        self._pool = [item for item in shuffled if item.multi_valued or not several_only]
        self._question = question
        self._wanted = settings.n_icl
        self.chosen = self._choose(None)
        self._subjects = {item.subject for item in self.chosen}
        self._block = self._text(self.chosen)

    def block_for(self, item: Selected) -> str:
        return self._text(self._choose(item.subject)) if item.subject in self._subjects else self._block

    def _choose(self, without: str | None) -> list[Selected]:
        chosen: list[Selected] = []
        used: set[str] = set()
        for item in self._pool:
            if len(chosen) == self._wanted:
                break
            if item.subject != without and not used.issuperset(item.object):
                used.update(item.object)
                if not any("Portal:" in name for name in shown_answers(item)):
                    chosen.append(item)
        return chosen

    def _text(self, chosen: Sequence[Selected]) -> str:
        return "".join("\n".join([self._question(item), *shown_answers(item)]) + "\n\n" for item in chosen)


@lru_cache(maxsize=1024)
def _permutation(seed: int, length: int) -> tuple[int, ...]:
    """Return a shuffled order, from the generator that gives MUSART's."""
    return tuple(numpy.random.RandomState(seed).permutation(length).tolist())


def shown_answers(item: Selected) -> list[str]:
    pairs = zip(item.object_title, item.object_label, strict=True)
    return [title or (labels if isinstance(labels, str) else next(iter(labels), "")) for title, labels in pairs]
