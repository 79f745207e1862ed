"""The numbers, dates and names of a fact that its sources never give."""

import re
from collections.abc import Iterator, Mapping, Sequence

from propcache import cached_property

from kgeval.evidence.file_names import FileNames
from kgeval.evidence.stored_mentions import value_mentions, whole_mentions
from kgeval.language.names import name_of, names_of_country
from kgeval.language.values.dates import MONTHS
from kgeval.language.values.value import Value, stored_value
from kgeval.language.word_lists import word_set
from kgeval.language.words import FUNCTION_WORDS, root, words
from kgeval.model.claims import Document

_NAME = re.compile(r"(?<![\w'’-])[^\W\d_a-z][\w'’-]*(?: [^\W\d_a-z][\w'’-]*)*")
_UNSPACED_VALUE = re.compile(
    r"\d{4}年(?:\d\d?月(?:\d\d?日)?)?|(?<=[^\x00-\u2fff])\d[\d,.]*|\d[\d,.]*(?=[^\x00-\u2fff])"
)
_LABELS = word_set("wikis.labels")


class Source:
    def __init__(self, document: Document) -> None:
        self._text = document.text
        # Many facts ask for the same day or country, and the text may be long.
        self._found: dict[str, bool] = {}

    @cached_property
    def _roots(self) -> set[str]:
        return set(map(root, words(re.sub(r"['’]s\b", "", self._text))))

    @cached_property
    def _keys(self) -> set[object]:
        # Where words are not spaced, a number or a date stands in the middle of one.
        unspaced = (stored_value(found) for found in _UNSPACED_VALUE.findall(self._text))
        values = [*(mention.value for mention in value_mentions(self._text)), *filter(None, unspaced)]
        return {key for value in values for key in value.lookup_keys()}

    def gives_name(self, name: str) -> bool:
        others = names_of_country(name_of(name).country or "")
        return (
            all(root(word) in self._roots for word in name_of(name).content)
            or any(self._has(rf"\b{re.escape(each)}\b") for each in others)
            or (not name.isascii() and self._has(re.escape(name)))
        )

    def _has(self, pattern: str) -> bool:
        if pattern not in self._found:
            self._found[pattern] = bool(re.search(pattern, self._text))
        return self._found[pattern]

    def gives_value(self, value: Value) -> bool:
        if not self._keys.isdisjoint(value.keys()):
            return True
        if value.period and value.period.precision in ("day", "month"):
            # Documents leave out the year: "on 14 April".
            start = value.period.start
            month = "|".join(name for name, number in MONTHS.items() if number == start.month)
            day = rf"\b0?{start.day}(?:st|nd|rd|th)?\b" if value.period.precision == "day" else ""
            spelt = (
                rf"(?i)(?:{day}(?: of)? ?\b(?:{month})\b|\b(?:{month})\b\.? {day})(?!\.?,? ?(?:\d\d?\w*,? )?\d{{4}})"
            )
            return str(start.year) in self._roots and self._has(spelt)
        ends = value.quantity[:2] if value.quantity else ()
        return bool(ends) and all((end, end) in self._keys for end in ends if end.is_finite())


class Corpus:
    def __init__(self, documents: Mapping[str, Document]) -> None:
        self._sources = {slug: Source(document) for slug, document in documents.items()}
        self._by_key = {name_of(slug).key: slug for slug in documents if "/" not in slug}
        self._cited: dict[str, list[str]] = {}

    @cached_property
    def _file_names(self) -> FileNames:
        return FileNames(self._sources)

    def slugs_for(self, citation: str) -> list[str]:
        """DOC-01 is corpus/DOC-01.md, or else corpus/doc-01-charter.md."""
        if citation not in self._cited:
            name = re.sub(r"(?i)\.(?:md|txt)$", "", citation.rpartition("/")[2])
            exact = self._by_key.get(name_of(name).key)
            self._cited[citation] = [exact] if exact else self._file_names.fitting(name)
        return self._cited[citation]

    def unsupported(self, key: str, text: str, names: Sequence[Sequence[str]], citations: Sequence[str]) -> list[str]:
        """`names` has, for each link of the fact, the names of its page. Nothing is said if a source is not at hand."""
        slugs = [self.slugs_for(citation) for citation in citations]
        if not slugs or not all(slugs):
            return []
        sources = [self._sources[slug] for found in slugs for slug in found]
        values = [
            each for each in whole_mentions(text) if not any(source.gives_value(each.value) for source in sources)
        ]
        every_name = [*names, *([name] for name in _names_in(key, text))]
        absent = [
            each for each in every_name if not any(source.gives_name(name) for source in sources for name in each)
        ]
        return [text[each.start : each.end] for each in values] + [each[0] for each in absent]


def _names_in(key: str, text: str) -> Iterator[str]:
    if _LABELS.intersection(words(key)[-1:]):
        return
    for mention in reversed(list(whole_mentions(text))):
        text = f"{text[: mention.start]}; {text[mention.end :]}"
    for found in _NAME.finditer(text):
        opens_a_phrase = found.start() == 0 and " " not in found[0] and found.end() < len(text.rstrip(". "))
        if (
            found[0][0].isupper()
            and not opens_a_phrase
            and found[0].lower() not in FUNCTION_WORDS | {"yes", "true", "false"}
        ):
            yield found[0]
