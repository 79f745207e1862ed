"""Say a claim as a natural sentence, spelt as its source spells it, for a judge to read."""

import re

from kgeval.evidence.support.amount import amounts_in, follows
from kgeval.evidence.support.focus import Focus
from kgeval.evidence.support.layout import tokens_of
from kgeval.evidence.support.source import Source
from kgeval.language.phrasing import as_sentence, clause, qualifying, spaced
from kgeval.language.values.dates import month_name
from kgeval.language.values.value import value_of
from kgeval.language.words import AUXILIARIES, FUNCTION_WORDS, is_past, root
from kgeval.limits import MAX_WORDS_VARIED
from kgeval.model.terms import Term

_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?(?:T(\d\d:\d\d)(?::00)?|(?![\d-]))")
_CLAUSE = re.compile(r";\s+|,?\s+(?:and|but)\s+(?=(?:was|were|is|are|has|had|\w{3,}ed|he|she|it|they)\b)")
_OWN_SUBJECT = re.compile(r"(?i)(?:he|she|it|they|the|an?|this|his|her|its|their)\b|(?-i:[A-Z])")
_SHORTEST_CLAUSE = 4


def said(focus: Focus, turned: bool = False) -> str:
    """Return the claim as a sentence, without its `not`. With `turned`, its two ends change places."""
    statement, claim = focus.statement, focus.statement.claim
    if statement.is_sentence:
        return statement.value + qualifying((role, spaced(term)) for role, term in claim.qualifiers)
    ends = [_term(claim.subject, statement.subject, focus), _term(claim.object, statement.value, focus)]
    subject, value = reversed(ends) if turned else ends
    first, *rest = statement.predicate_words or [claim.predicate]
    text = clause(subject, [first, *(_spelling(word, focus.source) for word in rest)], value)
    text += qualifying((role, _term(term, spaced(term), focus)) for role, term in claim.qualifiers)
    for word, bound in (("from", claim.valid_from), ("until", claim.valid_to)):
        text += f" {word} {_with_dates(str(bound), focus)}" if bound else ""
    return as_sentence(text)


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


def _term(term: Term, name: str, focus: Focus) -> str:
    if term.kind != "node" or value_of(term):
        return _with_dates(_in_the_sources_units(name, focus), focus)
    return spelt_as_in(focus.source, name) or term.name


def spelt_as_in(source: Source, name: str) -> str:
    """Return the words of an identifier, with each longest run that the source has spelt as it is there."""
    parts, found = name.split()[:MAX_WORDS_VARIED], []
    rest = name.split()[MAX_WORDS_VARIED:]
    while parts:
        runs = ((size, _as_written(parts[:size], source)) for size in range(min(len(parts), 8), 1, -1))
        size, written = next((run for run in runs if run[1]), (1, ""))
        found.append(written or _spelling(parts[0], source))
        parts = parts[size:]
    return " ".join((*found, *rest))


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
