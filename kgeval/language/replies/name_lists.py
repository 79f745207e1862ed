"""Find the names in a sentence, and the lists that they make."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from kgeval.language.mentions import CAPITALISED
from kgeval.language.names import FORMS_OF_PLACE, Name, name_of
from kgeval.language.replies.clauses import BRACKETED, first_verb, is_verb, tokens_of
from kgeval.language.replies.known_names import KnownNames, Mention, sort_of
from kgeval.language.replies.question import Question, is_small_talk, relations_of
from kgeval.language.values.dates import MONTHS
from kgeval.language.values.figures import figures_in
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import PREPOSITIONS, is_past

_AND = rf"(?:[&/]|\b{any_of('answers.conjunctions')}\b)"
_OR = r"\bor\b(?:[\s,]+(?:maybe|perhaps|possibly|probably|even|else|it (?:could|might|may) be|was it|in|at|by)\b)*"
_JOINS = re.compile(rf"(?i){_AND}|\bor\b")
_BETWEEN = re.compile(rf"""(?i)(?:[\s,;|"“”?]|{_AND}|{_OR}|\b(?:also|then|later|finally|the|an?)\b)*""")
_RENAMINGS = any_of("answers.renamings")
_RENAMING = re.compile(rf"(?i)\s*(?:\(\s*(?:or |{_RENAMINGS} )?|,? {_RENAMINGS} )(?:the )?")
_NO_NOUNS = word_set("answers.no_nouns") | word_set("answers.bygone")
_ADVERBS = word_set("answers.adverbs")
_WORD = re.compile(r"[^\W\d_][\w'’-]*|\S")


class NameList(NamedTuple):
    """One name, or several that share a role."""

    members: list[Mention]
    # They are joined by "or".
    are_alternatives: bool = False

    @property
    def span(self) -> tuple[int, int]:
        return self.members[0].start, self.members[-1].end


def name_lists(sentence: str, known: KnownNames, question: Question) -> list[NameList]:
    """Return the sentence's names, known or not, with those of one list together."""
    mentions = known.mentions_in(sentence)
    taken = {at for each in mentions for at in range(each.start, each.end)}
    for start, end in _other_names(sentence, known):
        if taken.isdisjoint(range(start, end)) and not question.is_chatter(sentence[start:end]):
            mentions.append(Mention(start, end))
            taken.update(range(start, end))
    mentions = _with_wholes(_with_renamings(sorted(mentions), sentence), sentence, known, question)
    outside = BRACKETED.sub(lambda found: " " * len(found[0]), sentence)
    levels = (
        (outside, [each for each in mentions if outside[each.start] != " "]),
        (sentence, [each for each in mentions if outside[each.start] == " "]),
    )
    runs = ((run, text) for text, level in levels for run in _runs(level, text, question))
    return sorted(found for run, text in runs for found in _as_lists(run, text, question))


def is_attributive(mention: Mention, text: str, question: Question) -> bool:
    """Return whether a name that is not a known one only describes a noun: "Nobel laureate", "Iraq's capital"."""
    if mention.things or text[mention.start].islower():
        return False
    following = re.match(r" ([a-z][\w-]*)", text[mention.end : mention.end + 40])
    if not following or re.search(r"['’]s$", _text(mention, text)):
        return bool(following)
    word = following[1]
    return _may_be_a_noun(word) and not question.has(word) and word not in _ADVERBS and not word.endswith("ing")


def is_an_address(parts: Sequence[str], question: Question) -> bool:
    """Return whether names with only commas between them are one place, as "Passy, Paris, France" is."""
    first, *rest = map(name_of, parts)
    countries = {name.country for name in rest if name.country and not name.region}
    regions = [name for name in (first, *rest) if name.region and not name.country]
    if (first.country and not first.region) or len(countries) > 1 or len(regions) > 1:
        return False
    towns = [name for name in rest if not _is_a_wide_place(name)]
    return len(towns) <= int(question.asks_where)


def _is_a_wide_place(name: Name) -> bool:
    is_a_code = name.text.isupper() and len(name.key) < 4
    has_form = not (FORMS_OF_PLACE - {"city", "town", "village", "port"}).isdisjoint(name.words)
    return bool(
        name.country or name.region or is_a_code or has_form or name_of(name.words[-1] if name.words else "").country
    )


def _other_names(sentence: str, known: KnownNames) -> Iterator[tuple[int, int]]:
    if "value" in known.sorts:
        yield from (figure[:2] for figure in figures_in(sentence))
    # A reply in lower case gives its names no capitals.
    if known.are_common_nouns or (sentence.islower() and sentence[0].isalpha()):
        for is_noun, run in groupby(_WORD.finditer(sentence), lambda word: _may_be_a_noun(word[0])):
            nouns = list(run)
            if is_noun:
                # The "Swiss" of "Swiss franc".
                people = re.search(r"\b[A-Z]\w+ $", sentence[max(0, nouns[0].start() - 30) : nouns[0].start()])
                length = len(people[0]) if people and name_of(people[0].strip()).is_demonym else 0
                yield nouns[0].start() - length, nouns[-1].end()
    for found in CAPITALISED.finditer(sentence):
        first, _, rest = found[0].partition(" ")
        ends_sentence = re.search(r"(?<!\.[A-Z])\.$", found[0]) and not sentence[found.end() :].strip()
        start, end = found.start(), found.end() - bool(ends_sentence)
        # A sentence's first word has a capital whatever it is.
        is_common = not sentence[:start].strip("\"“'( ") and _is_a_common_word(first.lower().rstrip("."))
        if first.lower() in MONTHS and not rest:
            continue
        if not is_common and not re.fullmatch(r"I(?:['’]\w+)?", first):
            yield start, end
        elif rest:
            yield start + len(first) + 1, end


def _is_a_common_word(word: str) -> bool:
    plain = re.split("['’]", word)[0]
    return is_small_talk(plain) or is_past(plain) or bool(relations_of(plain))


def _may_be_a_noun(word: str) -> bool:
    plain = re.split("['’]", word)[0]
    return plain.islower() and not (is_small_talk(plain) or is_verb(plain) or plain in _NO_NOUNS)


def _with_renamings(mentions: list[Mention], sentence: str) -> list[Mention]:
    """Make one mention of two names for one thing: "Eric Blair (George Orwell)", "Georges Remi, known as Hergé"."""
    joined = mentions[:1]
    for each in mentions[1:]:
        last = joined[-1]
        between = sentence[last.end : each.start]
        is_closed = sentence[each.end : each.end + 1] == ")"
        if _RENAMING.fullmatch(between) and (is_closed or "(" not in between):
            joined[-1] = Mention(last.start, each.end + 1 if is_closed else each.end, last.things or each.things)
        else:
            joined.append(each)
    return joined


def _with_wholes(mentions: list[Mention], sentence: str, known: KnownNames, question: Question) -> list[Mention]:
    """Make one mention of a known thing and a name that leads to it: "the Palace in Haarlem", "master of the harp"."""
    joints = [" in "] * question.asks_where + [" of "] * known.are_common_nouns
    joined = mentions[:1]
    for each in mentions[1:]:
        last = joined[-1]
        if each.things and not last.things and sentence[last.end : each.start].removesuffix("the ") in joints:
            joined[-1] = Mention(last.start, each.end, each.things)
        else:
            joined.append(each)
    return joined


def _runs(mentions: Sequence[Mention], text: str, question: Question) -> list[list[Mention]]:
    """Return the mentions, with those together that only commas and conjunctions part."""
    runs = [list(mentions[:1])] if mentions else []
    # One semicolon parts two clauses.
    marks = "[,;|]" if text.count(";") > 1 else "[,|]"
    for last, each in pairwise(mentions):
        between = text[last.end : each.start]
        if (
            not is_attributive(each, text, question)
            and _BETWEEN.fullmatch(between)
            and (_JOINS.search(between) or re.search(marks, between))
        ):
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


def _as_lists(run: list[Mention], text: str, question: Question) -> list[NameList]:
    """Tell a list from an address, from a name in apposition, and from a name that opens the next clause."""
    gaps = [text[one.end : other.start] for one, other in pairwise(run)]
    if not gaps:
        return [NameList(run)]
    lead = re.split(r"[,;:]|\bbut\b", text[max(0, run[0].start - 200) : run[0].start])[-1]
    following = tokens_of(text[run[-1].end : run[-1].end + 40])[:1]
    is_before_a_verb = following != ["'s"] and first_verb(following) == 0 and not following[0].endswith("ing")
    # In "German in Zurich and French in Geneva", Zurich and French are no list.
    is_parallel = (
        PREPOSITIONS.intersection(following) & set(tokens_of(lead)[-1:]) and run[-1].things and not run[0].things
    )
    if is_parallel or (is_before_a_verb and (first_verb(tokens_of(lead)) is not None or not _JOINS.search(gaps[-1]))):
        return [*_as_lists(run[:-1], text, question), NameList(run[-1:])]
    if any(re.search(r"\bor\b", gap) for gap in gaps):
        return [NameList(run, are_alternatives=True)]
    if question.asks_for_a_parent and len(run) == 2:
        return [_as_one(run)]
    if any(map(_JOINS.search, gaps)) or len({each.things for each in run} - {()}) > 1:
        pairs = zip(pairwise(run), gaps, strict=True)
        return [NameList([run[0], *(each for (last, each), gap in pairs if not _places(last, gap, each, text))])]
    if any(re.search(r"\b(?:an?|the)\b|;", gap) for gap in gaps):
        return [NameList([each]) for each in run]
    if len(run) == 2 and any(sort_of(_text(each, text)) != "country" for each in run):
        # One name, and what it is or where it is.
        return [_as_one(run)]
    if (
        re.search(r"(?i)\b(?:in|at) (?:the )?$", lead)
        and question.asks_where
        and not name_of(_text(run[0], text)).country
    ):
        return [_as_one(run)]
    return [_as_one(run) if is_an_address([_text(each, text) for each in run], question) else NameList(run)]


def _as_one(run: Sequence[Mention]) -> NameList:
    things = next((each.things for each in run if each.things), ())
    return NameList([Mention(run[0].start, run[-1].end, things)])


def _places(last: Mention, gap: str, mention: Mention, text: str) -> bool:
    """Return whether a member of a list only says where the one before it is: "Lyon, France and Bern"."""
    before, own = name_of(_text(last, text)), name_of(_text(mention, text))
    is_wider = (own.country or own.region) and not (before.country or before.region or own.is_demonym)
    return gap.strip() == "," and not mention.things and bool(is_wider)


def _text(mention: Mention, text: str) -> str:
    return text[mention.start : mention.end]
