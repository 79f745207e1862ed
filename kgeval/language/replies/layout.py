"""Take the formatting off a reply: its reasoning, JSON, Markdown and labels. What is left is lines of plain text."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from kgeval.io.syntax.json_repair import decode_at, repair_object
from kgeval.io.syntax.replies import answer_in
from kgeval.language.word_lists import any_of, word_set
from kgeval.language.words import identifier_words
from kgeval.limits import MAX_OPEN_BRACKETS, nests_too_deeply

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_TAGGED = re.compile(r"(?is)<(answers?|final_answer|final)>((?:(?!<\1>).)*?)</\1>")
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}")
_LATEX = re.compile(r"\\(?:text|math)\w*\{([^{}]*)\}")
_JSON_START = re.compile(r"""(?:\{|\[)\s*(?:["'{]|\w+\s*:|\]|\d[\d.]*\s*[,\]]\s*(?:\d|$))""")
_BULLET = re.compile(r"\s*(?:[-*+•‣◦▪·–]\s+|•|\(?(?:\d{1,2}|(?P<letter>[A-Ha-h])(?=\)))[.)]\s+|(?i:step) \d+[:.]\s*)")
_OPTION = re.compile(r"(?m)^\W{0,4}([A-H])[.):]\**\s+(.+)$")
_CHOICE = re.compile(
    r"(?m)(?i:answer|option|choice|pick|choose|go with)(?: is|:)?[\s*:]*\(?([A-H])\b(?![.'’] ?\w| [a-z])"
    r"|^\W*([A-H])\W*$"
)
_RULE = re.compile(r"[\s|:=*_-]*|\s*(?:```|~~~)\w*\s*|\s*(?:\[\^?\d+\]:?|[¹²³⁴-⁹]) .*")
_CITATION = re.compile(r" ?(?:\[\^?\d{1,3}(?:, ?\d+)*\]|【[^【】]*】|(?<=[^\W\d]{3})[¹²³⁴-⁹]+)")
_PICTOGRAPHS = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\ufe0f\u200d]+")
_FILLERS = re.compile(rf"(?i)\b{any_of('answers.fillers')}\b,?(?: that\b(?! (?:is|was|would)\b|['’]))?")
_LABELS = any_of("answers.answer_labels", "answers.final_labels", "answers.aside_labels")
_LABEL = re.compile(rf"(?i)(?:^|(?<=[.!?] ))({_LABELS})(?: \d)?\s*(?::|$)\s*")
_ANSWER_LABELS, _FINAL_LABELS = word_set("answers.answer_labels"), word_set("answers.final_labels")
_ASIDE_LABELS = word_set("answers.aside_labels")
_NUMBERED_IN_A_LINE = re.compile(r"(?m)(?:^|(?<=: ))\(?1[.)] .+ \(?2[.)] .+")


class Line(NamedTuple):
    text: str
    # Its key in JSON, its column in a table, or a word such as "Answer" that stood before it.
    label: str = ""
    # For an item of a list: the line that led up to the list.
    lead_in: str = ""
    is_item: bool = False
    is_heading: bool = False


def lines_of(reply: str, is_a_name: Callable[[str], bool], is_a_label: Callable[[str], bool]) -> list[Line]:
    """Return the lines that may hold the answer. One that `is_a_name`, such as "1. FC Köln", is left as it is."""
    text = _marked_answer(answer_in(reply))
    lines: list[Line] = []
    for part in _around_json(text):
        lines += _text_lines(part, is_a_name, is_a_label) if isinstance(part, str) else _json_lines(part, "")
    return _narrowed(lines)


def plain_text(text: str) -> str:
    """Return a line without emphasis, links, citation marks, pictographs, and what is struck through."""
    text = _PICTOGRAPHS.sub(" ; ", _CITATION.sub("", _LATEX.sub(r"\1", text)))
    if re.search(r"[*_`\[<~&\\]", text) and text.count("[") < MAX_OPEN_BRACKETS:
        text = "".join(_shown(re.sub(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]", r"\1", text)))
    text = re.sub(r"(?i)\b(any(?:one|thing|where)) but\b", r"\1 except", text)
    text = re.sub(r"(?:\.{3}|…) (?=[A-Z])", ". ", _FILLERS.sub("", text))
    return re.sub(r" ?[,;] ?(?:but |and )?(?=[.!]$)", "", " ".join(text.split())).strip(" ;,*")


def _shown(markdown: str) -> Iterator[str]:
    is_struck = False
    for token in _markdown().parseInline(markdown)[0].children or ():
        if token.tag == "s":
            is_struck = token.nesting > 0
        elif token.type == "html_inline":
            yield "; " if re.match(r"</li|<br", token.content) else " "
        elif not is_struck:
            yield token.content.replace("**", "")


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")


def _marked_answer(text: str) -> str:
    """Return only the answer, if the reply marks it with a tag, a box, or the letter of one of its own options."""
    if tagged := [found[2] for found in _TAGGED.finditer(text)]:
        return "\n".join(tagged)
    if boxed := _BOXED.findall(text):
        return str(boxed[-1]).replace("\\ ", " ")
    rows = text.splitlines()
    if ticked := [row for row in rows if re.search("[✅✓✔☑]", row) and (_BULLET.match(row) or "❌" in text)]:
        return "\n".join(ticked)
    options, chosen = dict(_OPTION.findall(text)), [first or second for first, second in _CHOICE.findall(text)]
    if len(options) > 1 and chosen and chosen[-1] in options:
        return str(options[chosen[-1]])
    return text


def _around_json(text: str) -> list[Any]:
    """Return the text before its first JSON value, that value, and the text after it; or else the text alone."""
    found = _JSON_START.search(text)
    if not found:
        return [text]
    start = found.start()
    if decoded := decode_at(text, start):
        value, end = decoded
    else:
        end = max(text.rfind("}"), text.rfind("]")) + 1
        repaired = repair_object(f'{{"answer": {text[start:end]}}}')
        value = repaired[0].get("answer") if repaired else None
    if not isinstance(value, dict | list) or nests_too_deeply(value):
        return [text]
    return [text[:start], value, text[end:]]


def _json_lines(value: Any, label: str) -> Iterator[Line]:
    if isinstance(value, dict):
        for key, member in value.items():
            own = " ".join(identifier_words(str(key)))
            yield from _json_lines(member, _inner_label(label, own))
    elif isinstance(value, list):
        for member in value or ["none"]:
            yield from (line._replace(is_item=True) for line in _json_lines(member, label))
    elif not isinstance(value, bool):
        texts = (plain_text(each) for each in str("unknown" if value is None else value).splitlines())
        yield from (Line(text, label) for text in texts if text)


def _inner_label(outer: str, own: str) -> str:
    """Return the label of a key inside another. Under "answer", a "name" is the answer, and a "year" is not."""
    if outer in _ASIDE_LABELS or (outer and own in word_set("answers.name_labels")):
        return outer
    is_alone = not outer or own in _ANSWER_LABELS | _ASIDE_LABELS
    return own if is_alone else f"{outer} {own}"


def _text_lines(text: str, is_a_name: Callable[[str], bool], is_a_label: Callable[[str], bool]) -> Iterator[Line]:
    label = lead_in = ""
    item_indent: int | None = None
    for block in _blocks(text):
        if isinstance(block, list):
            yield from _table_lines(block, is_a_label)
            continue
        if is_a_name(block.strip()):
            yield Line(block.strip(), label, lead_in)
            continue
        if _RULE.fullmatch(block):
            # A label holds for its paragraph, or for the next one if it stood alone.
            label = label if lead_in == ":" else ""
            continue
        bullet, indent = _BULLET.match(block), len(block) - len(block.lstrip())
        if item_indent is not None and indent > item_indent + 1:
            # What is indented under an item is a remark on it.
            continue
        before, *labelled = _LABEL.split(plain_text(block[bullet.end() :] if bullet else block.lstrip(" \t>#")))
        is_heading = block.lstrip().startswith("# ") or block.lstrip().startswith("##")
        for own, said in [(label, before.strip()), *zip(map(str.lower, labelled[::2]), labelled[1::2], strict=True)]:
            label = own
            if said.endswith(":") or (labelled and not said):
                lead_in, item_indent = said or ":", None
                yield from [Line(said, label)] if said else []
            elif said:
                lead_in = lead_in if bullet or len(said.split()) < 5 else ""
                yield Line(said, label, lead_in.rstrip(":"), bool(bullet), is_heading)
                lead_in, item_indent = lead_in.rstrip(":"), indent if bullet else None


def _blocks(text: str) -> list[str | list[str]]:
    """Return the lines, with the rows of each table in a list. What follows a question of the reply's own is left."""
    blocks: list[str | list[str]] = []
    text = _NUMBERED_IN_A_LINE.sub(lambda found: re.sub(r"(?:^|,? (?:and )?)(?=\(?\d\d?[.)] )", "\n", found[0]), text)
    rows = text.strip("\n").splitlines()
    for number, row in enumerate(rows):
        if _goes_on_with_exemplars(rows, number):
            break
        if row.count("|") < 2 or not row.lstrip().startswith("|"):
            blocks.append(row)
        elif blocks and isinstance(blocks[-1], list):
            blocks[-1].append(row)
        else:
            blocks.append([row])
    return blocks


def _goes_on_with_exemplars(rows: Sequence[str], number: int) -> bool:
    """Return whether a model that was shown exemplars starts on a next question here, after a bare answer."""
    if number < 2 or rows[number - 1].strip() or not rows[number].rstrip().endswith("?"):
        return False
    has_answered = not rows[number - 2].rstrip().endswith((":", "!", "?"))
    return has_answered and bool(re.match(r"Q\w*:|Wh|How|In |At |On |Of ", rows[number]))


def _table_lines(rows: Sequence[str], is_a_label: Callable[[str], bool]) -> Iterator[Line]:
    cells = [
        [plain_text(cell) for cell in row.strip().strip("|").split("|")] for row in rows if not _RULE.fullmatch(row)
    ]
    if len(cells) < 2:
        yield from (Line(cell) for row in cells for cell in row if cell)
        return
    header = [cell.lower() for cell in cells[0]]
    # A table may run the other way, with each row's role in one of its cells.
    places = (at for row in cells[1:] for at, cell in enumerate(row) if is_a_label(cell))
    labels_at = None if any(map(is_a_label, header)) else next(places, None)
    if len(header) == 2 and header[1] in ("", "value", "detail", "details", "answer", "information"):
        labels_at = 0
    for row in cells[1:]:
        labelled = list(zip(header, row, strict=False))
        if labels_at is not None and labels_at < len(row):
            labelled = [(row[labels_at].lower(), cell) for at, cell in enumerate(row) if at != labels_at]
        yield from (Line(cell, label, is_item=True) for label, cell in labelled if cell)


def _narrowed(lines: list[Line]) -> list[Line]:
    """Return the lines that are labelled as the answer; or if none is, all but those labelled as something else."""
    labelled = _last_run(lines, _FINAL_LABELS) or _last_run(lines, _ANSWER_LABELS)
    return labelled or [line for line in lines if line.label not in _ASIDE_LABELS]


def _last_run(lines: list[Line], labels: frozenset[str]) -> list[Line]:
    """Return the last lines in a row that have these labels. Where talk stands between two, the later corrects."""
    runs = [list(run) for has_label, run in groupby(lines, lambda line: line.label in labels) if has_label]
    return [line._replace(label="") for line in runs[-1]] if runs else []
