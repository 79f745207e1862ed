"""Turn a wiki's facts and statements into claims."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from kgeval.evidence.corpus import Corpus
from kgeval.evidence.wiki.citations import CitationIndex
from kgeval.language.keys import attribute_key, one_reading, type_key, value_key
from kgeval.language.names import name_of
from kgeval.language.predicates.matcher import PredicateMatcher
from kgeval.language.predicates.wordings import wording_of
from kgeval.language.values.value import THING
from kgeval.language.words import identifier_words
from kgeval.model.claims import Anchor, AssessedClaim, Claim, Document
from kgeval.model.terms import Term
from kgeval.model.wiki import AssessedPage, AssessedStatement, Citation, Fact, Page, Wiki, WikiClaim, WikiStatement
from kgeval.progress import tracked
from kgeval.read.wiki.front_matter import WIKI_LINK
from kgeval.read.wiki.index import Target, WikiIndex
from kgeval.read.wiki.titles import is_a_usual_section
from kgeval.read.wiki.values import MARKDOWN_LINK, PLURAL_THINGS, value_links, without_emphasis

# In words. A longer value is a sentence.
_LONGEST_VALUE = 8
_TAG = re.compile(r"(?<!\S)#([\w-]+)")
# Pictures, embeds, code, or a list of other pages.
_MORE_THAN_PROSE = re.compile(r"!\[|\{\{|\n[-\s]*```\w|#\+BEGIN_|<iframe|<script|(?:\n[-*] \[\[[^\n]*\]\] *){2}")


class WikiAssessor:
    def __init__(self, wiki: Wiki, documents: Mapping[str, Document], predicates: PredicateMatcher) -> None:
        self.index = WikiIndex(wiki.pages)
        self.corpus = Corpus(documents)
        self.citations = CitationIndex(documents, self.index, self.corpus)
        self._predicates = predicates
        self._seen: Counter[str] = Counter()
        self._maybe_meant: set[str] = set()
        pages = [self._page(page) for page in tracked("Reading facts", wiki.pages)]
        self.pages = tuple(
            replace(each, is_reachable=True) if each.page.path in self._maybe_meant else each for each in pages
        )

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
        targets = [(link, target) for link in page.links if (target := self.index.target(link, page))]
        self._maybe_meant.update(rival.path for _, target in targets for rival in target.rivals)
        # In Logseq, #docs is a link to the page of that name.
        for tag in set(_TAG.findall(page.text)):
            self._maybe_meant.update(each.path for each in self.index.named([tag]) if each is not page)
        # A link to a source is a citation, and wants no page.
        links = [
            (link.line, target.name, target.page)
            for link, target in targets
            if target.page or not self.citations.cited(Citation(target.name, link.line, "link"), page).slugs
        ]
        fact_lines = {fact.line for fact in page.facts if not fact.is_property}
        statements = [self._statement(page, each, fact_lines) for each in page.statements]
        sources = {each.statement.line: self._sources_named(page, each.statement) for each in statements}
        of_the_page = self._sources_named(page, None)
        lists: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
        for fact in (fact for fact in page.facts if not fact.ended):
            lists[fact.key, fact.citations].add(fact.value)
        claims = [
            replace(claim, rests_on=sources.get(fact.line) or self._own_sources(page, fact) or of_the_page)
            for fact in page.facts
            for claim in self._claims(page, fact, len(lists[fact.key, fact.citations]) > 1)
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
            statements=tuple(statements),
            rests_on=self.citations.sources_of(page.citations, page),
            is_reachable=bool(parent) or "___" in page.stem or _links_to_its_type(page, links),
            needs_no_prose=page.is_a_list or self.index.has_children(page) or bool(_MORE_THAN_PROSE.search(page.text)),
        )

    def _statement(self, page: Page, statement: WikiStatement, fact_lines: set[int]) -> AssessedStatement:
        claim = replace(Claim.of_text(statement.text), superseded=statement.ended, file=page.path, line=statement.line)
        return AssessedStatement(
            statement=statement,
            assessed=AssessedClaim(claim, Anchor("none")),
            rests_on=self.citations.sources_of(self._citations_for(page, statement), page),
            is_fact=statement.line in fact_lines,
        )

    def _citations_for(self, page: Page, statement: WikiStatement | None) -> Sequence[Citation]:
        """Return a statement's own citations, or else its section's, or else its page's."""
        nearest_first = (statement.citations, statement.section_citations) if statement else ()
        for cited in nearest_first:
            if any(each.form != "link" or self.citations.counts(each, page) for each in cited):
                return cited
        return page.citations

    def _sources_named(self, page: Page, statement: WikiStatement | None) -> tuple[str, ...]:
        cited = (each for each in self._citations_for(page, statement) if self.citations.counts(each, page))
        return tuple(
            sorted({name for each in cited for name in self.citations.cited(each, page).slugs or [each.written]})
        )

    def _own_sources(self, page: Page, fact: Fact) -> tuple[str, ...]:
        """Return the sources of a fact's own citations, which may have a form that only a fact's can have."""
        cited = (Citation(each, fact.line) for each in fact.citations)
        return tuple(each.written for each in cited if self.citations.counts(each, page))

    def _subject(self, page: Page, fact: Fact) -> Term:
        """Return what a fact with no subject in its key is about: its page, or the page that its heading names."""
        others = [each for each in self.index.named([fact.under]) if each is not page] if fact.under else []
        is_named = len(others) == 1 and others[0].type and not is_a_usual_section(fact.under)
        return self.index.node(others[0] if is_named else page)

    def _claims(self, page: Page, fact: Fact, in_a_list: bool) -> Iterator[WikiClaim]:
        named, attribute = self.subject_and_attribute(fact.key)
        subject, citations = named or self._subject(page, fact), fact.citations or page.sources
        first, *rest = identifier_words(fact.key.rpartition(".")[2]) or ["value"]
        predicate = first + "".join(word.title() for word in rest)
        targets = [target for link in value_links(fact) if (target := self.index.target(link, page))]
        prose = without_emphasis(MARKDOWN_LINK.sub("" if targets else r"\1", WIKI_LINK.sub("", fact.value)))
        values = [(self._node(target), _names(target)) for target in targets]
        if not targets or re.search(r"\w", re.sub(r"\band\b", "", prose)):
            shown = WIKI_LINK.sub(lambda link: link[1].rpartition("|")[2], MARKDOWN_LINK.sub(r"\1", fact.value))
            values.append((Term(without_emphasis(shown), "text"), (without_emphasis(shown),)))
        for term, names in values:
            claim = Claim(subject, predicate, term, superseded=fact.ended, file=page.path, line=fact.line)
            value = one_reading(claim, self._predicates)
            sort, key = value_key(self._as_page(term), value)
            full_key = f"{subject.text} | {attribute}"
            competes = len(values) == 1 and (value is not None or not (in_a_list or self._has_many(predicate)))
            # Under a heading of its own, the same key may be another thing's.
            part = "" if named or subject != self.index.node(page) or is_a_usual_section(fact.under) else fact.under
            holder = f"{full_key} | {part}" if part and name_of(part).key != name_of(page.title).key else full_key
            is_prose = len(prose.split()) > _LONGEST_VALUE
            has_a_slot = competes and not (fact.is_property or is_prose)
            kind = sort if value else "thing"
            slot = f"{holder} | {kind}" if has_a_slot else None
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
                is_prose=is_prose,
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


def _links_to_its_type(page: Page, links: Sequence[tuple[int, str, Page | None]]) -> bool:
    """With `type:: [[Feature]]`, the page Feature lists this one among its references."""
    kind = name_of(page.type or "").key
    return bool(kind) and any(target and target is not page and name_of(name).key == kind for _, name, target in links)


def _names(target: Target) -> tuple[str, ...]:
    page = target.page
    return (page.title, target.name, page.stem, *page.aliases) if page else (target.name,)
