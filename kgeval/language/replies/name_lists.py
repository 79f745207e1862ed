"""Find the names in a sentence, and the lists that they make."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kgeval.language.mentions import CAPITALISED
from kgeval.language.names import name_of
from kgeval.language.replies.known_names import KnownNames, Mention
from kgeval.language.replies.question import Question, relations_of
from kgeval.language.values.figures import figures_in
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import AUXILIARIES, FUNCTION_WORDS, ends_in_s, is_past, root, words

BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
MODALS = frozenset({"will", "would", "can", "could", "may", "might", "must", "should"})

_HEDGES = r"(?:maybe|perhaps|possibly|probably|even|else|it (?:could|might|may) be|was it|is it|in|at|by)"
_BETWEEN = re.compile(
    rf"""(?i)[\s,;/|"“”?]*(?:(?:{any_of("answers.joining")}(?!\w)|or\b(?:[\s,]+{_HEDGES}\b)*)[\s,"“”]*)*"""
)
_RENAMING = re.compile(
    rf"(?i)\s*(?:\(\s*(?:or |{any_of('answers.renamings')} )?|,? {any_of('answers.renamings')} )(?:the )?"
)
_WORD = re.compile(r"[^\W\d_][\w'’-]*")
_NO_NAMES = FUNCTION_WORDS | word_set("answers.chatter") | word_set("answers.believers")


class NameList(NamedTuple):
    """One name, or several that share a role."""

    members: list[Mention]
    # They are joined by "or".
    are_alternatives: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.members[0].start, self.members[-1].end


def is_verb(word: str) -> bool:
    """Return whether a word in lower case is likely to be a verb."""
    if word in AUXILIARIES or word in MODALS or is_past(word):
        return True
    return ends_in_s(word) and (word in word_set("answers.verbs") or bool(relations_of(f"{word[:-1].rstrip('e')}ed")))


def is_chatter(text: str, question: Question) -> bool:
    """Return whether a phrase has only small talk and words of the question."""
    return all(word in _NO_NAMES or root(word) in question.roots for word in words(text))


def name_lists(sentence: str, known: KnownNames, question: Question) -> list[NameList]:
    """Return the sentence's names, known or not, with those of one list together."""
    mentions = known.mentions_in(sentence)
    for start, end in _other_names(sentence, known):
        is_free = all(end <= each.start or each.end <= start for each in mentions)
        if is_free and not is_chatter(sentence[start:end], question):
            mentions.append(Mention(start, end))
    mentions = _with_renamings(sorted(mentions), sentence)
    outside = BRACKETED.sub(lambda found: " " * len(found[0]), sentence)
    lists = []
    for text, own in ((outside, True), (sentence, False)):
        level = [each for each in mentions if outside[each.start].isspace() != own]
        lists += [found for run in _runs(level, text) for found in _as_lists(run, text, question)]
    return sorted(lists)


def is_an_address(parts: Sequence[str], question: Question) -> bool:
    """Return whether names with only commas between them are one place, as "Passy, Paris, France" is."""
    names = [name_of(part) for part in parts]
    countries = [name for name in names if name.country and not name.region]
    towns = [name for name in names if not name.country and not name.region]
    if len({name.country for name in countries}) > 1 + (len(towns) == 1) or names[0] in countries:
        return False
    regions = len(names) - len(towns) - len(countries)
    return regions < 2 + (names[0] not in towns) and len(towns) <= 1 + question.asks_where


def _other_names(sentence: str, known: KnownNames) -> Iterator[tuple[int, int]]:
    if "value" in known.sorts:
        yield from (figure[:2] for figure in figures_in(sentence))
    if known.are_common_nouns or sentence.islower():
        yield from _noun_phrases(sentence)
    for run in CAPITALISED.finditer(sentence):
        first, _, rest = run[0].partition(" ")
        start, end = run.start(), run.start() + len(re.sub(r"(?<!\.[A-Z])\.$", "", run[0]))
        # A sentence's first word has a capital whatever it is.
        is_common = not sentence[:start].strip("\"“'( ") and _is_a_common_word(first.lower().rstrip("."))
        if not is_common and not re.fullmatch(r"I(?:['’]\w+)?", first):
            yield start, end
        elif rest:
            yield start + len(first) + 1, end


