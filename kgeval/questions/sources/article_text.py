"""An article's prose and links, from its HTML."""

import re
from urllib.parse import unquote

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser

from kgeval.io.text import composed

_NOT_PROSE = (
    "script, style, table, figure, sup.reference, .mw-ref, .references, .navbox, .hatnote, .mw-editsection, .thumb"
)
_BLOCKS = "p, li, dd, dt, h1, h2, h3, h4, h5, h6, br, div, blockquote"
# Parsoid writes ./Title, and the older parser /wiki/Title. A link with a query is a red link.
_ARTICLE_LINK = re.compile(r"(?:\./|(?:(?:https?:)?//en\.wikipedia\.org)?/wiki/)([^?#]+)(?:#.*)?")
_OTHER_NAMESPACE = re.compile(r"(?:File|Category|Help|Special|Template|Wikipedia|Portal|Talk)(?: talk)?:")


class ArticleText(Struct, frozen=True):
    title: str
    content: str
    revision: int | None = None
    # The target of each link, by its text. The first with a text counts.
    links: dict[str, str] = {}


def parse_article(title: str, html: str) -> ArticleText:
    tree, links = LexborHTMLParser(html), dict[str, str]()
    for anchor in tree.css("a[href]"):
        found, text = _ARTICLE_LINK.fullmatch(anchor.attributes["href"] or ""), " ".join(anchor.text().split())
        if found and text and not _OTHER_NAMESPACE.match(target := unquote(found[1]).replace("_", " ")):
            links.setdefault(composed(text), target)
    # Innermost first, since a node is gone with its parent.
    for element in reversed(tree.css(_NOT_PROSE)):
        element.decompose()
    for element in tree.css(_BLOCKS):
        element.insert_before("\u2029")
        element.insert_after("\u2029")
    blocks = (" ".join(block.split()) for block in (tree.body.text() if tree.body else "").split("\u2029"))
    revision = re.search(r'about="[^"]*/revision/(\d+)"', html[:2000])
    return ArticleText(title, composed("\n".join(filter(None, blocks))), int(revision[1]) if revision else None, links)
