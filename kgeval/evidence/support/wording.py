"""Say a claim as a natural sentence, spelt as its source spells it, for a judge to read."""

import re

from kgeval.evidence.support.amount import amounts_in, follows
from kgeval.evidence.support.focus import Focus
from kgeval.evidence.support.layout import tokens_of
from kgeval.evidence.support.source import Source
from kgeval.language.negation import denial_in
from kgeval.language.predicates.wordings import is_adverb
from kgeval.language.values.dates import month_name
from kgeval.language.values.value import value_of
from kgeval.language.word_lists import word_set
from kgeval.language.words import AUXILIARIES, FUNCTION_WORDS, PREPOSITIONS, ends_in_s, is_past, root
from kgeval.limits import MAX_WORDS_VARIED
from kgeval.model.terms import Term

_LINKS = PREPOSITIONS | word_set("predicates.links")
_VERB_OPENERS = AUXILIARIES | word_set("predicates.modals") | word_set("predicates.past_only")
_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?(?:T(\d\d:\d\d)(?::00)?|(?![\d-]))")
_CLAUSE = re.compile(r";\s+|,?\s+(?:and|but)\s+(?=(?:was|were|is|are|has|had|\w{3,}ed|he|she|it|they)\b)")
_OWN_SUBJECT = re.compile(r"(?i)(?:he|she|it|they|the|an?|this|his|her|its|their)\b|(?-i:[A-Z])")
_SHORTEST_CLAUSE = 4


def said(focus: Focus, turned: bool = False) -> str:
    """Return the claim as a sentence, without its `not`. With `turned`, its two ends change places."""
    statement, claim = focus.statement, focus.statement.claim
    if statement.is_sentence:
        return statement.value
    ends = [_term(claim.subject, statement.subject, focus), _term(claim.object, statement.value, focus)]
    subject, value = reversed(ends) if turned else ends
    text = _clause(subject, statement.predicate_words or [claim.predicate], value, focus.source)
    for word, bound in (("from", claim.valid_from), ("until", claim.valid_to)):
        text += f" {word} {_with_dates(str(bound), focus)}" if bound else ""
    return (text[0].upper() + text[1:] if text.split()[0].isalpha() else text).rstrip(".") + "."


def clauses_of(sentence: str) -> list[str]:
    """Return each thing that a long sentence asserts, as a sentence of its own; or nothing if it has one clause."""
    first, *rest = (part.strip(" .") for part in _CLAUSE.split(sentence))
    opening = first.split()
    verbs = (at for at, word in enumerate(opening) if at and word.islower() and (word in AUXILIARIES or is_past(word)))
    subject = " ".join(opening[: next(verbs, 0)])
    if not rest or not subject or len(opening) < _SHORTEST_CLAUSE:
        return []
    later = (part if _OWN_SUBJECT.match(part) else f"{subject} {part}" for part in rest if part)
    return [f"{part[0].upper()}{part[1:]}." for part in (first, *later)]


def _clause(subject: str, predicate: list[str], value: str, source: Source) -> str:
    at = next((place for place, word in enumerate(predicate) if not is_adverb(word)), 0)
    head, rest, last = predicate[at], predicate[at + 1 :], predicate[-1]
    spelt = [*predicate[: at + 1], *(_spelling(word, source) for word in rest)]
    phrase, is_linked = " ".join(spelt), not _LINKS.isdisjoint(rest)
    is_plural = ends_in_s(subject.split()[-1]) and subject.split()[-1].islower()
    active = f"{subject} {phrase} {value}"
    if (
        rest
        and not is_linked
        and head not in AUXILIARIES
        and ends_in_s(last)
        and re.fullmatch(r"[a-z ]*\d[\d,. to-]*", value)
    ):
        # `servesClients` and "under 100" make "serves under 100 clients".
        active = f"{subject} {' '.join(spelt[: at + 1])} {value} {' '.join(spelt[at + 1 :])}"

    if head in ("has", "had") and rest and not (at or is_linked or denial_in(phrase) or _is_participle(rest[0])):
        return f"The {' '.join(spelt[1:])} of {subject} {'is' if head == 'has' else 'was'} {value}"
    if head in _VERB_OPENERS or (head in word_set("predicates.bare_verbs") and (is_plural or not rest)):
        return active
    names_a_thing = head in word_set("predicates.attributive") and rest and rest[0] not in _LINKS and last not in _LINKS
    if _is_participle(head) and not names_a_thing:
        if last != "by" and not (rest and rest[0] in PREPOSITIONS and head not in word_set("predicates.intransitive")):
            return active
        is_over = head == "born" or re.search(r"\b(?:1\d|20)\d\d\b", value)
        singular, plural = ("was", "were") if is_over else ("is", "are")
        return f"{subject} {plural if is_plural else singular} {phrase} {value}"
    if ends_in_s(head) and rest != ["of"]:
        return active
    if last in _LINKS or head in PREPOSITIONS:
        article = "the " if last == "of" and head != "part" and not at else ""
        return f"{subject} {'are' if is_plural else 'is'} {article}{phrase} {value}"
    return f"For {subject}, the {phrase} is {value}" if is_linked else f"The {phrase} of {subject} is {value}"


