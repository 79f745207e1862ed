"""The support stage for a wiki: hold each statement of a page against the sources that it rests on."""

import heapq
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from msgspec.structs import replace
from propcache import cached_property

from kgeval.evidence.support.focus import Focus, share_in
from kgeval.evidence.support.layout import Sentence, tokens_of
from kgeval.evidence.support.rules import SupportRules
from kgeval.evidence.support.source import Source, source_of
from kgeval.evidence.support.verify import Verifier, is_verifiable
from kgeval.graph.records import identity
from kgeval.language.predicates.matcher import PredicateMatcher
from kgeval.model.claims import AssessedClaim, Claim, Document
from kgeval.model.grouping import grouped
from kgeval.model.tasks import Rules
from kgeval.model.wiki import AssessedPage, AssessedStatement, WikiStatement
from kgeval.read.wiki.titles import is_a_usual_section

_PRONOUN = re.compile(r"(?:It|They|He|She)\b(?! (?:is|was) \w+ (?:that|to)\b)")
# Where a page cites more sources than this, a line that cites its own is held against those alone.
_FEW_SOURCES = 5
# A source that a line does not cite is its real one if a sentence there has this share of its words, and this much
# more than any that it cites.
_MOST_WORDS, _MORE_WORDS = 0.7, 0.3


class PageVerifier:
    def __init__(self, documents: Mapping[str, Document], predicates: PredicateMatcher, rules: Rules) -> None:
        self._documents, self._predicates, self._rules = documents, predicates, rules
        self._everything = tuple(documents)
        self._of_some = lru_cache(maxsize=16)(self._new_verifier)

    def verified(self, page: AssessedPage, wanted: frozenset[Claim] | None = None) -> AssessedPage:
        """Return the page with a verdict, or a request for the judge, on each statement: all, or those `wanted`."""
        facts = grouped((each for each in page.claims if not each.fact.ended), lambda each: each.fact.line)
        statements = []
        for each in page.statements:
            claim, own = each.assessed.claim, facts[each.statement.line]
            if is_verifiable(claim) and (wanted is None or claim in wanted):
                is_a_triple = len(own) == 1 and not own[0].is_prose and not each.statement.after
                said = own[0].assessed.claim if is_a_triple else replace(claim, text=in_context(each.statement, page))
                each = self._verified(each, said, page)
            statements.append(each)
        return replace(page, statements=tuple(statements))

    def _verified(self, statement: AssessedStatement, said: Claim, page: AssessedPage) -> AssessedStatement:
        cited = statement.rests_on or page.rests_on
        wider = page.rests_on if len(page.rests_on) <= _FEW_SOURCES else ()
        scope = tuple(sorted({*cited, *wider})) or self._everything
        context = _context(statement.statement, page)
        claim, links = replace(statement.assessed, claim=said), "; ".join(statement.statement.links)
        assessed = self._verifier(scope).verified(claim, context, links)
        better = self._better_source(claim, assessed, cited) if cited and cited != self._everything else None
        if better and better not in scope:
            assessed = self._verifier(tuple(sorted({*scope, better}))).verified(claim, context, links)
        own = replace(assessed, claim=statement.assessed.claim)
        return replace(statement, assessed=own, better_source=better)

    def _better_source(self, claim: AssessedClaim, verdict: AssessedClaim, cited: tuple[str, ...]) -> str | None:
        support = verdict.support
        if support and support.verdict == "supported" and support.evidence and support.evidence.document in cited:
            return None
        own, everything = (self._verifier(each).rules for each in (cited, self._everything))
        best, share = _best_sentence(everything.focus(claim))
        if best is None or best.document.slug in cited or share < _MOST_WORDS:
            return None
        own_share = _best_sentence(own.focus(claim))[1]
        is_stated = share > own_share and everything.verdict(everything.focus(claim)).verdict == "supported"
        return best.document.slug if is_stated or share >= own_share + _MORE_WORDS else None

    def _verifier(self, slugs: tuple[str, ...]) -> Verifier:
        """That of all the sources is kept apart, since looking it up would hash every slug for each line."""
        return self._of_everything if len(slugs) == len(self._everything) else self._of_some(slugs)

    @cached_property
    def _of_everything(self) -> Verifier:
        return self._new_verifier(self._everything)

    def _new_verifier(self, slugs: tuple[str, ...]) -> Verifier:
        documents = tuple(self._documents[slug] for slug in slugs)
        # The index of all the sources outlasts this verifier, since every shard of a worker needs it.
        source = source_of(documents) if slugs == self._everything else Source(documents)
        return Verifier(source, SupportRules(source, "", (), self._predicates, names_are_made_up=True), self._rules)


def _best_sentence(focus: Focus) -> tuple[Sentence | None, float]:
    roots = focus.statement.roots
    best = max(focus.retrieved, key=lambda each: share_in(roots, each), default=None)
    return best, share_in(roots, best) if best and len(roots) > 2 else 0


def _context(statement: WikiStatement, page: AssessedPage) -> str:
    """Return what a statement stands under, and the sentence before it if it may refer back to that."""
    refers_back = re.match(r"(?:It|Its|They|Their|This|These|That|He|She|His|Her)\b", statement.text)
    above = (page.page.title, *statement.headings[-1:], statement.lead_in, statement.after if refers_back else "")
    return " > ".join(dict.fromkeys(filter(None, above)))


def in_context(statement: WikiStatement, page: AssessedPage) -> str:
    """Return the statement as it reads alone: "It defaults to 5" takes its subject from its heading or its page."""
    text = statement.text
    is_a_condition = re.search(r"\b(?:if|when|unless|because|by|to):$", statement.lead_in)
    if is_a_condition or (statement.lead_in.endswith(":") and text[:1].islower() and len(tokens_of(text)) < 6):
        return f"{statement.lead_in.rstrip(':') if text[:1].islower() else statement.lead_in} {text}"
    if (pronoun := _PRONOUN.match(text)) and not statement.after and not statement.lead_in:
        named = (each for each in reversed(statement.headings) if not is_a_usual_section(each))
        return next(named, page.page.title) + text[pronoun.end() :]
    return text


def statement_sample(pages: Sequence[AssessedPage], size: int) -> frozenset[Claim]:
    """Return `size` of the statements' claims. The choice depends on nothing but the claims."""
    claims: Iterable[Claim] = (each.assessed.claim for page in pages for each in page.statements)
    verifiable = filter(is_verifiable, claims)
    return frozenset(
        heapq.nsmallest(size, verifiable, key=lambda each: identity("sample", each.file, each.text, str(each.line)))
    )
