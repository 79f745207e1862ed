"""Split text into comparable words, and strip their endings.

The stemmer is our own: Snowball makes one word of `producer` and `produces`, which point opposite ways.
"""

import re
import unicodedata
from functools import lru_cache

from kgeval.language.word_lists import word_map, word_set
from kgeval.limits import MAX_LETTERS_STEMMED

ARTICLES = word_set("grammar.articles")
PREPOSITIONS = word_set("grammar.prepositions")
AUXILIARIES = word_set("grammar.auxiliaries")
PRONOUNS = word_set("grammar.pronouns")
FUNCTION_WORDS = ARTICLES | PREPOSITIONS | AUXILIARIES | PRONOUNS | word_set("grammar.other_function_words")

_PAST = word_map("grammar.past_forms")
_PLURALS = word_map("grammar.plurals")
_NOUNS_IN_ING = word_set("grammar.nouns_in_ing")
_ROOTS = word_map("grammar.roots")
_DERIVATION = re.compile(r"(?<=\w{4})(?:ication|ation|ition|ion|ment|anc|enc|ur|al|at|er|or|y|it)$")

_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"} | dict.fromkeys("'’‘`ʿʾʻʼʽ", "")
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_HUMP = re.compile(r"(?<=[^\W\dA-Z_])(?<!\bMc)(?<!\bMac)(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Indic and Thai vowel signs are marks, which \w leaves out.
_WORD = re.compile(r"\d+|(?:[^\W\d_]++|[\u0900-\u0eff])++(?:\+\+|#(?!\w))?")


def fold(text: str) -> str:
    """Without case, accents or apostrophes."""
    if text.isascii():
        return text.lower().replace("'", "").replace("`", "")
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return text.casefold().translate(_LETTERS)


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


@lru_cache(maxsize=16384)
def identifier_words(text: str) -> tuple[str, ...]:
    """The words of `bornIn`, `born_in` or `Born in`."""
    return tuple(words(text if text[1:].islower() else _HUMP.sub(" ", text)))


def is_past(word: str) -> bool:
    """Whether the word has the form of a past tense or a participle."""
    if word in _PAST or word == "born":
        return True
    if word in _NOUNS_IN_ING:
        return False
    return (len(word) > 3 and word.endswith("ed") and not word.endswith("eed")) or (
        len(word) > 5 and word.endswith("ing")
    )


def ends_in_s(word: str) -> bool:
    """Whether the word has the form of a plural, or of a verb such as `owns`."""
    return word in _PLURALS or (len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is")))


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """The word without inflection: the same for `owns`, `owned` and `owning`, but not for `owner`."""
    if word in _PAST or word in _PLURALS:
        word = _PAST.get(word) or _PLURALS[word]
    elif len(word) > 4 and word.endswith(("ies", "ied")):
        word = word[:-3] + "y"
    elif is_past(word) and word != "born":
        word = word[:-2] if word.endswith("ed") else word[:-3]
    elif ends_in_s(word):
        word = word[:-1]
    return trim(word)


def trim(base: str) -> str:
    """Drop what spelling adds to a base: a last e, a doubled consonant, -ize for -ise, -our for -or."""
    if len(base) > 2 and base not in FUNCTION_WORDS:
        base = base.rstrip("e") or base
    # VIII is not VII.
    if len(base) > 3 and base[-1] == base[-2] and base[-1].isalpha() and base[-1] != "i":
        base = base[:-1]
    base = base.replace("ization", "isation")
    if len(base) > 5 and base.endswith(("iz", "our")):
        base = base[:-2] + ("is" if base.endswith("iz") else "r")
    return base


@lru_cache(maxsize=65536)
def root(word: str) -> str:
    """The word without derivation either: the same for `emigrated` and `emigration`."""
    base = stem(word)
    base = _ROOTS.get(base, base)
    while len(base) <= MAX_LETTERS_STEMMED and (shorter := trim(_DERIVATION.sub("", base))) != base:
        base = shorter
    return base


_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:[,.\s]\d{3})+")


@lru_cache(maxsize=16384)
def content_of(text: str, identifier: bool = False) -> frozenset[str]:
    """The roots of the words that carry meaning."""
    found = {*words(text), *(identifier_words(text) if identifier else ())}
    found.update(re.sub(r"\D", "", number) for number in _GROUPED_NUMBER.findall(text))
    return frozenset(word.lstrip("0") if word.isdigit() else root(word) for word in found if word not in FUNCTION_WORDS)


def root_set(name: str) -> frozenset[str]:
    """Return the roots of a word list."""
    return frozenset(map(root, word_set(name)))
