"""Whether an answer in free text gives a gold answer."""

import re

from kgeval.matching.mentions import places_of, whole_mentions
from kgeval.matching.names import name_of
from kgeval.matching.values import parse_value
from kgeval.matching.words import FUNCTION_WORDS, stem, words

_NEGATION = re.compile(
    r"(?i)\b(?:not|never|neither|nor|rather than|instead of)\b(?: \w+){0,2} ?$|n['’]t(?: \w+){0,2} ?$"
)


def is_form_of(answer: str, gold: str) -> bool:
    """The answer as a whole is the gold: the same name, or the same date or amount."""
    given, wanted = parse_value(answer.strip(" .")), parse_value(gold)
    if given and wanted:
        return given.states(wanted) is not None
    one, other = name_of(answer), name_of(gold)
    same_country = one.country is not None and one.country == other.country
    return bool(one.spellings & other.spellings) or (bool(one.words) and one.bag == other.bag) or same_country


def contains(answer: str, gold: str) -> bool:
    """The gold stands in a longer answer as whole words, and is not denied there."""
    if any(not _NEGATION.search(answer[:start]) for start, _ in places_of(gold, answer)):
        return True
    wanted = _content(gold)
    return len(wanted) > 1 and not places_of(gold, answer) and not parse_value(gold) and wanted <= _content(answer)


def is_short_for(answer: str, gold: str, question: str) -> bool:
    """The answer is the gold without a qualifier, and more than an echo of the question."""
    given, wanted = parse_value(answer.strip(" .")), [each.value for each in whole_mentions(gold)]
    if given:
        return len(wanted) == 1 and given.states(wanted[0]) is not None
    new = _content(answer) - _content(question)
    return bool(new) and name_of(answer).qualifiers_in(name_of(gold)) is not None


def _content(text: str) -> set[str]:
    return {stem(word) for word in words(text) if word not in FUNCTION_WORDS}
