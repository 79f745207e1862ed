"""Read a line of a page as a fact."""

import re
from collections.abc import Mapping
from dataclasses import replace

from kgeval.errors import KgevalError
from kgeval.limits import MAX_FACT_CHARACTERS
from kgeval.model.wiki import Fact
from kgeval.read.wiki.front_matter import WIKI_LINK
from kgeval.read.wiki.markdown import Line

_KEY = r"[^\W\d][\w-]*(?:\.[\w-]+)*"
_FORMS = [
    re.compile(form)
    for form in (
        r"(?:\*\*|__)(?P<bold>`?[^*:\[\]]{1,80}?`?)(?:::?(?:\*\*|__)|(?:\*\*|__) ?::?)\s*(?P<value>\S.*)",
        r"(?P<property>[^\W\d][\w. /-]{0,60}?)::(?:\s+|(?=\[\[))(?P<value>\S.*)",
        rf"`?(?P<plain>{_KEY}|\d[\w-]*(?:\.[^\W\d][\w-]*)+)`? ?:`?\s+(?P<value>\S.*)",
    )
]
_BRACKETS = re.compile(r"(?<!\[)\^?\[\^?([^\[\]\n]+)\](?!\])(?:\([^()\s]*\))?|\((?i:sources?:\s*)?([^()\n]+)\)")
_SOURCE_ID = re.compile(r"[^\W\d][\w./-]*?[-_ ]?\d[\w./#:§-]*(?:,? (?:pp?\.|§|line) ?[\d–.-]+)?")
_BETWEEN_SOURCES = re.compile(r";|,(?! ?(?:pp?\.|§|line))")
_LONGEST_SOURCE_ID = 200
_LAST_LINK = re.compile(r"\[\[([^\[\]|]+)\]\]\W*$")
_STRUCK = re.compile(r"~~(.+?)~~|<(?:del|s)>(.+?)</(?:del|s)>")
_DISOWNED = re.compile(
    r"(?i) \((?:superseded(?: (?:by|on|in) [^()]*)?|outdated|obsolete|incorrect|wrong|retracted|former|previous)\)\.?$"
)
_NAMED_SOURCES = re.compile(r"(?i)(?: [-–—]|[,;.]) sources?: ([^\[\]()]+?)\.?$")
_BLOCK_ID = re.compile(r" \^[\w-]+$")
_FOOTNOTE = re.compile(r"^\[\^?([^\[\]\n]+)\]:[ \t]*(\S.*)", re.MULTILINE)


def footnotes_in(body: str) -> dict[str, str]:
    """Return what each `[^1]: DOC-01` cites, by its label. A label such as `[^DOC-01]` says so itself."""
    notes = ((label, text.strip("[] \t.")) for label, text in _FOOTNOTE.findall(body))
    return {label: text for label, text in notes if not _is_source_id(label)}


def facts_in(line: Line, footnotes: Mapping[str, str]) -> list[Fact]:
    """Return a line's facts: two where an old value is struck through beside the new, as in `owner: ~~Bo~~ Ana`."""
    if len(line.text) > MAX_FACT_CHARACTERS:
        if facts_in(replace(line, text=line.text[:MAX_FACT_CHARACTERS]), footnotes):
            raise KgevalError(f"is longer than {MAX_FACT_CHARACTERS:,} characters", "Split it.", line=line.number)
        return []
    text = re.sub(r"^\[[ xX]\]\s+", "", line.text.replace("\\_", "_").replace("\\|", "|")).rstrip("\\ ")
    text = _NAMED_SOURCES.sub(r" [\1]", _BLOCK_ID.sub("", text))
    struck = _STRUCK.match(text)
    if struck:
        text = (struck[1] or struck[2]) + " " + " ".join(f"[{each}]" for each in _citations(text[struck.end() :])[1])
    found = next(filter(None, (form.fullmatch(text.strip()) for form in _FORMS)), None)
    if not found or line.heading_level:
        return []
    groups = found.groupdict()
    key = (groups.get("bold") or groups.get("property") or groups["plain"]).strip("` ")
    old = [each[1] or each[2] for each in _STRUCK.finditer(found["value"])]
    value, citations = _citations(_STRUCK.sub("", found["value"]))
    # "Note: see below" is prose.
    if "plain" in groups and not (re.search("[._]", key) or citations or WIKI_LINK.fullmatch(value)):
        return []
    values = [(*_citations(each), True) for each in old]
    is_disowned = _DISOWNED.search(value) and value.partition(" (")[0].count("[[") < 2
    values.append((value.lstrip("→>- ") if old else value, citations, bool(struck or line.in_history or is_disowned)))
    facts = []
    for text, cited, ended in values:
        sources = tuple(footnotes.get(each, each) for each in cited or citations)
        links = tuple(link for link in line.links if link.written in text)
        if text:
            facts.append(Fact(key, text, line.number, sources, links, ended))
    return facts


def _citations(text: str) -> tuple[str, tuple[str, ...]]:
    """Return the text without its citations, and the citations."""
    cited: list[str] = []
    indent = len(text) - len(text.lstrip())

    def take(found: re.Match[str]) -> str:
        parts = [part.strip() for part in _BETWEEN_SOURCES.split(re.sub(r"(?i)^sources?:", "", found[1] or found[2]))]
        is_in_square_brackets = found[1] is not None and not found[0].endswith(")")
        names_sources = found[0].lower().startswith("(source") or all(map(_is_source_id, parts))
        has_value_before = found.start() > indent
        if has_value_before and (is_in_square_brackets or names_sources):
            cited.extend(filter(None, parts))
            return ""
        return found[0]

    rest = _BRACKETS.sub(take, text)
    # A source may be cited by a link that follows the value: `12,000 [[DOC-01]]`.
    while (last := _LAST_LINK.match(rest, max(rest.rfind("[["), 0))) and _is_source_id(last[1]):
        before = rest[: last.start()]
        if not before[-1:].isspace() or before.rstrip()[-1:] in ("", ","):
            break
        cited.append(last[1])
        rest = before.rstrip()
    return " ".join(rest.split()).rstrip(",; ").removesuffix(" ."), tuple(dict.fromkeys(cited))


def _is_source_id(text: str) -> bool:
    is_named_so = len(text) <= _LONGEST_SOURCE_ID and re.match(r"(?i:docs?|src|sources?|ref)[-_/ \d]", text)
    return bool(is_named_so and _SOURCE_ID.fullmatch(text))
