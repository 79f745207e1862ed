"""Tell JSON that nests too deeply before a parser recurses into it."""

import re

DEEPEST = 100
_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])', re.DOTALL)


def nests_too_deeply(text: str) -> bool:
    depth = 0
    for found in _STRING_OR_BRACKET.finditer(text):
        depth = max(0, depth + bool(found[1]) - bool(found[2]))
        if depth > DEEPEST:
            return True
    return False
