"""Wikipedia titles and their domains, from CSV or nested JSON."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from kgeval.errors import KgevalError
from kgeval.io.syntax.table import read_table
from kgeval.io.text import opening_of
from kgeval.questions.folder.files import read_json, read_lines
from kgeval.questions.name_keys import tidy
from kgeval.reports.plain_text import counted

_REMEDY = "A corpus is a CSV with the columns title and category, or JSON objects with lists of titles as leaves."
# The navigation links of Wikipedia's lists of good articles, which MUSART's corpus has.
_NOT_A_DOMAIN = "Contents"

_log = logging.getLogger(__name__)


class Article(Struct, frozen=True, omit_defaults=True):
    title: str
    category_path: tuple[str, ...]
    category: str
    popularity: float | None = None


def read_corpus(path: Path) -> list[Article]:
    articles: dict[str, Article] = {}
    repeated, navigation = [], 0
    for article in _listed(path):
        if article.category == _NOT_A_DOMAIN:
            navigation += 1
            continue
        if articles.pop(article.title, None):
            repeated.append(article.title)
        articles[article.title] = article
    if navigation:
        _log.warning("%s: the category '%s' is left out, with %s.", path, _NOT_A_DOMAIN, counted(navigation, "title"))
    if repeated:
        count = counted(len(repeated), "title")
        _log.warning("%s repeats %s, such as '%s'. The last listing counts.", path, count, repeated[0])
    if not articles:
        raise KgevalError("lists no article", _REMEDY, path)
    return list(articles.values())


def _listed(path: Path) -> Iterator[Article]:
    suffix = path.suffix.lower()
    if suffix == ".jsonl":
        return read_lines(path, Article, "A line has title, category_path and category, as collect writes them.")
    if suffix == ".json" or opening_of(path).lstrip().startswith("{"):
        return _from_tree(read_json(path, dict[str, Any], _REMEDY), path)
    return _from_table(path)


def _from_table(path: Path) -> Iterator[Article]:
    for line, cells in read_table(path, "title", "category").rows:
        title, category = tidy(cells["title"]), tidy(cells["category"])
        if not title:
            _log.warning("%s:%d has no title, and is left out.", path, line)
        elif not category:
            raise KgevalError(f"'{title}' has no category", "Give it one, or remove the row.", path, line)
        else:
            yield Article(title, (category,), category, _popularity(cells.get("popularity", ""), path, line))


def _popularity(written: str, path: Path, line: int | None) -> float | None:
    if not written.strip():
        return None
    if not re.fullmatch(r"[0-9]{1,18}(?:\.[0-9]+)?", written.strip()):
        remedy = "Write a number with no separators, such as 12500, or leave the cell empty."
        raise KgevalError(f"the popularity '{written}' is not a number", remedy, path, line)
    return float(written)


def _from_tree(tree: dict[str, Any], path: Path) -> Iterator[Article]:
    waiting: list[tuple[tuple[str, ...], Any]] = [((), tree)]
    while waiting:
        keys, branch = waiting.pop()
        if isinstance(branch, dict):
            waiting += (((*keys, tidy(key)), each) for key, each in reversed(branch.items()))
            continue
        entries = branch if isinstance(branch, list) else [None]
        titles = [tidy(each) for each in entries if isinstance(each, str) and each.strip()]
        if len(titles) < len(entries):
            _log.warning("%s: under %s, what is not a title in a list is left out.", path, " > ".join(keys))
        yield from (Article(title, keys, keys[:2][-1]) for title in titles)
