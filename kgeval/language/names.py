"""A name, taken apart into what can be compared."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from propcache import cached_property

from kgeval.bundled import LANGUAGE_DATA
from kgeval.language.word_lists import word_map, word_set
from kgeval.language.words import ARTICLES, PREPOSITIONS, identifier_words, stem, words

_MINOR = ARTICLES | PREPOSITIONS | {"and"}
_ROMAN = re.compile(r"x{0,3}(?:ix|iv|v?i{0,3})")
_SPELT_WITH_E = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
_POSSESSIVE = re.compile(r"['’]s\b")
# As in A+, HER2- and Disney+; but not C++, nor the dash that a slug may end in.
_PLUS, _MINUS = re.compile(r"(?<=\w)\+(?![\w+])"), re.compile(r"\b([A-Z]+\d*|Rh)[-−](?!\S)")
_COMPARISON = re.compile(r"[<>](?==? ?\.?\d)")
_ASIDE = re.compile(r"(?<=\w)\s*[,(:;]|\s[-–—]\s")
_SHORT_FORMS = word_map("names.short_forms")

FORMS_OF_PLACE = word_set("names.forms_of_place")


@dataclass(frozen=True)
class Name:
    text: str
    words: tuple[str, ...]
    # The words that name the thing itself: "Tove" in "Tove of Bergen", "kiln" in "Ana's kiln".
    head: frozenset[str]

    @cached_property
    def content(self) -> tuple[str, ...]:
        return tuple(word for word in self.words[:-1] if word not in _MINOR) + self.words[-1:]

    @cached_property
    def numbers(self) -> tuple[str, ...]:
        """What tells one of a series from the next: P-101, Henry VIII, Plan B. So does the sign of P<0.05."""
        last = self.words[-1] if len(self.words) > 1 else ""
        marks = [last] if last.isalpha() and last.isascii() and (len(last) == 1 or _ROMAN.fullmatch(last)) else []
        return (*filter(str.isdigit, self.words), *marks, *_COMPARISON.findall(self.text))

    @cached_property
    def key(self) -> str:
        """The same whatever the case, accents, separators or leading article."""
        return _squash(self.words) or self.text

    @cached_property
    def spellings(self) -> frozenset[str]:
        others = (
            self.text.translate(_SPELT_WITH_E),
            _POSSESSIVE.sub("s", self.text),
            self.text.replace("&", " "),
        )
        found = {self.key, *(_squash(_words(text)) or text for text in others if text != self.text)}
        return frozenset(each + "".join(_COMPARISON.findall(self.text)) for each in found)

    @cached_property
    def country(self) -> str | None:
        """The country that this names, or whose people it names."""
        countries = _places("countries")
        return countries.get(self.key) or countries.get(self.key.removesuffix("s") if len(self.key) > 5 else "")

    @cached_property
    def is_demonym(self) -> bool:
        return bool(self.country) and not any(
            name_of(each).key == self.key for each in _rows("countries")[0][str(self.country)]
        )

    @cached_property
    def region(self) -> str | None:
        """The state or province that this names. A postal code such as OR counts only in capitals."""
        return _places("regions").get(self.key) if len(self.key) > 3 or self.text.isupper() else None

    @cached_property
    def parts(self) -> tuple[str, str]:
        """The name itself, and what follows a comma or a bracket: "Bergen" and "Norway"."""
        main, *aside = _ASIDE.split(self.text, maxsplit=1)
        return main, "".join(aside).strip(" )")

    @cached_property
    def is_slug(self) -> bool:
        """Whether it has the form of an identifier, whose letter case says nothing."""
        return " " not in self.text and (self.text.islower() or "_" in self.text)

    @cached_property
    def bag(self) -> tuple[tuple[str, ...], ...]:
        """The same whatever the order, number or adjective: Parliament of Australia, Australian Parliament."""
        plain = (_places("countries").get(word) or stem(_SHORT_FORMS.get(word, word)) for word in self.content)
        return self.numbers, tuple(sorted(plain))

    def abbreviations(self) -> Iterator[str]:
        """The keys that this has with a run of its words cut to initials."""
        for spelt in {self.words, self.content} if len(self.words) <= 10 and not self.numbers else ():
            for start in range(len(spelt) - 1):
                for end in range(start + 2, len(spelt) + 1):
                    if end - start > 2 or len(spelt) == 2 or start == 0:
                        yield "".join((*spelt[:start], *(word[0] for word in spelt[start:end]), *spelt[end:]))


@lru_cache(maxsize=32768)
def name_of(text: str) -> Name:
    all_words = _words(text)
    main = _ASIDE.split(_POSSESSIVE.split(text)[-1].strip() or text)[0]
    head = list(all_words if main == text else _words(main, camel=" " not in text))
    cut = next((place for place, word in enumerate(head) if place and word in PREPOSITIONS), len(head))
    is_place = head[cut : cut + 1] == ["of"] and FORMS_OF_PLACE.issuperset(head[:cut])
    return Name(text, all_words, frozenset(head[cut + 1 :] if is_place else head[:cut]))


def _words(text: str, camel: bool = True) -> tuple[str, ...]:
    text = _POSSESSIVE.sub("", text).replace("&", " and ")
    split = identifier_words if camel and " " not in text else words
    found = split(_MINUS.sub(r"\1 minus", _PLUS.sub(" plus", text)) if "+" in text or text[-1:] in "-−" else text)
    has_article = len(found) > 1 and found[0] in ARTICLES and not text.startswith("A.")
    return tuple(found[has_article:])


def _squash(parts: tuple[str, ...]) -> str:
    """Words run together, but numbers kept apart: 1-10 is not 110."""
    return "".join(f"{word}." if word.isdigit() else word for word in parts)


def names_of_country(country: str) -> list[str]:
    """Return a country's names, and those of its people."""
    return [name for names in _rows("countries") for name in names.get(country, [])]


@cache
def _places(kind: str) -> dict[str, str]:
    """Return the first name of each country or region, by the key of any of its names."""
    own, people = _rows(kind)
    return {_squash(_words(name)): place for place in own for name in (*own[place], *people[place])}


@cache
def _rows(kind: str) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Return each place's names, and the names of its people."""
    own, people = {}, {}
    for line in (LANGUAGE_DATA / f"{kind}.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            names, _, demonyms = line.partition(" | ")
            place = names.split(", ")[0]
            own[place], people[place] = names.split(", "), demonyms.split(", ") if demonyms else []
    return own, people
