"""Split text into comparable words, and strip their endings.

The stemmer is our own: Snowball makes one word of `producer` and `produces`, which point opposite ways.
"""

import re
import unicodedata
from functools import lru_cache

from kgeval.limits import MAX_LETTERS_STEMMED


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("the a an")
PREPOSITIONS = word_set(
    "of by in on at to for from with into onto as about under over after before during near within through "
    "against between via per upon since until among around across"
)
AUXILIARIES = word_set("is are was were be been being am has have had having does do did got gets")
PRONOUNS = word_set("he she it they we i you his her hers its their our my your him them us me this that these those")
FUNCTION_WORDS = (
    ARTICLES
    | PREPOSITIONS
    | AUXILIARIES
    | PRONOUNS
    | word_set("and or but not no nor so if then than there here which who whom whose what when where also s")
    | word_set("will would can could shall should may might must very too such some any all each both while")
)

_PAST = dict(
    pair.split(":")
    for pair in (  # noqa: SIM905
        "became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build "
        "came:come caught:catch chose:choose chosen:choose dealt:deal drawn:draw drew:draw driven:drive "
        "drove:drive dying:die eaten:eat ate:eat fallen:fall fell:fall fed:feed fled:flee flew:fly flown:fly "
        "fought:fight found:find gave:give given:give gone:go went:go grew:grow grown:grow held:hold hid:hide "
        "kept:keep knew:know known:know laid:lay led:lead left:leave lent:lend lost:lose lying:lie made:make "
        "meant:mean met:meet oversaw:oversee overseen:oversee overthrew:overthrow overthrown:overthrow "
        "paid:pay ran:run rebuilt:rebuild rode:ride rose:rise risen:rise said:say sang:sing sung:sing "
        "sank:sink sunk:sink sat:sit saw:see seen:see sent:send shot:shoot shown:show sold:sell sought:seek "
        "spent:spend spoke:speak spoken:speak stole:steal stolen:steal stood:stand struck:strike sworn:swear "
        "taken:take took:take taught:teach told:tell undertook:undertake underwent:undergo upheld:uphold "
        "bore:bear bred:breed burnt:burn drank:drink heard:hear learnt:learn sworn:swear threw:throw thrown:throw "
        "withdrew:withdraw withdrawn:withdraw won:win wore:wear worn:wear written:write wrote:write"
    ).split()
)
_PLURALS = {"children": "child", "wives": "wife", "people": "person", "men": "man", "women": "woman"}
_NOUNS_IN_ING = word_set("sibling offspring spring string morning evening ceiling nothing something")
_ROOTS = {"birth": "born", "death": "di", "dead": "di", "burial": "bury", "marriag": "marry", "sal": "sel"}
_ROOTS |= {"weight": "weigh", "long": "length", "wid": "width", "deep": "depth", "high": "height"}
_ROOTS |= {"admission": "admit", "submission": "submit", "licenc": "licens", "decision": "decid", "plea": "plead"}
_ROOTS |= {"acquisition": "acquir", "payment": "pay", "destruction": "destroy", "publication": "publish"}
_ROOTS |= {"production": "produc", "introduction": "introduc", "receipt": "receiv", "suspension": "suspend"}
_ROOTS |= {"expansion": "expand", "extension": "extend", "collision": "collid", "explosion": "explod"}
_ROOTS |= {"invasion": "invad", "abolition": "abolish", "demolition": "demolish", "conclusion": "conclud"}
_ROOTS |= {"resolution": "resolv", "dissolution": "dissolv", "transmission": "transmit", "theft": "steal"}
_DERIVATION = re.compile(r"(?<=\w{4})(?:ication|ation|ition|ion|ment|anc|enc|ur|al|at|er|or|y|it)$")

_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"} | dict.fromkeys("'’‘`ʿʾʻʼ", "")
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_HUMP = re.compile(r"(?<=[^\W\dA-Z_])(?<!\bMc)(?<!\bMac)(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# Indic and Thai vowel signs are marks, which \w leaves out.
_WORD = re.compile(r"\d+|(?:[^\W\d_]|[\u0900-\u0eff])+(?:\+\+|#(?!\w))?")


def fold(text: str) -> str:
    """Without case, accents or apostrophes."""
    if text.isascii():
        return text.lower().replace("'", "").replace("`", "")
    text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return text.casefold().translate(_LETTERS)


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def identifier_words(text: str) -> list[str]:
    """The words of `bornIn`, `born_in` or `Born in`."""
    return words(text if text.islower() else _HUMP.sub(" ", text))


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
