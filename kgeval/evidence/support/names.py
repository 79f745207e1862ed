"""The rules for a name that the source never gives, and for a quote that is about another thing."""

import re
from collections.abc import Collection, Iterator

from kgeval.evidence.support.focus import Focus, never_gives
from kgeval.evidence.support.layout import tokens_of
from kgeval.evidence.support.source import Source, evidence_of
from kgeval.evidence.support.statement import is_opaque
from kgeval.language.names import name_of, names_of_country
from kgeval.language.predicates.matcher import PredicateMatcher
from kgeval.language.values.dates import MONTHS
from kgeval.language.values.figures import figures_in
from kgeval.language.verbalising import spoken
from kgeval.language.word_lists import word_set
from kgeval.language.words import FUNCTION_WORDS, ends_in_s, fold, is_past, root, root_set, words
from kgeval.model.support import Support
from kgeval.model.terms import Term

_PROPER_NAME = re.compile(r"(?<![\w'’-])[A-Z][^\W\d_]+(?:[ -][A-Z][^\W\d_]+)*")
_CODE = re.compile(r"(?<![\w.-])(?!Q\d|H\d|FY)(?:[A-Z]+-?\d[\w-]*|v?\d+\.\d+\.\d[\d.]*\b)")
_LABELS = root_set("wikis.labels")
_FORMAL = root_set("names.legal_forms") | root_set("support.titles") | root_set("names.forms_of_place")
_WEEKDAYS = word_set("support.relative_times")


def unknown_name(focus: Focus, predicates: PredicateMatcher, topics: Collection[Term]) -> Support | None:
    """`topics` are the subjects of several claims. An extractor makes up names for those, such as ex:the-match."""
    statement, claim = focus.statement, focus.statement.claim
    # A denial may well be about something that the source never mentions.
    if statement.is_denial or statement.is_flag:
        return None
    is_named = claim.subject not in topics and len(statement.subject_roots) > 1
    if is_named and _is_absent(statement.subject, claim.subject, focus):
        return never_gives(spoken(claim.subject), focus)
    # A class or a status is the extractor's own word.
    is_label = not statement.is_sentence and (
        predicates.means(claim.predicate, "type") or root(statement.predicate_words[-1]) in _LABELS
    )
    if is_label or statement.whole_value or claim.object in topics:
        return None
    if claim.object.kind == "node" and not statement.is_sentence:
        return never_gives(spoken(claim.object), focus) if _is_absent(statement.value, claim.object, focus) else None
    for name in _names_in(statement.value, statement.is_sentence):
        if not focus.is_the_wikis_own(name) and not _gives_name(name, focus.source):
            return never_gives(name, focus)
    return None


def quote_about_another(focus: Focus) -> Support | None:
    """Return a fault if the quote has P-107 where the claim has P-101."""
    statement = focus.statement
    near = [other for each in focus.quoted for other in (each, *each.context)]
    given = {code for each in near for code in _identifiers(each.text)}
    quoted = _identifiers(statement.claim.quote or "")
    own = _identifiers(f"{statement.subject}; {statement.value}")
    for name in (statement.subject, "" if statement.whole_value else statement.value):
        for word, numbers in _identifiers(name):
            rivals = [code for code in quoted if code[0] == word and len(code[1]) == len(numbers) and code not in own]
            if rivals and (word, numbers) not in given and not _is_a_measure(word, numbers):
                other = " ".join(_written(rivals[0], statement.claim.quote or "").split())
                reason = f"the quote is about {other}, and the claim is about {_written((word, numbers), name, other)}"
                return Support("unsupported", reason, evidence_of(focus.quoted[0], focus.quoted[-1]))
    return None


def _identifiers(text: str) -> list[tuple[str, tuple[str, ...]]]:
    """Return each word that numbers follow, with those numbers: `curl 8.4.0`, `P-101`."""
    found = re.findall(r"(?<![^\W\d_])([^\W\d_]++)[ _#-]?(\d+(?:[ ._-]\d+)*)(?!,\d|%)", fold(text))
    return [
        (word, tuple(re.findall(r"\d+", numbers)))
        for word, numbers in found
        if word not in FUNCTION_WORDS - {"a", "s", "i"}
    ]


def _is_a_measure(word: str, numbers: tuple[str, ...]) -> bool:
    """Dates and amounts have rules of their own."""
    return (
        word in MONTHS
        or is_past(word)
        or ends_in_s(word)
        or (len(numbers[0]) == 4 and len(numbers) == 1 and numbers[0][:2] in ("18", "19", "20"))
    )


def _written(code: tuple[str, tuple[str, ...]], text: str, like: str = "") -> str:
    """Return an identifier as the text spells it, or else spelt like another."""
    if like:
        numbers = iter(code[1])
        return re.sub(r"\d+", lambda _: next(numbers, ""), like)
    found = re.search(rf"(?i){re.escape(code[0])}\W?{'.'.join(code[1])}", text)
    return found[0] if found else " ".join((code[0], *code[1]))


def _is_absent(name: str, term: Term, focus: Focus) -> bool:
    """Return whether the source has no word of a node's name, and no other name for it."""
    roots = [token.root for token in tokens_of(name) if len(token.root) > 2 or not token.root.isdigit()]
    if not roots or (is_opaque(term) and name_of(name).key == name_of(term.name).key):
        return False
    return not any(map(focus.source.has_word, roots)) and not _has_other_name(name, focus.source)


def _names_in(text: str, is_sentence: bool) -> Iterator[str]:
    for figure in reversed(figures_in(text)):
        text = f"{text[: figure.start]}; {text[figure.end :]}"
    yield from _CODE.findall(text)
    for found in _PROPER_NAME.finditer(_CODE.sub(";", text)):
        opens = not found.start() or found.string[: found.start()].rstrip()[-1:] in '.:;!?"“—()|'
        name = found[0]
        # A first word has a capital whatever it is, so it is a name only where it is all of the text.
        if opens and (is_sentence or name != text):
            name = name.partition(" ")[2]
        # A word before a colon is a label, and "CQs" is the plural of some initials.
        is_no_name = (
            found.string.startswith(":", found.end()) or name.removesuffix("s").isupper() or name in ("True", "False")
        )
        if name and not is_no_name and not all(word in MONTHS or word in _WEEKDAYS for word in words(name)):
            yield name


def _gives_name(name: str, source: Source) -> bool:
    roots = [token.root for token in tokens_of(name) if token.root not in _FORMAL]
    if _CODE.fullmatch(name):
        return any(sentence.roots.issuperset(roots) for sentence in source.candidates(roots))
    known = [source.has_word(each) for each in roots]
    # A person's name needs all of its words; a longer title may be the source's words with one added.
    return all(known) or (len(known) > 2 and sum(known) >= len(known) - 1) or _has_other_name(name, source)


def _has_other_name(text: str, source: Source) -> bool:
    name = name_of(text)
    others = [*names_of_country(name.country or ""), *name.abbreviations(), text.replace(" ", "")]
    if any(all(source.having(token.root) for token in tokens_of(other.upper())) for other in others):
        return True
    # "U.S." is two words.
    return bool(name.country) and any(source.having("u") and len(other) <= 3 and other[0] == "U" for other in others)
