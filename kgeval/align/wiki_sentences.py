"""Find the statement of a wiki that says what a sentence of the gold says. The wiki is the source here."""

from bisect import bisect_right
from collections.abc import Sequence

from kgeval.evidence.support.rules import SupportRules
from kgeval.evidence.support.source import Source
from kgeval.evidence.support.verify import Verifier
from kgeval.evidence.wiki.support import in_context
from kgeval.language.facts.comparison import compare_facts
from kgeval.language.facts.fact import Fact
from kgeval.language.predicates.matcher import PredicateMatcher
from kgeval.model.claims import Anchor, AssessedClaim, Claim, Document
from kgeval.model.support import Evidence
from kgeval.model.tasks import Rules
from kgeval.model.wiki import AssessedPage, PlacedStatement, WikiAlignment


class SentenceAligner:
    def __init__(self, pages: Sequence[AssessedPage], predicates: PredicateMatcher, rules: Rules) -> None:
        # For each page, where each of its statements starts in its document.
        self._places: dict[str, list[tuple[int, PlacedStatement]]] = {}
        source = Source([self._document(page) for page in sorted(pages, key=lambda each: each.page.path)])
        self._verifier = Verifier(source, SupportRules(source, "", (), predicates), rules)

    def align(self, sentence: str) -> WikiAlignment:
        claim = AssessedClaim(Claim.of_text(sentence), Anchor("none"))
        for each in self._verifier.rules.focus(claim).retrieved:
            found = self._at(Evidence(each.document.slug, each.start, each.end, ""))
            if found and compare_facts(Fact("", "", each.text), Fact("", "", sentence)).outcome == "same":
                return WikiAlignment(statement=found, is_stated=True)
        verified = self._verifier.verified(claim)
        support, pending = verified.support, verified.pending
        assert support
        found = self._at(pending.places[0] if pending else support.evidence)
        return WikiAlignment(
            statement=found,
            is_stated=support.verdict == "supported",
            reason=support.reason.replace("the source", "the wiki") if support.is_flagged else "",
            requests=((None, pending.request),) if pending and found else (),
        )

    def _document(self, page: AssessedPage) -> Document:
        """Return the page's current statements as plain text, under their headings."""
        parts, places = [f"# {page.page.title}\n\n"], self._places.setdefault(page.page.path, [])
        headings: tuple[str, ...] = (page.page.title,)
        length = len(parts[0])
        for each in (each for each in page.statements if not each.statement.ended):
            statement = each.statement
            heading = f"## {statement.headings[-1]}\n\n" if statement.headings[-1:] not in (headings, ()) else ""
            headings = statement.headings[-1:]
            places.append((length, PlacedStatement(page.page, each)))
            text = in_context(statement, page)
            text = text if text.endswith(":") else f"{text.rstrip('.')}."
            parts.append(f"{heading}- {text}\n\n" if statement.lead_in else f"{heading}{text}\n\n")
            length += len(parts[-1])
        return Document(page.page.path, "".join(parts))

    def _at(self, evidence: Evidence | None) -> PlacedStatement | None:
        places = self._places[evidence.document] if evidence else []
        if not evidence or not places:
            return None
        return places[max(0, bisect_right(places, evidence.start, key=lambda each: each[0]) - 1)][1]
