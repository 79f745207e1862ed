"""Names, and the ways in which two spellings can be one name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from kgeval.bundled import LANGUAGE_DATA
from kgeval.language.words import ARTICLES, PREPOSITIONS, identifier_words, stem, word_set, words

_MINOR = ARTICLES | PREPOSITIONS | {"and"}
_ROMAN = re.compile(r"x{0,3}(?:ix|iv|v?i{0,3})")
_SPELT_WITH_E = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})
_POSSESSIVE = re.compile(r"['’]s\b")
# As in A+, HER2- and Disney+; but not C++, nor the dash that a slug may end in.
_PLUS, _MINUS = re.compile(r"(?<=\w)\+(?![\w+])"), re.compile(r"\b([A-Z]+\d*|Rh)[-−](?!\S)")
_ASIDE = re.compile(r"(?<=\w)\s*[,(:;]|\s[-–—]\s")
_SHORT_FORMS = {"st": "saint", "mt": "mount", "corp": "corporation", "co": "company", "ltd": "limited"}
_SHORT_FORMS |= {"univ": "university", "dept": "department", "intl": "international", "inc": "incorporated"}

# "Kingdom of Thailand" is Thailand, but "University of Bergen" is not Bergen.
_FORMS_OF_PLACE = word_set(
    "city town village state province county district region kingdom republic commonwealth municipality "
    "island isle borough principality empire federal federation democratic peoples port"
)
_OF_A_COUNTRY = _FORMS_OF_PLACE - {"city", "town"} | {"country", "nation", "person", "citizen"}
# Words that make the name of something else.
_ANOTHER_THING = word_set(
    "not no non anti ex former and or versus vs without except other another new old north south east west "
    "northern southern eastern western upper lower greater little great vice deputy assistant step half grand "
    "jr sr junior senior elder younger father mother son daughter wife husband widow brother sister child "
    "children parent parents family uncle aunt cousin friend first second third fourth one two three four five "
    "plus minus"
)
# As above, but only when they follow the name: "Bergen airport", "Kiln budget".
_BELONGS_TO_IT = word_set(
    "government parliament council ministry army navy police embassy university college school hospital "
    "airport station museum library church cathedral harbour harbor prize award foundation board committee "
    "staff team office branch division subsidiary factory headquarters budget cost price revenue plan report "
    "review record register claim statement letter meeting contract owner founder director manager ceo lead "
    "birth death marriage wedding funeral estate house home fire war launch sale deal merger trial case "
    "emigration acquisition election census population history street road"
)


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
        """What tells one of a series from the next: P-101, Henry VIII, Plan B."""
        last = self.words[-1] if len(self.words) > 1 else ""
        marks = [last] if last.isalpha() and last.isascii() and (len(last) == 1 or _ROMAN.fullmatch(last)) else []
        return (*filter(str.isdigit, self.words), *marks)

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
        return frozenset({self.key, *(_squash(_words(text)) or text for text in others if text != self.text)})

    @cached_property
    def country(self) -> str | None:
        """The country that this names, or whose people it names."""
        countries = _countries()
        return countries.get(self.key) or countries.get(self.key.removesuffix("s") if len(self.key) > 5 else "")

    @cached_property
    def bag(self) -> tuple[tuple[str, ...], ...]:
        """The same whatever the order, number or adjective: Parliament of Australia, Australian Parliament."""
        plain = (_countries().get(word) or stem(_SHORT_FORMS.get(word, word)) for word in self.content)
        return self.numbers, tuple(sorted(plain))

    def runs_against(self, other: "Name") -> bool:
        """For two names of the same words: "London to Paris" and "Paris to London"."""
        ends = [name.words[name.words.index("to") + 1 :] for name in (self, other) if "to" in name.words]
        return len(ends) == 2 and set(ends[0]).isdisjoint(ends[1])

    def abbreviations(self) -> Iterator[str]:
        """The keys that this has with a run of its words cut to initials."""
        for spelt in {self.words, self.content} if len(self.words) <= 10 and not self.numbers else ():
            for start in range(len(spelt) - 1):
                for end in range(start + 2, len(spelt) + 1):
                    if end - start > 2 or len(spelt) == 2 or start == 0:
                        yield "".join((*spelt[:start], *(word[0] for word in spelt[start:end]), *spelt[end:]))

    def qualifiers_in(self, longer: "Name") -> tuple[list[str], list[str]] | None:
        """The words that `longer` has before and after this name, if it is this name with a qualifier."""
        places = _places_in(self.content, longer.content)
        if places is None or not longer.head & {longer.content[place] for place in places}:
            return None
        added = [(place, word) for place, word in enumerate(longer.content) if place not in places]
        before = [word for place, word in added if place < places[-1]]
        after = [word for place, word in added if place > places[-1]]
        # "New York" is not York, but "the new lane" is the lane.
        changing = _ANOTHER_THING - {"new"} if self.text.islower() and " " in self.text else _ANOTHER_THING
        if len(added) > 4 or changing.intersection(before + after):
            return None
        if {"and", "or"} & (set(longer.words) - set(self.words)) or _BELONGS_TO_IT & longer.head.intersection(after):
            return None
        is_the_country = longer.country in (None, self.country) and _OF_A_COUNTRY.issuperset(before + after)
        if self.country and not is_the_country:
            return None
        return before, after


@lru_cache(maxsize=32768)
def name_of(text: str) -> Name:
    all_words = _words(text)
    main = _ASIDE.split(_POSSESSIVE.split(text)[-1].strip() or text)[0]
    head = list(all_words if main == text else _words(main, camel=" " not in text))
    cut = next((place for place, word in enumerate(head) if place and word in PREPOSITIONS), len(head))
    is_place = head[cut : cut + 1] == ["of"] and _FORMS_OF_PLACE.issuperset(head[:cut])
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


def _places_in(shorter: tuple[str, ...], longer: tuple[str, ...]) -> list[int] | None:
    """Where each word stands in the longer name, in order. All but the last may be initials."""
    places: list[int] = []
    for index, word in enumerate(shorter):
        initials_do = index < len(shorter) - 1
        for place in range(places[-1] + 1 if places else 0, len(longer)):
            other = longer[place]
            if word == other or (initials_do and word.isalpha() and (word == other[0] or word[0] == other)):
                places.append(place)
                break
        else:
            return None
    return places or None


def names_of_country(country: str) -> list[str]:
    return _country_rows().get(country, [])


@cache
def _countries() -> dict[str, str]:
    return {_squash(_words(name)): country for country, names in _country_rows().items() for name in names}


@cache
def _country_rows() -> dict[str, list[str]]:
    lines = (LANGUAGE_DATA / "countries.txt").read_text(encoding="utf-8").splitlines()
    return {row[0]: row for row in (re.split(r", | \| ", line) for line in lines if not line.startswith("#"))}
