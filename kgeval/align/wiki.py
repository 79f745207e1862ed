"""The align stage for wikis: the pages, facts and answers that bear on each check of the gold."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

from propcache import cached_property

from kgeval.align.claims.aligner import lexicon_line
from kgeval.align.claims.earlier_requests import predicate_request
from kgeval.align.claims.facts import FactPair
from kgeval.align.claims.requests import match_request
from kgeval.align.wiki_sentences import SentenceAligner
from kgeval.io.syntax.replies import answer_in
from kgeval.language.compare import is_same
from kgeval.language.facts.fact import Fact
from kgeval.language.keys import attribute_key
from kgeval.language.mentions import asserts, places_of
from kgeval.language.name_index import NameIndex
from kgeval.language.names import name_of
from kgeval.language.predicates.matcher import ACCEPTED_MATCHES, PredicateMatcher
from kgeval.language.replies.question import Question
from kgeval.language.replies.reply import missing_from
from kgeval.language.values.measures import unit_mismatch_reason
from kgeval.model.gold import wiki as gold
from kgeval.model.gold.wiki import WikiItem, listed
from kgeval.model.judging import JudgeRequest, MatchRequest
from kgeval.model.tasks import Rules
from kgeval.model.wiki import AssessedPage, Page, PlacedFact, WikiAlignment, WikiAnswer
from kgeval.read.wiki.index import WikiIndex
from kgeval.read.wiki.values import as_relation

# An expected answer of more words than this is prose, which a right answer need not repeat.
_SHORT_ANSWER = 5


class WikiAligner:
    def __init__(
        self,
        pages: Sequence[AssessedPage],
        index: WikiIndex,
        items: Sequence[WikiItem],
        predicates: PredicateMatcher,
        rules: Rules,
    ) -> None:
        self._index = index
        self._predicates = predicates
        self._rules = rules
        self._judge_kinds = rules.judge_kinds
        self._by_attribute: dict[tuple[str, str], list[PlacedFact]] = defaultdict(list)
        self._touching: dict[str, list[PlacedFact]] = defaultdict(list)
        for page in pages:
            for number, claim in enumerate(page.claims):
                fact = PlacedFact(page.page.path, number, claim)
                subject, value = _end_keys(fact)
                self._by_attribute[subject, claim.attribute].append(fact)
                self._by_attribute["", claim.attribute].append(fact)
                for end in {subject, value}:
                    self._touching[end].append(fact)
        self._assessed = pages
        self._aliases: dict[str, tuple[str, ...]] = {}
        for item in reversed(items):
            if item.fields.name:
                names = (item.fields.name, *listed(item.fields.aliases))
                self._aliases |= {name_of(name).key: names for name in (*names, item.fields.id)}

    def align(self, item: WikiItem, check: gold.Check, answer: WikiAnswer | None) -> WikiAlignment:
        """Return what bears on one check. `answer` is the answer to the item's question, if a usable one came."""
        match check:
            case gold.PageType() | gold.AliasesPreserved() | gold.EventDate():
                return WikiAlignment(pages=self._pages(check.entity_name))
            case gold.FactInWiki():
                return self._fact(check)
            case gold.FactNotAsserted():
                return self._forbidden_fact(check)
            case gold.Sentence():
                return self._sentences.align(check.claim)
            case gold.Relationship():
                return self._relationship(check)
            case gold.CorrectAnswer() if answer:
                return self._answer(item, check, answer.answer)
            case gold.Rubric() if answer and "rubric" in self._judge_kinds:
                return WikiAlignment(requests=((None, _rubric_request(item, check, answer)),))
        return WikiAlignment()

    def _fact(self, check: gold.FactInWiki) -> WikiAlignment:
        about = self._with_key(check.claim_key)
        return WikiAlignment(
            pages=self._pages(check.expected_page) if check.expected_page else (),
            about=about,
            matches=tuple(fact for fact in about if self._has_value(fact, check.expected_value)),
        )

    def _forbidden_fact(self, check: gold.FactNotAsserted) -> WikiAlignment:
        def is_forbidden(fact: PlacedFact) -> bool:
            return any(self._has_value(fact, value) for value in listed(check.must_not_equal)) or any(
                places_of(text, name) for text in listed(check.must_not_contain) for name in fact.claim.names
            )

        about = self._with_key(check.claim_key)
        return WikiAlignment(about=about, matches=tuple(filter(is_forbidden, about)))

    def _relationship(self, check: gold.Relationship) -> WikiAlignment:
        about, matches, requests, misses = [], [], [], []
        for fact, backwards in self._joining(check):
            relation = as_relation(fact.claim.fact.key, fact.claim.assessed.claim.predicate)
            comparison = self._predicates.compare(relation, check.predicate, backwards=backwards)
            about.append(fact)
            line = None
            if comparison.match in ACCEPTED_MATCHES:
                matches.append(fact)
            elif comparison.match == "unrelated":
                line = lexicon_line(relation, check.predicate, backwards)
                requests.append((fact, _relationship_request(check, relation, backwards)))
            misses.append((comparison.reason, line))
        reason, line = misses[0] if misses else ("", None)
        asks_judge = not matches and "states" in self._judge_kinds
        return WikiAlignment(
            about=tuple(about),
            matches=tuple(matches),
            reason=reason,
            lexicon_line=line,
            requests=tuple(requests) if asks_judge else (),
        )

    def _answer(self, item: WikiItem, check: gold.CorrectAnswer, answer: str) -> WikiAlignment:
        short = [each for each in listed(item.fields.expected_answer) if len(each.split()) <= _SHORT_ANSWER]
        wanted = listed(check.must_contain) or short
        things = [self._names(text)[::-1] for text in wanted]
        missing = missing_from(answer, things, Question(item.fields.question or ""))
        return WikiAlignment(
            missing=tuple(wanted[at] for at in missing),
            reason="; ".join(filter(None, missing.values())),
            forbidden=tuple(text for text in listed(check.must_not_assert) if asserts(answer_in(answer), text)),
        )

    def _joining(self, check: gold.Relationship) -> Iterator[tuple[PlacedFact, bool]]:
        """Yield each fact between the two ends, and whether it runs backwards."""
        subjects, objects = self._node_keys(check.subject), self._node_keys(check.object)
        sides = ([each for key in sorted(keys) for each in self._touching.get(key, ())] for keys in (subjects, objects))
        for fact in min(sides, key=len):
            first, second = _end_keys(fact)
            if first in subjects and second in objects:
                yield fact, False
            elif first in objects and second in subjects:
                yield fact, True

    def _with_key(self, key: str) -> tuple[PlacedFact, ...]:
        prefix, _, attribute = key.rpartition(".")
        subjects = sorted(self._node_keys(prefix)) if prefix else [""]
        return tuple(fact for each in subjects for fact in self._by_attribute.get((each, attribute_key(attribute)), ()))

    def _has_value(self, fact: PlacedFact, value: str) -> bool:
        wanted, key = self._names(value.strip("[]")), fact.claim.fact.key
        pairs = product((*fact.claim.names, fact.claim.fact.value), wanted)
        return any(is_same(given, name) and not unit_mismatch_reason(key, given, key, name) for given, name in pairs)

    def _names(self, written: str) -> tuple[str, ...]:
        """Return the name, and all others that the gold's entities give for the same thing."""
        return (written, *self._aliases.get(name_of(written).key, ()))

    def _pages(self, written: str) -> tuple[Page, ...]:
        return tuple(
            self._index.named([written])
            or self._index.named(self._names(written))
            or self._index.named(self._alike(written))
        )

    def _node_keys(self, written: str) -> set[str]:
        """Return the keys of the nodes that a name may stand for: its pages', and its own if it has no page."""
        nodes = (self._index.node(page).name for page in self._index.named(self._names(written)))
        keys = {name_of(name).key for name in (*nodes, *self._names(written))}
        if keys.isdisjoint(self._touching) and not self._index.named(self._names(written)):
            keys.update(name_of(name).key for name in self._alike(written))
        return keys

    def _alike(self, written: str) -> list[str]:
        """Return the name of the node that this is another form of, if there is just one."""
        nodes = {name_of(node).key: node for node, *_ in self._name_index.closest(name_of(written))}
        return list(nodes.values()) if len(nodes) == 1 else []

    @cached_property
    def _sentences(self) -> SentenceAligner:
        return SentenceAligner(self._assessed, self._predicates, self._rules)

    @cached_property
    def _name_index(self) -> NameIndex[str]:
        names = [(each.node.name, name) for each in self._assessed for name in (each.page.title, *each.page.aliases)]
        claims = (claim.assessed.claim for each in self._assessed for claim in each.claims)
        names += (
            (end.name, end.name) for claim in claims for end in (claim.subject, claim.object) if end.kind == "node"
        )
        return NameIndex([(node, name_of(name)) for node, name in dict.fromkeys(names)])


def _relationship_request(check: gold.Relationship, relation: str, backwards: bool) -> MatchRequest:
    given = Fact(check.object, relation, check.subject) if backwards else Fact(check.subject, relation, check.object)
    earlier = predicate_request("states", check.subject, relation, check.predicate, check.object, backwards)
    wanted = Fact(check.subject, check.predicate, check.object)
    return match_request("states", FactPair(given, wanted, given), earlier=(earlier,))


def _end_keys(fact: PlacedFact) -> tuple[str, str]:
    claim = fact.claim.assessed.claim
    return name_of(claim.subject.name).key, name_of(claim.object.name).key


def _rubric_request(item: WikiItem, check: gold.Rubric, given: WikiAnswer) -> JudgeRequest:
    text = given.answer + (f"\nCitations: {', '.join(given.citations)}" if given.citations else "")
    expected = "".join(f"\nA right answer: {each}" for each in listed(item.fields.expected_answer))
    return JudgeRequest("rubric", text, check.rubric + expected, item.fields.question or "")
