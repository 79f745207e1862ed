"""The rule for a claim that has the opposite of a word in its quote: "fell" for "rose"."""

from functools import cache

from kgeval.evidence.support.focus import Focus, share_in
from kgeval.evidence.support.source import evidence_of
from kgeval.language.facts.concepts import concept_of
from kgeval.language.negation import denial_in
from kgeval.language.word_lists import word_set
from kgeval.language.words import identifier_words, root, words
from kgeval.model.support import Support


def opposite_word(focus: Focus) -> Support | None:
    statement = focus.statement
    if not focus.main or statement.is_denial or any(denial_in(each.text) for each in focus.main):
        return None
    quote = statement.claim.quote if focus.main == focus.quoted else focus.main[0].text
    near = " ".join(other.text for each in focus.main for other in (each, *each.context))
    given, claimed = (
        _by_concept(words(near)),
        _by_concept([*words(statement.said), *identifier_words(statement.subject)]),
    )
    quoted = _by_concept(words(quote or ""))
    for concept, word in _by_concept(words(statement.said)).items():
        opposite = next(
            (each for each in _opposites().get(concept, ()) if each in quoted and each not in claimed), None
        )
        rest = statement.roots - {root(word)}
        if opposite and concept not in given and max(share_in(rest, each) for each in focus.main) >= 0.5:
            reason = f'the source says "{quoted[opposite]}", not "{word}"'
            return Support("contradicted", reason, evidence_of(focus.main[0], focus.main[-1]), is_provisional=True)
    return None


def _by_concept(said: list[str]) -> dict[str, str]:
    return {concept_of(word): word for word in reversed(said)}


@cache
def _opposites() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for one, other in (map(concept_of, pair.split(":")) for pair in sorted(word_set("concepts.contraries"))):
        found.setdefault(one, []).append(other)
        found.setdefault(other, []).append(one)
    return found
