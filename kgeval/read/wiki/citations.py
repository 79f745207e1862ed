"""The citations in a page's text, in the styles that people and models write."""

import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from kgeval.model.wiki import Citation
from kgeval.read.wiki.front_matter import WIKI_LINK

_LINK = r"(?:\[\[[^\[\]\n]+\]\]|\[[^\[\]\n]*\]\([^()\s]*\))"
_LINKS = rf"{_LINK}(?:(?:[,;]| and)? ?{_LINK}){{0,50}}+"
_NAMING = r"(?i:\**(?:sources?|src|refs?|references?|cited?)\**:\**)"
# Code comes first, since brackets mean nothing inside it.
_CITING = re.compile(
    rf"""(?P<code>`[^`\n]+`)
    |[*_]?\({_NAMING}(?P<in_brackets>(?:[^()]|\([^()]*\)){{1,2000}}+)\)[*_]?
    |(?<!\[)\[{_NAMING}(?P<in_square>(?:[^\[\]]|\[\[[^\[\]]*\]\]){{1,2000}}+)\]
    |(?:[ ][-–—]|(?<=[.,;]))[ ][*_]?{_NAMING}(?P<at_the_end>[^\n]{{1,2000}}+)$
    |\^\[(?P<caret>(?:[^\[\]\n]|\[\[[^\[\]]*\]\]){{1,2000}}+)\]
    |\[\^(?P<footnote>[^\[\]\n]+)\]
    |\((?i:see[ ](?:also[ ])?|per[ ]|from[ ])?(?P<aside>{_LINKS.replace(" ", "[ ]")})\)
    |(?<=[.!?])[ ](?P<trailing>{_LINKS.replace(" ", "[ ]")})[.]?$
    |(?P<link>{_LINK})
    |(?<![\[\]\w])\[(?P<bare>[^\[\]\n]{{1,200}})\](?![\[\]])
    |\((?P<named>(?i:docs?|src|ref)[-_]\d[^()\n]{{0,200}})\)""",
    re.VERBOSE | re.MULTILINE,
)
_ITEM = re.compile(rf"(?P<link>{_LINK})|`(?P<code>[^`\n]+)`")
_BETWEEN_ITEMS = re.compile(r"[;·|]|,(?! ?(?:pp?\.|§|lines?\b|section\b))")
# A page, a section, or a range of lines.
_PLACE = re.compile(r"(?i):L?\d[\d,L–-]*$|(?<=\w)#(?!\d+$).*|,? (?:pp?\.|§|lines?\b|section\b).*| \(.*| [-–—] .*")
_FILE = re.compile(r"[\w./ -]*\w\.(?:md|markdown|txt|pdf|html?|docx|ya?ml|json|csv|rst)|[\w.-]+(?:/[\w.-]+)*/", re.I)
_ID = re.compile(r"[^\W\d][\w./-]*[-_]\d[\w./-]*|(?i:docs?|src|sources?|ref) ?\d+")
_FOOTNOTE = re.compile(r"^(?:[ \t]*- )?\[\^?([^\[\]\n]+)\]:[ \t]*(\S.*)", re.MULTILINE)


def footnote_texts(body: str) -> dict[str, str]:
    return dict(_FOOTNOTE.findall(body))


def is_footnote_definition(text: str) -> bool:
    return bool(_FOOTNOTE.match(text))


def split_citations(text: str, first_line: int, footnotes: Mapping[str, str]) -> tuple[str, list[Citation]]:
    """Return the text with spaces in place of its citations, so that offsets hold; and those citations."""
    cited: list[Citation] = []

    def take(found: re.Match[str]) -> str:
        form, line = str(found.lastgroup), first_line + text.count("\n", 0, found.start())
        own = list(_cited_by(form, found[form], line, footnotes))
        cited.extend(own)
        stays = form in ("code", "link") or (form == "bare" and not own)
        return found[0] if stays else re.sub(r"[^\n]", " ", found[0])

    return _CITING.sub(take, text), cited


def sources_listed(text: str, line: int) -> list[Citation]:
    """Return each source of a list such as "`raw/a.md`, [[b]]". Beside links or code, other words are remarks."""
    marked = [_address(each["link"]) if each["link"] else each["code"] for each in _ITEM.finditer(text)]
    plain = [_without_place(each) for each in _BETWEEN_ITEMS.split(_ITEM.sub(";", text))]
    # A title may have commas, so beside a name that is surely a source's, only such names count.
    sure = [each for each in plain if looks_like_a_source(each)]
    items = [*map(_without_place, marked), *(sure if marked or sure else plain)]
    return [Citation(each, line) for each in items if re.search(r"\w", each)]


def looks_like_a_source(name: str) -> bool:
    return bool(_FILE.fullmatch(name) or _ID.fullmatch(name)) or "://" in name


def _cited_by(form: str, inner: str, line: int, footnotes: Mapping[str, str]) -> Iterator[Citation]:
    if form in ("footnote", "bare") and inner in footnotes:
        listed = sources_listed(footnotes[inner], line)
        # A footnote may be a remark, and no citation at all.
        is_remark = len(footnotes[inner].split()) > 3 and not _ITEM.search(footnotes[inner])
        yield from (Citation(each.written, line, "link") if is_remark else each for each in listed)
        yield from [Citation(inner, line, "link")] if looks_like_a_source(inner) else []
    elif form == "footnote":
        yield Citation(inner, line, "source" if looks_like_a_source(inner) else "footnote")
    elif form == "code":
        yield from [Citation(inner.strip("`"), line, "link")] if _FILE.fullmatch(inner.strip("`")) else []
    elif form in ("link", "aside", "trailing"):
        yield from (Citation(each.written, line, "link") for each in sources_listed(inner, line))
    elif form == "bare":
        listed = sources_listed(inner, line)
        yield from listed if all(looks_like_a_source(each.written) for each in listed) else []
    else:
        yield from sources_listed(inner, line)


def _address(link: str) -> str:
    if found := WIKI_LINK.fullmatch(link):
        return re.split(r"\\?\|", found[1])[0]
    return unquote(link.rpartition("](")[2].removesuffix(")"))


def _without_place(item: str) -> str:
    item = item.strip(" \t*_\"'<>").removesuffix(".")
    return item if "://" in item else _PLACE.sub("", item).strip()
