"""List the claims of an assessed input."""

from collections.abc import Iterator

from msgspec.structs import replace

from kgeval.evidence.support.verify import is_verifiable
from kgeval.evidence.wiki.support import in_context
from kgeval.model.claims import Claim
from kgeval.model.evaluation import AssessedInput
from kgeval.model.listed_claims import ListedClaim
from kgeval.model.wiki import AssessedPage, AssessedStatement

# A line of fewer words, such as "Default: 5", says nothing without its heading.
_STANDS_ALONE = 6


def listed_claims(input: AssessedInput) -> list[ListedClaim]:
    """Return every claim, by document and then in the order in which it was written."""
    return [*_of_documents(input), *(each for page in input.pages for each in _of_page(page))]


def claims_to_label(input: AssessedInput) -> dict[str, ListedClaim]:
    """Return, by id, each distinct claim that is asserted. Accuracy is a share of these."""
    distinct: dict[str, ListedClaim] = {}
    for each in listed_claims(input):
        if is_verifiable(each.claim):
            distinct.setdefault(each.id, each)
    return distinct


def listed_statement(statement: AssessedStatement, page: AssessedPage) -> ListedClaim:
    text = in_context(statement.statement, page)
    if len(text.split()) < _STANDS_ALONE:
        above = (page.page.title, *statement.statement.headings[-1:], statement.statement.lead_in)
        text = " > ".join(dict.fromkeys(filter(None, (*above, text))))
    claim = replace(statement.assessed.claim, text=text)
    return ListedClaim(page.page.slug, replace(statement.assessed, claim=claim))


def _of_documents(input: AssessedInput) -> Iterator[ListedClaim]:
    shared: set[Claim] = set()
    for slug in sorted(input.claims):
        # A graph with no documents of its own has its claims under several, and they are verified under the first.
        spans_corpus = slug in input.submissions and input.submissions[slug].spans_corpus
        for each in input.claims[slug]:
            if each.claim not in shared:
                yield ListedClaim(slug, each)
        if spans_corpus:
            shared.update(each.claim for each in input.claims[slug])


def _of_page(page: AssessedPage) -> Iterator[ListedClaim]:
    lines = {each.statement.line for each in page.statements}
    for fact in page.claims:
        if fact.fact.line not in lines:
            yield ListedClaim(page.page.slug, fact.assessed)
    for statement in page.statements:
        yield listed_statement(statement, page)
