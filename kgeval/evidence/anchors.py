"""Find a claim's quote in its document, and decide whether it is any evidence."""

import re
import unicodedata
from bisect import bisect_right
from itertools import pairwise

from propcache import cached_property

from kgeval.language.names import name_of
from kgeval.language.negation import denial_in
from kgeval.language.values.quantities import in_digits
from kgeval.language.words import FUNCTION_WORDS, PRONOUNS, content_of, identifier_words, words
from kgeval.model.claims import Anchor, Claim, Document
from kgeval.model.terms import local_name

_LOOKALIKES = str.maketrans(dict.fromkeys('‘’‚‛′ʼ`´"“”„‟″«»‹›', "'") | dict.fromkeys("‐‑‒–—―−", "-"))
_FOLDED_RUN = re.compile("\\s{2,}|--+|[\u00ad\u200b\u2060\ufeff]")
# White space, a table's bars, and a hyphen inside a word. One before a digit may be a sign or a range.
_LAYOUT = re.compile("[\\s|\u00ad\u200b]|(?<=[^\\W\\d])-(?=\\s*[^\\W\\d])")
_ELLIPSIS = re.compile(r"\[?(?:\.\s?\.\s?\.|…)\]?")
# A claim's id is made from its anchor's status, which depends on this rule, so a better splitter can't replace it.
_SENTENCE_END = re.compile(
    r"(?<=[^\W\d_]{3}[.!?])\s+|(?<=[\d)\"”][.!?])\s+(?=[A-Z])|(?<=[.!?][\"”])\s+|(?<=[。！？])|\n\s*\n|\n(?=\s*[-*|#\d])"
)
_LONGEST_QUOTE = 1000
# How far back a pronoun may reach for the name that it stands for.
_PRONOUN_REACH = 500


