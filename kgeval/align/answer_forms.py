"""Take a model's reply apart into its answers."""

import re
from collections.abc import Sequence

from kgeval.language.compare import Closeness, is_same
from kgeval.language.mentions import places_of
from kgeval.language.names import name_of
from kgeval.language.qualifiers import is_placed
from kgeval.language.values.value import parse_value
from kgeval.language.word_lists import any_of
from kgeval.language.words import words

_ABSTAINS = re.compile(
    rf"(?i)\W*{any_of('answers.abstentions')}\W*$|\W*(?:(?:i['’]m )?sorry,? (?:but )?)?{any_of('answers.inabilities')} "
)


def abstains(line: str) -> bool:
    return bool(_ABSTAINS.match(line))


def says_none(line: str) -> bool:
    return words(line) in ([], ["none"], ["no", "answer"])


def is_form_of(answer: str, gold: str) -> bool:
    """Return whether the answer is the gold with no word added or dropped."""
    return is_same(answer.strip(), gold, Closeness.WORDS if len(gold) > 3 else Closeness.SPELLING)


def listed_answers(line: str, golds: Sequence[str]) -> list[str]:
    """The parts of a line that is a list of names. "Paris, France" is one answer, and so is a sentence."""
    if any(is_form_of(line, gold) or is_placed(name_of(line), name_of(gold)) for gold in golds) or parse_value(
        line.strip(" .")
    ):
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
