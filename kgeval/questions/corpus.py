"""Wikipedia titles and their domains, from CSV or nested JSON."""

import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct

from kgeval.errors import KgevalError
from kgeval.formats.table import read_table
from kgeval.questions.files import read_json, read_lines

_REMEDY = "A corpus is a CSV with the columns title and category, or JSON objects with lists of titles as leaves."

_log = logging.getLogger(__name__)


class Article(Struct, frozen=True):
    title: str
    category_path: tuple[str, ...]
    category: str


def read_corpus(path: Path) -> list[Article]:
    if path.suffix.lower() in (".csv", ".tsv"):
        listed = list(_from_table(path))
    elif path.name == "corpus.jsonl":
        listed = list(read_lines(path, Article, _REMEDY))
    else:
        listed = list(_from_tree(read_json(path, dict[str, Any], _REMEDY), (), path))
    articles: dict[str, Article] = {}
    repeated = []
    for article in (each for each in listed if each.category != "Contents" and each.title.strip()):
        if articles.pop(article.title, None):
            repeated.append(article.title)
        articles[article.title] = article
    if repeated:
        _log.warning("%s repeats %d titles, such as %s. The last listing counts.", path, len(repeated), repeated[:3])
    if not articles:
        raise KgevalError("lists no article", _REMEDY, path)
    return list(articles.values())


def _from_table(path: Path) -> Iterator[Article]:
    for line, cells in read_table(path, "title", "category").rows:
        title, category = cells["title"].strip(), cells["category"].strip()
        if title and not category:
            raise KgevalError(f"'{title}' has no category", "Give it one, or remove the row.", path, line)
        if not title:
            _log.warning("%s:%d has no title, and is left out.", path, line)
        yield Article(title, (category,), category)


def _from_tree(tree: Any, keys: tuple[str, ...], path: Path) -> Iterator[Article]:
    if isinstance(tree, dict):
        for key, branch in tree.items():
            yield from _from_tree(branch, (*keys, key), path)
        return
    titles = [title for title in tree if isinstance(title, str)] if isinstance(tree, list) else []
    if not isinstance(tree, list) or len(titles) < len(tree):
        _log.warning("%s: under %s, what is not a title in a list is left out.", path, " > ".join(keys))
    yield from (Article(title, keys, keys[:2][-1]) for title in titles)
