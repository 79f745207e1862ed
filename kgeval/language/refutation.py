"""Whether an answer asserts something, or brings it up only to deny it."""

import re

from kgeval.language.mentions import places_of

_SENTENCE_END = re.compile(r"[.!?]\s+(?=[A-Z])|\n")
_CLAUSE_END = re.compile(
    r"[;:()—]|,\s|\s[-–]\s|\b(?:but|however|whereas|while|and(?= the | it | now ))\b", re.IGNORECASE
)
_NOT_DENIALS = re.compile(
    r"\b(?:not only|no doubt|without (?:a )?doubt|no (?:less|more|later|fewer) than)\b", re.IGNORECASE
)
_DENIES_WHAT_FOLLOWS = re.compile(
    r"\b(?:not|never|no|neither|nor|rather than|instead of|contrary to|unlike|despite|although|though|replac\w+|"
    r"supersed\w+|succeed\w+|over from)\b|n['’]t\b|\b(?:changed|moved|revised|corrected|raised|cut|reduced|increased|"
    r"lowered|slipped|postponed|up|down) from\W*$",
    re.IGNORECASE,
)
_DISOWNS = re.compile(
    r"\b(?:incorrect\w*|wrong\w*|false\w*|untrue|mistake\w*|erroneous\w*|error|outdated|out of date|obsolete|"
    r"superseded|typo|misprint|"
    r"withdrawn|retracted|rejected|dropped|corrected|replaced by|was replaced|no longer|"
    r"earlier|previous\w*|former\w*|"
    r"original(?:ly)?|initial(?:ly)?|old|used to)\b",
    re.IGNORECASE,
)
_DENIED_AFTER = re.compile(
    r"\W*(?:\w+\W+){0,2}?(?:(?:is|was|are|were|does|did|has|had)(?: not|n['’]t| never)|never)\b", re.IGNORECASE
)
_REPORTED = re.compile(
    r"\b(?:draft|said|says|listed|lists|claim\w*|proposed|suggested|gave|put|named|rumou?r\w*)\b", re.IGNORECASE
)
_BUT = re.compile(r"\b(?:but|however|yet|whereas|in fact|actually|final|approved|current)\b", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\W*(?:but |however, )?(?:that|this|which|it|a figure)\b(?P<rest>.{0,80})", re.IGNORECASE)


def asserts(answer: str, text: str) -> bool:
    return any(not _is_refuted(answer[:start], answer[end:]) for start, end in places_of(text, answer))


def _is_refuted(before: str, after: str) -> bool:
    lead = _NOT_DENIALS.sub("", _CLAUSE_END.split(_SENTENCE_END.split(before)[-1])[-1])
    rest_of_sentence = _SENTENCE_END.split(after)[0]
    tail = "" if before and re.search(r"[,;:]$", before[-1:]) else _CLAUSE_END.split(rest_of_sentence)[0]
    # "12,000 was superseded by 15,000" disowns what stands before it, and asserts what follows.
    if re.search(r"(?i)\b(?:replaced|superseded|succeeded) (?:by|with)\b|\bcorrected to\b", lead):
        return False
    if _DENIES_WHAT_FOLLOWS.search(lead) or _DISOWNS.search(lead) or _DENIED_AFTER.match(tail):
        return True
    if _DISOWNS.search(re.split(r"(?i)\b(?:replacing|superseding|not|instead|rather|from)\b", tail)[0]):
        return True
    following = after[len(tail) :]
    if (remark := _REFERS_BACK.match(following)) and re.match(
        r"(?i)\W*(?:\w+ ){0,2}(?:is|was|has been|proved) ", remark["rest"]
    ):
        return bool(
            _DISOWNS.search(remark["rest"]) or re.search(r"(?i)\bnot (?:true|right|correct|so)\b", remark["rest"])
        )
    return bool(_REPORTED.search(lead + tail) and _BUT.search(following[:120]))
