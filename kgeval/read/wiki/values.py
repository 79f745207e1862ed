"""What a wiki's fact gives as its value, among the remarks around it."""

import re

from kgeval.language.predicates.wordings import wording_of
from kgeval.language.word_lists import word_set
from kgeval.language.words import words
from kgeval.model.wiki import Fact, Link
from kgeval.read.wiki.front_matter import WIKI_LINK

MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
PLURAL_THINGS = word_set("wikis.plural_things")

_ANY_LINK = re.compile(f"{MARKDOWN_LINK.pattern}|{WIKI_LINK.pattern}")
_JOINING = word_set("wikis.joining")
_DOUBTING = word_set("wikis.doubting")
_ROLE = re.compile(r"\w{2,}(?:er|or|ee|ant|ent|ist|ian)s")
_VERBS_LIKE_ROLES = word_set("wikis.verbs_like_roles")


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


def as_relation(key: str, predicate: str) -> str:
    """`Sponsors:` lists those who sponsor the page's subject, where `sponsors::` is a verb."""
    last = wording_of(predicate).words[-1]
    is_label = key.rpartition(".")[2][:1].isupper() or last.removesuffix("s") in PLURAL_THINGS
    if is_label and _ROLE.fullmatch(last) and last not in _VERBS_LIKE_ROLES:
        return f"has{predicate[0].upper()}{predicate[1:-1]}"
    return predicate
