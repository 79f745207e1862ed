"""Turn a wiki's facts into claims."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from kgeval.evidence.corpus import Corpus
from kgeval.language.keys import attribute_key, one_reading, type_key, value_key
from kgeval.language.names import name_of
from kgeval.language.predicates.matcher import PredicateMatcher
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.values.value import THING
from kgeval.language.words import identifier_words
from kgeval.model.claims import Anchor, AssessedClaim, Claim, Document
from kgeval.model.terms import Term
from kgeval.model.wiki import AssessedPage, Fact, Page, Wiki, WikiClaim
from kgeval.progress import tracked
from kgeval.read.wiki.front_matter import WIKI_LINK
from kgeval.read.wiki.index import Target, WikiIndex
from kgeval.read.wiki.values import MARKDOWN_LINK, PLURAL_THINGS, value_links


class WikiAssessor:
    def __init__(self, wiki: Wiki, documents: Mapping[str, Document], predicates: PredicateMatcher) -> None:
        self.index = WikiIndex(wiki.pages)
        self.corpus = Corpus(documents)
        self._predicates = predicates
        self._seen: Counter[str] = Counter()
        self.pages = tuple(self._page(page) for page in tracked("Reading facts", wiki.pages))

    def subject_and_attribute(self, key: str) -> tuple[Term | None, str]:
        """`project_kiln.owner` is the owner of whatever page has that name. With no dot, the subject is left open."""
        prefix, _, attribute = key.rpartition(".")
        if not prefix:
            return None, attribute_key(key)
        pages = self.index.named([prefix])
        subject = (
            self.index.node(pages[0]) if pages else Term(f"ex:{'-'.join(name_of(prefix).words) or prefix}", "node")
        )
        return subject, attribute_key(attribute)

    def _page(self, page: Page) -> AssessedPage:
        links = [(link.line, *target) for link in page.links if (target := self.index.target(link, page))]
        lists: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
        for fact in (fact for fact in page.facts if not fact.ended):
            lists[fact.key, fact.citations].add(fact.value)
        claims = [
            claim for fact in page.facts for claim in self._claims(page, fact, len(lists[fact.key, fact.citations]) > 1)
        ]
        # In a dotted hierarchy a title names a page only among its siblings: many are called "Commands".
        parent = page.stem.rpartition(".")[0] if self.index.is_hierarchy else ""
        return AssessedPage(
            page=page,
            node=self.index.node(page),
            type=type_key(page.type) if page.type else None,
            name_keys=tuple(sorted({name_of(name).key for name in (f"{parent} {page.title}".strip(), *page.aliases)})),
            links=tuple((line, name, self.index.node(found) if found else None) for line, name, found in links),
            claims=tuple(claims),
        )

    def _claims(self, page: Page, fact: Fact, in_a_list: bool) -> Iterator[WikiClaim]:
        named, attribute = self.subject_and_attribute(fact.key)
        subject, citations = named or self.index.node(page), fact.citations or page.sources
        first, *rest = identifier_words(fact.key.rpartition(".")[2]) or ["value"]
        predicate = first + "".join(word.title() for word in rest)
        targets = [target for link in value_links(fact) if (target := self.index.target(link, page))]
        prose = _plain(MARKDOWN_LINK.sub("" if targets else r"\1", WIKI_LINK.sub("", fact.value)))
        values = [(self._node(target), _names(target)) for target in targets]
        if not targets or re.search(r"\w", re.sub(r"\band\b", "", prose)):
            shown = WIKI_LINK.sub(lambda link: link[1].rpartition("|")[2], MARKDOWN_LINK.sub(r"\1", fact.value))
            values.append((Term(_plain(shown), "text"), (_plain(shown),)))
        for term, names in values:
            claim = Claim(subject, predicate, term, superseded=fact.ended, file=page.path, line=fact.line)
            value = one_reading(claim, self._predicates)
            sort, key = value_key(self._as_page(term), value)
            full_key = f"{subject.text} | {attribute}"
            competes = len(values) == 1 and (value is not None or not (in_a_list or self._has_many(predicate)))
            slot = f"{full_key} | {sort if value else 'thing'}" if competes and not fact.is_property else None
            content = f"{full_key} | {key} | {fact.ended}"
            self._seen[content] += 1
            is_link = term.kind == "node"
            unsupported = self.corpus.unsupported(fact.key, "" if is_link else prose, [names] * is_link, citations)
            yield WikiClaim(
                assessed=AssessedClaim(claim, Anchor("none"), slot, key, value.period if value else None),
                fact=fact,
                attribute=attribute,
                names=names,
                citations=citations,
                unsupported=() if fact.is_property else tuple(unsupported),
                signature=f"{content} | {self._seen[content]}",
            )

    def _node(self, target: Target) -> Term:
        return self.index.node(target.page) if target.page else Term(f"ex:{target.name}", "node")

    def _as_page(self, term: Term) -> Term:
        """So that "Ana Ruiz" and [[ana]] do not disagree."""
        pages = self.index.named([term.text]) if term.kind == "text" else []
        return self.index.node(pages[0]) if pages else term

    def _has_many(self, predicate: str) -> bool:
        """A key is taken to have one value, unless it is a plural, a verb or a relation that is known to have many."""
        senses = [sense for reading in self._predicates.readings(predicate, THING) for sense in reading.senses]
        if any(map(self._predicates.lexicon.is_single, senses)):
            return False
        wording = wording_of(predicate)
        return wording.form in ("s", "past", "of", "preposition") or wording.words[-1] in PLURAL_THINGS


def _names(target: Target) -> tuple[str, ...]:
    page = target.page
    return (page.title, target.name, page.stem, *page.aliases) if page else (target.name,)


def _plain(text: str) -> str:
    return re.sub(r"\*\*|==|`|(?<!\w)[*_](?=\S)|(?<=\S)[*_](?!\w)", "", text).strip()
