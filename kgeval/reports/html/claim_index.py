"""Find the claim that a check or a finding is about, by its place and its words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import cycle, islice

from kgeval.model.output.redacted import ShownClaim
from kgeval.model.output.results import CheckResult, Finding
from kgeval.model.output.support import SUPPORT_RULES

# How a message names a claim: "`ex:a owns ex:b` (line 3)", and in a wiki "(page.md:3)" or "at page.md:3".
_BY_LINE = re.compile(r"`([^`]+)` \(line (\d+)\)")
_BY_FILE = re.compile(r"(?:\(|value at )([^()]{1,300}):(\d+)")
# What a message has in a claim that the claim's own three parts do not.
_DECORATION = re.compile(r'\bNOT |"| \[[^\[\]]*\]$|\s')
_MOST_EXAMPLES = 5


def _lacks_an_anchor(claim: ShownClaim) -> bool:
    is_exempt = "hypothesis" in claim.qualifiers or not (claim.subject or claim.quote)
    return not is_exempt and claim.anchor not in ("exact", "normalised")


_AT_FAULT: dict[str, Callable[[ShownClaim], bool]] = {
    "claims_anchored": _lacks_an_anchor,
    "no_fabricated_anchor": lambda claim: claim.anchor == "not_found",
    "claims_supported": lambda claim: claim.support is not None and claim.support.verdict in SUPPORT_RULES,
}


class ClaimIndex:
    def __init__(self) -> None:
        self._claims: dict[int, ShownClaim] = {}
        self._by_document: dict[str, list[int]] = defaultdict(list)
        self._by_place: dict[tuple[str | None, int | None], list[int]] = defaultdict(list)
        self._by_words: dict[tuple[str | None, int | None, str], list[int]] = defaultdict(list)
        self._in_turn: dict[object, Iterator[int]] = {}

    def add(self, position: int, document: str, claim: ShownClaim) -> None:
        self._claims[position] = claim
        self._by_document[document].append(position)
        self._by_place[claim.file, claim.line].append(position)
        whole = f"{claim.subject} {claim.predicate} {claim.object}"
        for words in {whole, claim.quote or whole, claim.subject, claim.predicate, claim.object} - {""}:
            self._by_words[document, claim.line, _key(words)].append(position)

    def of_finding(self, finding: Finding, document: str | None) -> list[int]:
        """Return the claim that a finding is on, and then any other that its message names."""
        # Claims on one line may share a quote. Each then has a finding of its own, so they are taken in turn.
        key = (finding.rule, document, finding.file, finding.line, finding.value)
        if key not in self._in_turn:
            candidates = self._candidates(document, finding.file, finding.line, finding.value or "")
            fitting = [each for each in candidates if _shows(self._claims[each], finding.rule)]
            self._in_turn[key] = cycle(fitting or candidates)
        own = islice(self._in_turn[key], 1)
        return list(dict.fromkeys([*own, *self._named_in(finding.message, document, finding.file)]))

    def of_check(self, check: CheckResult, document: str) -> list[int]:
        named = list(self._named_in(check.message, document, check.file))
        found = named or self._examples(check.type, document) or self._candidates(document, check.file, check.line, "")
        return list(dict.fromkeys(found))

    def _examples(self, check_type: str, document: str) -> list[int]:
        """Return the first few of the claims that failed a check on a whole document."""
        is_at_fault = _AT_FAULT.get(check_type)
        if is_at_fault is None:
            return []
        return [each for each in self._by_document[document] if is_at_fault(self._claims[each])][:_MOST_EXAMPLES]

    def _named_in(self, message: str, document: str | None, file: str | None) -> Iterator[int]:
        for words, line in _BY_LINE.findall(message):
            yield from self._candidates(document, file, int(line), words)[:1]
        for other_file, line in _BY_FILE.findall(message):
            yield from self._by_place.get((other_file, int(line)), [])[:1]

    def _candidates(self, document: str | None, file: str | None, line: int | None, words: str) -> list[int]:
        """Return the claims at a place that have these words, or else the only claim there."""
        # The claims that release 1.0's server stored have no line.
        for known_line in (line, None):
            if found := self._by_words.get((document, known_line, _key(words))):
                return found
        on_the_line = self._by_place.get((file, line), []) if line else []
        return on_the_line if len(on_the_line) == 1 else []


def _key(words: str) -> str:
    return _DECORATION.sub("", words)


def _shows(claim: ShownClaim, rule: str) -> bool:
    """Return whether a claim's own verdict or anchor is the one that a rule reports."""
    verdict = claim.support.verdict if claim.support else ""
    return rule in (SUPPORT_RULES.get(verdict), f"anchor_{claim.anchor}")
