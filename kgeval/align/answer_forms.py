"""Whether an answer in free text gives a gold answer."""

import re
from collections.abc import Sequence

from kgeval.language.mentions import is_denied, places_of, whole_mentions
from kgeval.language.names import Name, name_of
from kgeval.language.values.value import parse_value
from kgeval.language.words import FUNCTION_WORDS, stem, word_set, words

# The answer is then something that only stands in some relation to the name.
_BESIDE = re.compile(
    r"(?i)\b(?:near|outside|used to be|(?:son|daughter|father|mother|brother|sister|wife|husband|north|south|east|west)"
    r" of) $"
)
_OF_ITS_KIN = re.compile(r"['’]s (?:son|daughter|father|mother|brother|sister|wife|husband)\b")
_ABSTAINS = re.compile(
    r"(?i)\W*(?:unknown|n/?a|none|no answer|no idea|not sure|unsure|not known|idk)\W*$|"
    r"\W*(?:(?:i['’]m )?sorry,? (?:but )?)?i(?: do not| don['’]t| cannot| can['’]t|(?: a|['’])m (?:not|unable)) "
)
_NAME_BEFORE = re.compile(r"(?:\b[A-Z][\w.'’]*[ -])+$")
_NAME_AFTER = re.compile(r"^(?:[ -][A-Z]\w*)+")
_TOO_GENERAL = word_set("university college school party city river church company language music film award prize")


def abstains(line: str) -> bool:
    return bool(_ABSTAINS.match(line))


def says_none(line: str) -> bool:
    return words(line) in ([], ["none"], ["no", "answer"])


def is_form_of(answer: str, gold: str) -> bool:
    """The answer as a whole is the gold: the same name, or the same date or amount."""
    given, wanted = parse_value(answer.strip(" .")), parse_value(gold)
    if given and wanted:
        return given.states(wanted) is not None
    one, other = name_of(answer), name_of(gold)
    same_country = one.country is not None and one.country == other.country and len(gold) > 3
    return bool(one.spellings & other.spellings) or (len(gold) > 3 and one.bag == other.bag) or same_country


def gives(answer: str, gold: str, question: str) -> bool:
    """The answer is the gold with more words around it, or without a qualifier."""
    # An alias such as "in" or "GA" is a word of many a wrong answer.
    if (len(gold) < 4 and not gold.isdigit() and not (gold.isupper() and gold in answer.split())) or not _content(gold):
        return False
    return _contains(answer, gold) or _is_short_for(answer, gold, question)


def is_another_kind(answer: str, aliases: Sequence[str]) -> bool:
    """Ice hockey is not the `hockey` whose other name is `field hockey`."""
    said = words(answer)
    known = [words(alias) for alias in aliases if alias.islower()]
    is_new = len(said) == 2 and said[0] not in FUNCTION_WORDS and not any(said[0] in alias for alias in known)
    return is_new and any(len(alias) == 2 and alias[1] == said[1] for alias in known)


def listed_answers(line: str, golds: Sequence[str]) -> list[str]:
    """The parts of a line that is a list of names. "Paris, France" is one answer, and so is a sentence."""
    if any(is_form_of(line, gold) for gold in golds) or parse_value(line.strip(" .")):
        return [line]
    by_comma = [part.strip(" .") for part in re.split(r"[,;] (?:and )?", line)]
    if any(" and " in part and is_form_of(part, gold) for part in by_comma for gold in golds):
        return by_comma
    parts = [
        part.strip(" .") for part in re.split(r"(?<!\d),|,(?! ?\d)|;| / | \| |\b(?:and|or)\b", line) if part.strip(" .")
    ]
    inside_a_name = any(re.search(r",| and ", gold) and places_of(gold, line) for gold in golds)
    is_list = (
        len(parts) > 2 or " or " in line or sum(any(is_form_of(part, gold) for gold in golds) for part in parts) > 1
    )
    return parts if is_list and not inside_a_name and all(len(part.split()) < 5 for part in parts[1:]) else [line]


def _contains(answer: str, gold: str) -> bool:
    said = words(answer)
    # A long run of bare names is a list of guesses, not a sentence.
    is_prose = not FUNCTION_WORDS.isdisjoint(said) or re.search(r"[,(]|[A-Z]\w* [a-z]+ .*\.$", answer)
    if len(said) > 80 or (len(said) > len(words(gold)) + 3 and not is_prose):
        return False
    places = places_of(gold, answer)
    for start, end in places:
        before, after = _NAME_BEFORE.search(answer[:start]), _NAME_AFTER.match(answer[end:])
        whole = answer[before.start() if before else start : end + (after.end() if after else 0)]
        # "South Sudan" does not give Sudan.
        is_itself = parse_value(gold) or _is_qualified(name_of(gold), name_of(whole))
        is_beside = _BESIDE.search(answer[:start]) or _OF_ITS_KIN.match(answer, end - 2)
        if is_itself and not is_beside and not is_denied(answer[:start]):
            return True
    wanted = _content(gold)
    return (
        not places
        and len(wanted) > 1
        and not parse_value(gold)
        and not name_of(gold).country
        and wanted <= _content(answer)
    )


def _is_qualified(name: Name, longer: Name) -> bool:
    return name.numbers == longer.numbers and name.qualifiers_in(longer) is not None


def _is_short_for(answer: str, gold: str, question: str) -> bool:
    given = parse_value(answer.strip(" ."))
    if given:
        wanted = [each.value for each in whole_mentions(gold)]
        return len(wanted) == 1 and not parse_value(gold) and given.states(wanted[0]) is not None
    short, long = name_of(answer), name_of(gold)
    if long.country or not _content(answer) - _content(question) - set(map(stem, _TOO_GENERAL)):
        return False
    is_distinctive = len(short.content) > 1 or short.content[-1:] == long.content[-1:] or "," in gold
    return is_distinctive and _is_qualified(short, long)


def _content(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in FUNCTION_WORDS}
