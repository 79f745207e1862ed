"""What a wiki's fact gives as its value, among the remarks around it."""

import re
from collections.abc import Iterator

from kgeval.language.names import name_of
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.values.value import parse_value
from kgeval.language.words import word_set, words
from kgeval.model.wiki import Fact, Link
from kgeval.read.wiki.front_matter import WIKI_LINK

MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
PLURAL_THINGS = word_set(
    "member participant attendee child author contributor stakeholder tag topic related link note example risk action"
)

_ANY_LINK = re.compile(f"{MARKDOWN_LINK.pattern}|{WIKI_LINK.pattern}")
_JOINING = word_set("and or with the a an also plus dr prof")
_DOUBTING = word_set("not no never none nobody unknown possibly maybe perhaps formerly previously was except")
_REMARK = re.compile(r" [-–—] (?=[^\W\d])|; | #(?=[^\W\d])")
_AFTER_A_COMMA = re.compile(r", (?!or\b|but\b|and\b|\W?\d)")
_TITLE = re.compile(r"^(?:Dr|Prof|Mr|Mrs|Ms)\.? ")
_TRUTH = {"true": "yes", "false": "no"}
_ROLE = re.compile(r"\w{2,}(?:er|or|ee|ant|ent|ist|ian)s")
_VERBS_LIKE_ROLES = word_set(
    "covers delivers offers powers triggers administers monitors mirrors oversees represents implements prevents "
    "complements supplements documents presents assists grants"
)


def value_links(fact: Fact) -> list[Link]:
    """Not those that it only mentions: `[[Zeta]] (formerly [[Acme]])`, `not [[Acme]]`, `[[Acme]]'s rival`."""
    given: list[str] = []
    position = 0
    for found in _ANY_LINK.finditer(fact.value):
        before, is_first = fact.value[position : found.start()], position == 0
        lead = set(words(re.split(r"[,;()]", before)[-1]))
        opens_an_item = _DOUBTING.isdisjoint(words(before)) if is_first else lead <= _JOINING
        if opens_an_item and not re.match(r"['’]s\b", fact.value[found.end() :]):
            given.append(found[0])
        position = found.end()
    return [link for link in fact.links if any(link.written in each for each in given)]


def same_value(given: str, wanted: str) -> bool:
    """As a whole, or but for a remark: "12,000 (approved)", "12,000 — see the minutes"."""
    gold = parse_value(wanted)
    for text in _readings(given):
        value = parse_value(text)
        if value.states(gold) if value and gold else _spellings(text) & _spellings(wanted):
            return True
    return False


def as_relation(key: str, predicate: str) -> str:
    """`Sponsors:` lists those who sponsor the page's subject, where `sponsors::` is a verb."""
    last = wording_of(predicate).words[-1]
    is_label = key.rpartition(".")[2][:1].isupper() or last.removesuffix("s") in PLURAL_THINGS
    if is_label and _ROLE.fullmatch(last) and last not in _VERBS_LIKE_ROLES:
        return f"has{predicate[0].upper()}{predicate[1:-1]}"
    return predicate


def _readings(given: str) -> Iterator[str]:
    yield given.rstrip(".")
    main = re.sub(r"\s*\([^()]*\)\.?$", "", _REMARK.split(given)[0])
    yield main
    first, *rest = _AFTER_A_COMMA.split(main, maxsplit=1)
    if rest and (parse_value(first) or name_of(rest[0]).country):
        yield first


def _spellings(text: str) -> frozenset[str]:
    return name_of(_TRUTH.get(text.lower()) or _TITLE.sub("", text)).spellings