def _is_participle(word: str) -> bool:
    return (is_past(word) and not word.endswith("ing")) or word in word_set("predicates.plain_participles")


def _term(term: Term, name: str, focus: Focus) -> str:
    """Return an end of the claim in words. For a node, each longest run that the source has is spelt as it is there."""
    if term.kind != "node" or value_of(term):
        return _with_dates(_in_the_sources_units(name, focus), focus)
    parts, found = name.split()[:MAX_WORDS_VARIED], []
    rest = name.split()[MAX_WORDS_VARIED:]
    while parts:
        runs = ((size, _as_written(parts[:size], focus.source)) for size in range(min(len(parts), 8), 1, -1))
        size, written = next((run for run in runs if run[1]), (1, _spelling(parts[0], focus.source)))
        found.append(written)
        parts = parts[size:]
    return " ".join((*found, *rest)) or term.name


def _as_written(parts: list[str], source: Source) -> str:
    """Return "libcurl 8.4.0" or "Beethoven's father" for the words of an identifier, if the source has them so."""
    having = min((source.having(token.root) for token in tokens_of(" ".join(parts))), key=len, default=[])
    found = [each for sentence in having[:20] for each in _pattern(parts).findall(sentence.text)]
    best: str = min(found, key=lambda each: sum(map(str.isupper, each)), default="")
    return best.lower() if best[1:].islower() and _spelling(parts[0], source).islower() else best


def _spelling(word: str, source: Source) -> str:
    """Return the word in the letter case that the source gives it inside a sentence."""
    if word in FUNCTION_WORDS or not word.islower():
        return word
    forms = [
        found[0]
        for sentence in source.having(root(word))[:20]
        for found in _pattern([word]).finditer(sentence.text)
        if not sentence.is_heading and (found.start() or not found[0].istitle())
    ]
    return word if not forms or word in forms else max(forms, key=forms.count)


def _pattern(parts: list[str]) -> re.Pattern[str]:
    joined = r"[ ./_-]{0,2}".join(re.sub("s$", "['’]?s", re.escape(part)) for part in parts)
    return re.compile(rf"(?i)(?<!\w){joined}(?!\w)")


def _with_dates(text: str, focus: Focus) -> str:
    def in_words(found: re.Match[str]) -> str:
        year, month, day, time = found.groups()
        date = found[0].partition("T")[0]
        if not any(date in sentence.text for sentence in focus.all):
            name = month_name(int(month))
            is_month_first = any(re.search(rf"{name} \d\d?\b", sentence.text) for sentence in focus.all)
            in_full = f"{name} {int(day or 0)}, {year}" if is_month_first else f"{int(day or 0)} {name} {year}"
            date = in_full if day else f"{name} {year}"
        return f"{date} {time}" if time else date

    return _ISO_DATE.sub(in_words, text)


def _in_the_sources_units(text: str, focus: Focus) -> str:
    """Return the text with each amount as the source has it, where the rules find them equal. Models can't convert."""
    given = [amount for sentence in focus.main for amount in amounts_in(sentence.text)]
    for claimed in reversed(amounts_in(text)):
        for amount in given:
            units = {claimed.quantity.unit, amount.quantity.unit}
            is_alike = (claimed.is_bound, len(claimed.ends)) == (amount.is_bound, len(amount.ends))
            is_point_in_range = claimed.is_bound and claimed.ends.isdisjoint(amount.ends) and len(units) == 1
            if None not in units and is_alike and not is_point_in_range and follows(claimed, amount):
                text = text[: claimed.start] + amount.text + text[claimed.start + len(claimed.text) :]
                break
    return text
