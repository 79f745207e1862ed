"""The sentences of a source that one claim is held against."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from propcache import cached_property

from kgeval.evidence.support.layout import Sentence, tokens_of
from kgeval.evidence.support.source import Source, evidence_of
from kgeval.evidence.support.statement import Statement
from kgeval.model.support import Support

_RETRIEVED = 5
_PRONOUN = re.compile(r"(?i)\b(?:he|she|it|they|we|i|you|his|her|its|their|our|this|these)\b")


@dataclass
class Focus:
    statement: Statement
    source: Source
    # The sentences that its quote stands in, if it has a quote that is in the source.
    quoted: list[Sentence]
    # For a wiki's line: the title and heading that it stands under, and the pages that it links to.
    context: str = ""
    links: str = ""

    def is_the_wikis_own(self, name: str) -> bool:
        """A wiki names its pages itself, so its sources need not have those names."""
        return bool(self.context) and name.lower() in f"{self.context} {self.links}".lower()

    @cached_property
    def retrieved(self) -> list[Sentence]:
        """The sentences that have most of the claim's words, best first."""
        return self.source.ranked(self.statement.roots, _RETRIEVED)

    @cached_property
    def all(self) -> list[Sentence]:
        """Every sentence that might show the claim true."""
        main = self.main or self.retrieved[:1]
        near = [other for each in main for other in (*self.source.around(each), *each.context)]
        return list(dict.fromkeys([*self.quoted, *self.retrieved, *near]))

    @cached_property
    def main(self) -> list[Sentence]:
        """The sentences that the claim is surely about, so that what they say otherwise counts against it."""
        statement = self.statement
        if any(not each.roots.isdisjoint(statement.roots) for each in self.quoted) or (
            self.quoted and statement.whole_value and not self._matching
        ):
            return self.quoted
        return self._matching

    @cached_property
    def _matching(self) -> list[Sentence]:
        """With no quote to go by: the best sentence that is about the claim's subject and relation."""
        statement = self.statement
        if statement.is_sentence:
            wanted = {each for each in statement.value_roots if not each.isdigit()}
            found = [each for each in self.retrieved if share_in(wanted, each) >= 0.6 and len(wanted) > 1]
        else:
            wanted = set(statement.predicate_roots) or set(statement.value_roots)
            found = [
                each for each in self.retrieved if wanted and share_in(wanted, each) > 0.6 and self.has_subject(each)
            ]
        return found[:1]

    def has_subject(self, sentence: Sentence) -> bool:
        """Return whether a sentence names the claim's subject, stands under it, or may refer back to it."""
        subject = self.statement.subject_roots
        if share_in(subject, sentence) >= 0.5:
            return True
        refers_back = _PRONOUN.search(sentence.text) or sentence.text.startswith("The ")
        # A document's first sentence names what "the company" is from there on.
        earlier = [*self.source.around(sentence, before=2, after=0), self.source.title(sentence)]
        return bool(refers_back) and any(share_in(subject, each) >= 0.5 for each in earlier)


def share_in(roots: Collection[str], sentence: Sentence) -> float:
    """Return the share of these words that a sentence has, with what it stands under. Of none, it has all."""
    own, above = sentence.roots, sentence.roots_above
    return sum(each in own or each in above for each in roots) / len(roots) if roots else 1


def never_gives(what: str, focus: Focus) -> Support:
    nearest = focus.quoted or focus.retrieved or focus.source.sentences
    return Support("unsupported", f"the source never gives {what}", evidence_of(nearest[0]))


def cell_for(statement: Statement, sentences: Iterable[Sentence]) -> tuple[Sentence, str, str] | None:
    """Return the row, header and text of the one cell that a claim's subject and predicate point to."""
    named = {*statement.subject_roots, *statement.predicate_roots}
    found = []
    for row in dict.fromkeys(sentences):
        cells = [
            ({token.root for token in tokens_of(header)}, {token.root for token in tokens_of(text)})
            for header, text in row.cells
        ]
        labels = [label for _, label in cells[:2] if label and not all(map(str.isdigit, label))]
        label = max(labels, key=lambda each: len(each & named), default=set())
        if label and (label <= named or set(statement.subject_roots) <= label):
            for (header_roots, own), (header, text) in zip(cells, row.cells, strict=True):
                shared = header_roots & (named - label)
                if shared and own is not label:
                    found.append(((len(label & named) + len(shared), -len(header_roots - shared)), (row, header, text)))
    found.sort(key=lambda each: each[0], reverse=True)
    is_clear = len(found) == 1 or (len(found) > 1 and found[0][0] != found[1][0])
    return found[0][1] if is_clear else None


def quote_may_show_it(focus: Focus) -> bool:
    """Return whether the quote's sentences have the claim's object, and so may show it in other words."""
    return any(share_in(focus.statement.value_roots, sentence) >= 0.5 for sentence in focus.quoted)
