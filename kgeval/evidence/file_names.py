"""Find the files whose name holds a citation, or is held in it, without trying every file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from kgeval.language.mentions import cites
from kgeval.language.words import fold

_SUFFIX = re.compile(r"(?i)\.(?:md|txt|pdf)$")


class FileNames:
    def __init__(self, slugs: Iterable[str]) -> None:
        self._slugs = list(slugs)
        self._names = [slug.rpartition("/")[2] for slug in self._slugs]
        self._by_whole: dict[str, list[int]] = defaultdict(list)
        self._by_part: dict[str, list[int]] = defaultdict(list)
        self._longest = max((len("".join(_pieces(name))) for name in self._names), default=0)
        for number, name in enumerate(self._names):
            self._by_whole[_key(name)].append(number)
            for key in set(self._keys_of_parts(name)):
                self._by_part[key].append(number)

    def fitting(self, citation: str) -> list[str]:
        """Return the slugs, in their own order. The keys only narrow the search, and `cites` decides."""
        candidates = set(self._by_part.get(_key(citation), ()))
        for key in self._keys_of_parts(citation):
            candidates.update(self._by_whole.get(key, ()))
        names = ((number, self._names[number]) for number in sorted(candidates))
        return [self._slugs[number] for number, name in names if cites(name, citation) or cites(citation, name)]

    def _keys_of_parts(self, text: str) -> Iterator[str]:
        """Yield the key of each run of the text's words, up to the length of the longest name."""
        pieces = _pieces(text)
        for start in range(len(pieces)):
            key = ""
            for piece in pieces[start : start + self._longest + 1]:
                key += piece
                if len(key) > self._longest:
                    break
                yield key


def _key(name: str) -> str:
    return "".join(_pieces(_SUFFIX.sub("", name.strip("[] "))))


def _pieces(text: str) -> list[str]:
    """Return the words with no zeros, since DOC-7 is doc_007."""
    return [word.replace("0", "") for word in re.findall(r"[^\W_]+", fold(text))]
