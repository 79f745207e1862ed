"""Forms of a name that a reader takes for it, though they are not its words."""

import re
from collections.abc import Sequence

from kgeval.language.compare import is_same
from kgeval.language.names import FORMS_OF_PLACE, name_of
from kgeval.language.replies.question import Question, is_small_talk
from kgeval.language.word_lists import word_set

# Shorter words differ by one letter and are other names: Iran and Iraq, Bern and Bonn.
_SHORTEST_ALONE, _SHORTEST_SURNAME = 9, 6
_NUMERAL = re.compile(r"(?<=[a-z] )[IVX]{1,5}\b(?!\. [A-Z]|['’-])")
_KINDS = frozenset(entry.partition(":")[0] for entry in word_set("answers.kinds"))


def is_variant(written: str, name: str) -> bool:
    """Return whether a name has a middle name added, its given name cut short, or one letter wrong.

    Those are "John Fitzgerald Kennedy", "Leo DiCaprio" and "Tchaikovski".
    """
    if written[:1] != name[:1] or not name[:1].isupper() or has_another_number(written, [name]):
        return False
    own, wanted = name_of(written), name_of(name)
    if not own.words or not wanted.words or own.numbers != wanted.numbers or own.country or own.region:
        return False
    (*given, last), (*wanted_given, wanted_last) = own.words, wanted.words
    if given == wanted_given:
        return len(wanted_last) >= (_SHORTEST_SURNAME if given else _SHORTEST_ALONE) and _is_a_slip(last, wanted_last)
    if last != wanted_last or not given or not wanted_given:
        return False
    if given[0] == wanted_given[0]:
        return is_same(written, name)
    first, wanted_first = given[0], wanted_given[0]
    short, long = sorted((first, wanted_first), key=len)
    is_cut_short = 2 < len(short) < len(long) - 2 and long.startswith(short)
    is_respelt = first[:3] == wanted_first[:3] and first[-2:].replace("y", "i") == wanted_first[-2:].replace("y", "i")
    return 1 in (len(given), len(wanted_given)) and (is_cut_short or is_respelt)


def is_a_namesake(written: str, names: Sequence[str], question: Question) -> bool:
    """Return whether a name that has a known one's words is that of another: "George H. W. Bush", "Apple Records"."""
    if question.asks_who and has_another_number(written, names):
        return True
    own, known = name_of(re.split(r"['’]s\b", written)[0]).words, [name_of(name).words for name in names]
    if own in known or not all(word[0].isupper() for word in written.split()) or re.search("[,(]", written):
        return False
    if question.asks_who:
        middles = [name[1] for name in known if len(name) > 2 and name[:1] + name[-1:] == own[:1] + own[-1:]]
        return len(own) > 2 and bool(middles) and all(middle[0] != own[1][0] for middle in middles)
    harmless = {word for name in known for word in name} | word_set("names.legal_forms") | FORMS_OF_PLACE | _KINDS
    additions = [set(own[len(name) :]) - harmless for name in known if own[: len(name)] == name]
    # With no alias to go by, a longer name may well be the thing's full one.
    return len(names) > 1 and bool(additions) and all(each and not question.has(*each) for each in additions)


def has_another_number(written: str, names: Sequence[str]) -> bool:
    """Return whether a name has a numeral that none of a thing's names has: "Henry Ford II", "Philip V"."""
    numerals = set(_NUMERAL.findall(written))
    return bool(numerals) and not any(numerals & set(_NUMERAL.findall(name)) for name in names)


def short_forms_of(name: str, question: Question) -> list[str]:
    """Return a name without the word for its kind, if the question has settled the kind."""
    for kind, _, asked in (entry.partition(":") for entry in sorted(word_set("answers.kinds"))):
        if kind in name.lower() and question.asks_with(asked):
            short = re.sub(rf"(?i)^{kind} (?:of )?(?:the )?| {kind}$", "", name)
            if short != name and not is_small_talk(short.lower()):
                return [short, f"{short}s"] if kind == "party" else [short, f"{short} {kind}"]
    return []


def practitioners_of(name: str) -> list[str]:
    """Return the words that may name someone who practises a thing: "Buddhist", "cellist", "footballer"."""
    endings = (entry.split(":") for entry in sorted(word_set("answers.practitioners")))
    is_a_field = " " not in name and len(name) > 4 and (name.islower() or name.endswith(("ism", "ity")))
    return [name.removesuffix(field) + own for own, field in endings if is_a_field and name.endswith(field)]


def _is_a_slip(word: str, wanted: str) -> bool:
    """Return whether two words differ by one letter inside them, or by two that have changed places."""
    word, wanted = word.replace("y", "i"), wanted.replace("y", "i")
    start = _shared_start(word, wanted)
    end = _shared_start(word[start:][::-1], wanted[start:][::-1])
    own, other = word[start : len(word) - end], wanted[start : len(wanted) - end]
    is_small = max(len(own), len(other)) < 2 or (len(own) == 2 and own == other[::-1])
    return word == wanted or (is_small and end > 0)


def _shared_start(word: str, other: str) -> int:
    """Return how many letters two words open with alike."""
    differing = (at for at, (one, two) in enumerate(zip(word, other, strict=False)) if one != two)
    return next(differing, min(len(word), len(other)))
