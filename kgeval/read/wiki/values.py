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


def without_emphasis(text: str) -> str:
    return re.sub(r"\*\*|==|`|(?<!\w)[*_](?=\S)|(?<=\S)[*_](?!\w)", "", text).strip()


def plain_text(markdown: str) -> str:
    """Return the text as a reader sees it, on one line."""
    # A link that opens a bracket is a reference, and no word of the sentence.
    text = re.sub(rf"(?<=\(){WIKI_LINK.pattern} [-–—] ", "", markdown)
    text = WIKI_LINK.sub(lambda link: _shown(link[1]), MARKDOWN_LINK.sub(r"\1", text))
    text = " ".join(without_emphasis(re.sub(r"\\(?=[_*|\[\]])|<br ?/?>", "", text)).split())
    return re.sub(r" (?=[.,;:](?: |$))", "", text)


def _shown(link: str) -> str:
    """Of a link's two sides, the label is the one that is less like a path."""
    sides = [side.strip() for side in re.split(r"\\?\|", link)]
    shown = max(reversed(sides), key=lambda side: " " in side or not re.search("[./]", side))
    return shown if len(sides) > 1 or " " in shown else re.sub("[-_]", " ", shown.rpartition("/")[2].partition("#")[0])