class AnchorFinder:
    def __init__(self, document: Document, strict: bool = False) -> None:
        self._text = document.text
        self._length = len(document.text.strip())
        self._strict, self._is_converted = strict, document.is_converted
        self._located: dict[str, Anchor] = {}

    def anchor(self, claim: Claim) -> Anchor:
        if claim.quote is None:
            return Anchor("none")
        quote = claim.quote.strip()
        if quote not in self._located:
            self._located[quote] = self._locate(quote)
        found = self._located[quote]
        if found.start is None or found.end is None:
            return found
        if self._is_too_broad(found.start, found.end):
            return Anchor("too_broad", found.start, found.end, "it quotes too much of the document to point anywhere")
        if not self._bears_on(claim, found.start, found.end):
            return Anchor("irrelevant", found.start, found.end, "its words have nothing to do with the claim")
        return found

    def passage(self, anchor: Anchor) -> str:
        """The sentences that an anchor stands in."""
        return self._context(anchor.start or 0, anchor.end or 0).strip()

    def sentence_about(self, text: str) -> str | None:
        """The sentence that shares most words with the text."""
        starts, wanted = self._sentence_starts, content_of(text, True)
        sentences = (self._text[start:end].strip() for start, end in pairwise([*starts, len(self._text)]))
        best = max(sentences, key=lambda each: sum(1 + word.isdigit() for word in wanted & content_of(each)))
        return best if wanted & content_of(best) else None

    def _locate(self, quote: str) -> Anchor:
        if (start := self._text.find(quote)) >= 0:
            return Anchor("exact", start, start + len(quote))
        if self._is_converted and (span := self._find_unspaced(quote)):
            return Anchor("exact", *span)
        if span := self._find_folded(quote):
            note = f'the document has "{self._text[span[0] : span[1]]}"'
            return (
                Anchor("not_found", note=f"{note}, and this suite is strict")
                if self._strict
                else Anchor("normalised", *span, note)
            )
        return Anchor("not_found", note=self._hidden_by_ellipsis(quote) or self._closest_passage(quote))

    def _find_folded(self, quote: str, after: int = 0) -> tuple[int, int] | None:
        folded = _fold(quote).strip()
        start = self._folded.find(folded, after) if folded else -1
        return None if start < 0 else (self._offset(start), self._offset(start + len(folded) - 1) + 1)

    def _find_unspaced(self, quote: str) -> tuple[int, int] | None:
        """No two programs take the same spaces, hyphens and ligatures out of a PDF, so those are left out."""
        wanted = _LAYOUT.sub("", unicodedata.normalize("NFKC", quote).translate(_LOOKALIKES))
        text, offsets = self._unspaced
        start = text.find(wanted) if wanted else -1
        return None if start < 0 else (offsets[start], offsets[start + len(wanted) - 1] + 1)

    @cached_property
    def _unspaced(self) -> tuple[str, list[int]]:
        """The text without its layout, and where each of its characters stands in the document."""
        blanked = _LAYOUT.sub(lambda found: " " * len(found[0]), self._text.translate(_LOOKALIKES))
        kept = [
            (each, at)
            for at, letter in enumerate(blanked)
            if letter != " "
            for each in unicodedata.normalize("NFKC", letter)
        ]
        return "".join(letter for letter, _ in kept), [at for _, at in kept]

    @cached_property
    def _folded(self) -> str:
        return _fold(self._text)

    @cached_property
    def _shifts(self) -> tuple[list[int], list[int]]:
        """Each place in the folded text from which it lags further behind the source, and by how much."""
        places, lags = [0], [0]
        for run in _FOLDED_RUN.finditer(self._text.translate(_LOOKALIKES)):
            lags.append(lags[-1] + len(run[0]) - len(_fold(run[0])))
            places.append(run.end() - lags[-1])
        return places, lags

    def _offset(self, folded_offset: int) -> int:
        places, lags = self._shifts
        return folded_offset + lags[bisect_right(places, folded_offset) - 1]

    def _hidden_by_ellipsis(self, quote: str) -> str:
        parts = [part.strip() for part in _ELLIPSIS.split(quote) if part.strip()]
        if len(parts) < 2 or not (first := self._find_folded(parts[0])):
            return ""
        second = self._find_folded(parts[1], self._folded.find(_fold(parts[0])) + len(_fold(parts[0])))
        return f'the ellipsis hides "{_clip(self._text[first[1] : second[0]].strip())}"' if second else ""

    def _closest_passage(self, quote: str) -> str:
        """The passage at the quote's longest opening or closing words that the document does have."""
        parts = quote.split()[:60]
        for count in range(min(len(parts) - 1, 8), 0, -1):
            for piece, leads in ((" ".join(parts[:count]), True), (" ".join(parts[-count:]), False)):
                if len(piece) > 3 and (at := self._text.find(piece)) >= 0:
                    start = at if leads else max(0, at + len(piece) - len(quote))
                    return f'the nearest passage is "{_clip(self._whole_words(start, start + len(quote)))}"'
        return ""

    def _whole_words(self, start: int, end: int) -> str:
        before, after = self._text[max(0, start - 20) : start], self._text[end : end + 20]
        return re.split(r"\s", before)[-1] + self._text[start:end] + re.split(r"\s", after)[0]

    @cached_property
    def _sentence_starts(self) -> list[int]:
        return [0, *(found.end() for found in _SENTENCE_END.finditer(self._text.rstrip()))]

    def _is_too_broad(self, start: int, end: int) -> bool:
        share = (end - start) / self._length
        if share < 0.5:
            return end - start > _LONGEST_QUOTE
        sentences = 1 + bisect_right(self._sentence_starts, end - 1) - bisect_right(self._sentence_starts, start)
        return (
            end - start > _LONGEST_QUOTE or sentences >= 4 or (share >= 0.8 and (sentences >= 2 or end - start > 300))
        )

    def _bears_on(self, claim: Claim, start: int, end: int) -> bool:
        quote = self._text[start:end]
        # Most quotes repeat a word of the subject as it stands, which is far quicker to see.
        if set(identifier_words(claim.subject.name)).intersection(words(quote)) - FUNCTION_WORDS:
            return True
        quoted = content_of(quote)
        ends = content_of(claim.subject.name, True) | content_of(claim.text or claim.object.name, True)
        if not quoted:
            return name_of(quote).key in (name_of(claim.subject.name).key, name_of(claim.object.name).key)
        if not quoted.isdisjoint(ends) or not quoted.isdisjoint(content_of(local_name(claim.predicate), True)):
            return True
        if not ends.isdisjoint(content_of(in_digits(quote))):
            return True
        # Words can't be compared across languages, so any real phrase is given the benefit of the doubt.
        if not self._is_english:
            return len(words(quote)) > 1 or len(quote) > 5 or not quote.isascii()
        return not ends.isdisjoint(content_of(self._context(start, end)))

    def _context(self, start: int, end: int) -> str:
        starts = self._sentence_starts
        first, last = starts[bisect_right(starts, start) - 1], bisect_right(starts, end - 1)
        sentences = self._text[first : starts[last] if last < len(starts) else len(self._text)]
        if len(words(self._text[start:end])) > 1 and not PRONOUNS.isdisjoint(words(sentences)):
            return self._text[max(0, first - _PRONOUN_REACH) : first] + sentences
        return sentences

    @cached_property
    def _is_english(self) -> bool:
        sample = words(self._text[:5000])
        if sum(not word.isascii() for word in sample) > len(sample) / 4:
            return False
        # A line or two is too little to tell by.
        return len(sample) < 25 or sum(word in FUNCTION_WORDS for word in sample) > len(sample) / 8


def plainly_supports(claim: Claim) -> bool:
    """Whether the quote names the object and one more part of the claim, and denies it only if the claim does."""
    quoted = content_of(in_digits(claim.quote or "")) | content_of(claim.quote or "")
    subject, predicate, value = (
        bool(quoted & content_of(part, True)) for part in (claim.subject.name, claim.predicate, claim.object.name)
    )
    denies = bool(denial_in(claim.quote or ""))
    return value and (subject or predicate) and denies == claim.negated


def _fold(text: str) -> str:
    """One space, one quote mark and one dash for all of their kind. Letters and digits never change."""
    kept = text.translate(_LOOKALIKES)
    return re.sub(r"\s", " ", _FOLDED_RUN.sub(lambda run: run[0][0] if len(run[0]) > 1 else "", kept))


def _clip(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 120 else f"{text[:119]}…"