def _is_a_common_word(word: str) -> bool:
    plain = re.split("['’]", word)[0]
    is_listed = plain in _NO_NAMES or plain in word_set("answers.openers") or plain in word_set("answers.secondary")
    return (
        is_listed
        or (plain.endswith("ly") and not name_of(plain).country)
        or is_past(plain)
        or bool(relations_of(plain))
    )


def _noun_phrases(sentence: str) -> Iterator[tuple[int, int]]:
    run: list[re.Match[str]] = []
    for word in (*_WORD.finditer(sentence), None):
        is_noun = word is not None and word[0].islower() and not _is_no_noun(word[0])
        if run and not (word and is_noun and word.start() == run[-1].end() + 1):
            yield run[0].start(), run[-1].end()
            run = []
        if word and is_noun:
            run.append(word)


def _is_no_noun(word: str) -> bool:
    plain = re.split("['’]", word)[0]
    return plain in _NO_NAMES or plain in word_set("answers.openers") or is_verb(plain) or plain.endswith("ly")


def _with_renamings(mentions: list[Mention], sentence: str) -> list[Mention]:
    """Make one mention of two names for one thing: "Eric Blair (George Orwell)", "Georges Remi, known as Hergé"."""
    joined: list[Mention] = []
    for each in mentions:
        last = joined[-1] if joined else None
        between = sentence[last.end : each.start] if last else ""
        is_whole = "(" not in between or sentence[each.end : each.end + 1] == ")"
        if last and is_whole and _RENAMING.fullmatch(between):
            joined[-1] = Mention(last.start, each.end + ("(" in between), last.things or each.things)
        else:
            joined.append(each)
    return joined


def _runs(mentions: Sequence[Mention], text: str) -> Iterator[list[Mention]]:
    run: list[Mention] = []
    for each in mentions:
        between = text[run[-1].end : each.start] if run else ""
        if run and not (re.search(r"[,;/|&]|\b(?:and|or|plus|well|with)\b", between) and _BETWEEN.fullmatch(between)):
            yield run
            run = []
        run.append(each)
    if run:
        yield run


def _as_lists(run: list[Mention], text: str, question: Question) -> Iterator[NameList]:
    """Tell a list from an address, from a name in apposition, and from a name that opens the next clause."""
    following = _WORD.match(text, run[-1].end + 1) if text[run[-1].end : run[-1].end + 1] == " " else None
    has_verb_before = any(map(is_verb, re.findall(r"\b[a-z]+\b", re.split(r"[,;:]|\bbut\b", text[: run[0].start])[-1])))
    if len(run) > 1 and following and is_verb(following[0]) and (has_verb_before or not _joins(run[-2:], text)):
        yield from _as_lists(run[:-1], text, question)
        yield NameList(run[-1:])
        return
    gaps = " ".join(text[one.end : other.start] for one, other in zip(run, run[1:], strict=False))
    if re.search(r"\bor\b", gaps):
        yield NameList(run, are_alternatives=True)
    elif len(run) == 1 or _joins(run, text) or sum(bool(each.things) for each in run) > 1:
        yield NameList([each for at, each in enumerate(run) if each.things or not _places_the_last(run, at, text)])
    elif re.search(r"\b(?:an?|the)\b", gaps) and len(run) == 2:
        yield from (NameList([each]) for each in run)
    elif is_an_address([text[each.start : each.end] for each in run], question):
        things = next((each.things for each in run if each.things), ())
        yield NameList([Mention(run[0].start, run[-1].end, things)])
    else:
        yield NameList(run)


def _joins(run: Sequence[Mention], text: str) -> bool:
    gaps = (text[one.end : other.start] for one, other in zip(run, run[1:], strict=False))
    return any(re.search(r"[&/]|\b(?:and|or|plus|well|with)\b", gap) for gap in gaps)


def _places_the_last(run: Sequence[Mention], at: int, text: str) -> bool:
    """Return whether a member of a list only says where the one before it is: "Lyon, France and Bern"."""
    if at == 0 or text[run[at - 1].end : run[at].start].strip() != ",":
        return False
    before, own = (name_of(text[each.start : each.end]) for each in run[at - 1 : at + 1])
    return bool(own.country or own.region) and not (before.country or before.region or own.is_demonym)
