"""A web page's text, with its headings, lists and tables marked as Markdown marks them."""

import re

from selectolax.lexbor import LexborHTMLParser

_BLOCKS = "p, div, section, article, header, footer, blockquote, pre, ul, ol, dl, dt, dd, table, figure, title, main"
# From the private use area, to stand for line breaks while other white space is folded.
_BREAK = "\ue002"


def text_of_html(html: str) -> str:
    tree = LexborHTMLParser(html.replace(_BREAK, ""))
    tree.strip_tags(["script", "style", "noscript", "template", "svg", "nav"])
    in_a_line = {node.mem_id for node in tree.css("li p, li div, td p, td div, th p, th div")}
    marks = {f"h{level}": f"{_BREAK * 2}{'#' * level} " for level in range(1, 7)}
    marks |= {"li": f"{_BREAK}- ", "br": _BREAK, "tr": _BREAK, "td": " | ", "th": " | "}
    for node in tree.css(f"{_BLOCKS}, {', '.join(marks)}"):
        tag, gap = str(node.tag), " " if node.mem_id in in_a_line else _BREAK * 2
        node.insert_before(marks.get(tag, gap))
        node.insert_after("" if tag in ("li", "br", "td", "th") else " |" if tag == "tr" else gap)
    lines = (" ".join(line.split()) for line in (tree.root.text() if tree.root else "").split(_BREAK))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip() + "\n"
