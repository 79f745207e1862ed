"""The one answer to "does this text give it?", and where a text mentions a name, a value or a source."""

import re
from collections.abc import Iterator
from functools import lru_cache

from kgeval.language.compare import Closeness, compare_names, is_same
from kgeval.language.names import name_of
from kgeval.language.negation import denial_in, stance_at
from kgeval.language.values.figures import figures_in
from kgeval.language.values.value import parse_value
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import AUXILIARIES, FUNCTION_WORDS, PRONOUNS, ends_in_s, fold, is_past, stem, words

CAPITALISED = re.compile(
    r"(?<![\w'’])[^\W\d_a-z][\w.&'’+-]*(?: (?:(?:of the|of|de|da|du|del|di|van|von|the|for) )?[^\W\d_a-z][\w.&'’+-]*)*"
)
_NAME_BEFORE = re.compile(rf"(?:\b[A-Z][\w'’]*[ -]|\b[A-Z]\. ?|\b(?i:{any_of('names.institutions')}) of (?:the )?)+$")
_NAME_AFTER = re.compile(r"(?:[ -](?!I\b)[A-Z]\w*\+?)*(?:-\d+| \d{1,3}(?![\d%]|[.,]\d| [a-z]))?")
_WORD_BEFORE = re.compile(r"\b([^\W\d]+)[ -]$")
_BESIDE = re.compile(rf"(?i)\b{any_of('names.beside')} (?:the )?$")
_OF_ITS_KIN = re.compile(rf"['’]s {any_of('names.kin')}\b")
_BEFORE_A_BOUND = re.compile(rf"(?i)\b{any_of('values.beside')} $")
_COMPOUNDED = frozenset(map(stem, word_set("names.compounded")))
_ITS_REGION = re.compile(r", [A-Z]")
_MOST_WORDS_OF_A_PHRASE = 4


def gives(text: str, wanted: str, question: str = "") -> bool:
    """Return whether an answer gives a name or a value: it is that, or it mentions it with no denial or hedge.

    A bare phrase is compared whole, as a claim's object is.
    """
    if is_same(text, wanted):
        return not _only_repeats(text, wanted, question)
    if _is_a_phrase(text) and len(words(wanted)) < len(words(text)) and not _is_sentence_case(text):
        return False
    # "Who did not come?" is answered by a denial.
    expects_denial = bool(denial_in(question))
    for start, end in mentions_of(wanted, text, question):
        stance = stance_at(text, start, end)
        if (expects_denial or not stance.denial) and not stance.hedge and not is_beside(text, start, end):
            return True
    return False


def asserts(text: str, wanted: str) -> bool:
    """Return whether a text puts something forward, and does not bring it up only to deny it or set it aside."""
    stances = (stance_at(text, start, end) for start, end in mentions_of(wanted, text))
    return any(not stance.denial and not stance.is_set_aside for stance in stances)


def mentions_of(wanted: str, text: str, question: str = "") -> Iterator[tuple[int, int]]:
    """Yield each place at which the text names the wanted thing, by any name for it. "South Sudan" is not Sudan."""
    is_value = parse_value(wanted) is not None
    for start, end in places_of(wanted, text):
        if is_value or is_same(_whole_name(text, start, end, wanted), wanted):
            yield start, end
    if is_value:
        return
    for run in CAPITALISED.finditer(text):
        other = re.sub(r"['’]s$|(?<!\.[A-Z])\.$", "", run[0])
        # "Paris" is short for "Paris, France", but not where it goes on to another region.
        if name_of(wanted).parts[1] and _ITS_REGION.match(text, run.end()):
            continue
        if _is_another_name(other, wanted) and not _only_repeats(other, wanted, question):
            yield run.start(), run.start() + len(other)


def places_of(wanted: str, text: str) -> list[tuple[int, int]]:
    """Return where the text has these whole words, or this date or amount in any spelling."""
    if gold := parse_value(wanted):
        places = [(each.start, each.end) for each in figures_in(text, gold.is_range) if each.value.states(gold)]
        if places or not (gold.quantity and gold.quantity.counted):
            return places
    parts = list(name_of(wanted).words)
    if not parts or (not wanted.isascii() and re.search("[\u3040-\u9fff]", wanted)):
        return [found.span() for found in re.finditer(re.escape(wanted), text)]
    said, spans = _words_with_places(text)
    starts = (at for at, word in enumerate(said) if word == parts[0] and said[at : at + len(parts)] == parts)
    return [(spans[at][0], spans[at + len(parts) - 1][1]) for at in starts]


@lru_cache(maxsize=16)
def _words_with_places(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """Return a text's words, and the place of each. One text is searched for many names in turn."""
    found = [
        (word, token.span())
        for token in re.finditer(r"\w(?:[\w.'’&+#-]*[\w+#])?(?<!['’]s)|&", text)
        for word in words(token[0].replace("&", " and ").replace("+", " plus" if "++" not in token[0] else "+"))
    ]
    return [word for word, _ in found], [span for _, span in found]


def cites(text: str, token: str) -> bool:
    """Whether the text has the source's id, whole: DOC-1 is in "[doc_01, p. 2]" and not in "DOC-10"."""
    parts = re.findall(r"\d+|[^\W\d_]+", fold(re.sub(r"(?i)\.(?:md|txt|pdf)$", "", token.strip("[] "))))
    pattern = r"[\W_]{0,2}".join(
        f"0*{part.lstrip('0') or 0}" if part.isdecimal() else re.escape(part) for part in parts
    )
    return bool(parts) and bool(re.search(rf"(?<![^\W_]){pattern}(?![^\W_])", fold(text)))


def _is_a_phrase(text: str) -> bool:
    said = words(text)
    has_verb = any(word in AUXILIARIES or word in PRONOUNS or is_past(word) or ends_in_s(word) for word in said[1:-1])
    return len(said) <= _MOST_WORDS_OF_A_PHRASE and not has_verb and not re.search(r"[:!\[*]|^(?i:yes|no),", text)


def _is_sentence_case(text: str) -> bool:
    return text.endswith(".") and len(text.split()) > 2


def _whole_name(text: str, start: int, end: int, wanted: str) -> str:
    """Return the mention with the words around it that belong to the same name."""
    lead = text[max(0, start - 80) : start]
    if stem(name_of(wanted).content[-1]) in _COMPOUNDED and (found := _WORD_BEFORE.search(lead)):
        word = found[1].lower()
        is_modifier = not (word in FUNCTION_WORDS or ends_in_s(word) or is_past(word) or word == "play")
        return found[0] + text[start:end] if is_modifier else text[start:end]
    if not text[start].isupper():
        return text[start:end]
    before, after = _NAME_BEFORE.search(lead), _NAME_AFTER.match(text, end)
    whole = text[start - len(before[0]) if before else start : after.end() if after else end]
    first, _, rest = whole.partition(" ")
    # A sentence's first word has a capital whatever it is.
    return rest if before and rest and (first.lower() in FUNCTION_WORDS or first.endswith("ly")) else whole


def _is_another_name(name: str, wanted: str) -> bool:
    """Return whether a run of capitalised words is an initialism, another name or a surname for the wanted thing."""
    given, gold = name_of(name), name_of(wanted)
    match = None if name.lower() in FUNCTION_WORDS and not name.isupper() else compare_names(given, gold)
    if match is None or given.is_demonym != gold.is_demonym or any(match.added):
        return False
    dropped = set(gold.content) - set(given.content)
    is_surname = given.content[-1:] == name_of(gold.parts[0]).content[-1:] and not wanted.islower()
    return match.closeness != Closeness.QUALIFIER or is_surname or dropped <= word_set("names.legal_forms")


def _only_repeats(short: str, wanted: str, question: str) -> bool:
    """Return whether a shortened name keeps only words of the question, or words that many names have."""
    given, gold = name_of(short), name_of(wanted)
    if not set(given.content) < set(gold.content) or parse_value(short):
        return False
    return set(map(stem, given.content)) <= {*map(stem, words(question)), *map(stem, word_set("names.too_general"))}


def is_beside(text: str, start: int, end: int) -> bool:
    """Return whether the text speaks of something that only stands in a relation to the mention."""
    lead = text[max(0, start - 40) : start]
    is_bound = (
        _BEFORE_A_BOUND.search(lead)
        and parse_value(text[start:end])
        and not re.search(r"(?i)(?:not|n['’]t) until $", lead)
    )
    return bool(is_bound or _BESIDE.search(lead) or _OF_ITS_KIN.match(text, end))


def find_quote(quote: str, text: str) -> tuple[int, int] | None:
    """Return where a text has a quote, whatever its line breaks, quote marks and emphasis."""
    pieces = (re.escape(piece) for piece in re.split(r"[\s*`'\"‘’“”]+", quote) if piece)
    found = re.search(r"[\s*`'\"‘’“”]*".join(pieces), text)
    return found.span() if found and found[0] else None
