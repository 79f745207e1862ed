"""Fetch the corpus's articles."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from kgeval.io.http.contact import user_agent
from kgeval.io.output import write_text
from kgeval.io.text import composed, read_text
from kgeval.progress import progress
from kgeval.questions.folder.files import read_lines, write_lines
from kgeval.questions.folder.workspace import Workspace
from kgeval.questions.sources.article_text import ArticleText, parse_article
from kgeval.questions.sources.wikipedia import Wikipedia
from kgeval.questions.summary import Summary
from kgeval.reports.plain_text import counted

_LONGEST_NAME = 200
# What some file system would refuse, hide, or take for a path or a device.
_UNSAFE = re.compile(r'(?i)[\x00-\x1f\\:*?"<>|]|^\.|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)')


def fetch_articles(workspace: Workspace, limit: int | None) -> Summary:
    """Fetch each missing article in one request: text and links both come from its HTML, and so one revision."""
    config, titles = workspace.config, [article.title for article in workspace.corpus]
    wikipedia = Wikipedia(config.wikipedia, user_agent(config.contact), config.timeout, config.api_delay)
    files = _html_files(workspace, titles)
    wanted, absent = [title for title in titles[:limit] if not files[title].exists()], []
    with progress("Fetching articles", len(wanted)) as advance:
        for title in wanted:
            if (html := wikipedia.html(title)) is None:
                absent.append({"title": title})
            else:
                write_text(files[title], html)
            advance(1)
    path = workspace.folder / "articles.jsonl"
    write_lines(path, fetched_articles(workspace, titles).values())
    fetched, kept = len(wanted) - len(absent), len(titles[:limit]) - len(wanted)
    message = f"{counted(fetched, 'article')} fetched, {kept:,} already here, {len(absent):,} not found: {path}"
    return Summary(message, {"fetched": fetched, "kept": kept, "not_found": len(absent)}, {"not_found": absent})


def fetched_articles(workspace: Workspace, titles: Iterable[str]) -> dict[str, ArticleText]:
    """Return the articles of articles.jsonl, and these titles' from their HTML. MUSART's rows have no links."""
    path = workspace.folder / "articles.jsonl"
    rows = read_lines(path, ArticleText, "Delete it, and run fetch-articles.") if path.exists() else ()
    articles = {row.title: replace(row, content=composed(row.content)) for row in rows}
    for title, html in _html_files(workspace, titles).items():
        row = articles.get(title)
        if not (row and row.links) and html.exists():
            parsed = parse_article(title, read_text(html))
            articles[title] = replace(parsed, content=row.content) if row and row.content else parsed
    return articles


def _html_files(workspace: Workspace, titles: Iterable[str]) -> dict[str, Path]:
    """Return each title's file: named as MUSART names it, where that is safe on any system; else with a hash."""
    # "Red Meat" and "Red meat" are two articles, but one file on macOS and Windows.
    alike = Counter(_plain_name(article.title).casefold() for article in workspace.corpus)
    files = {}
    for title in titles:
        name = _plain_name(title)
        if _UNSAFE.search(name) or len(name.encode()) > _LONGEST_NAME or alike[name.casefold()] > 1:
            name = re.sub(r"\W", "_", name[:40]) + "-" + hashlib.sha256(title.encode()).hexdigest()[:16]
        files[title] = workspace.folder / "html" / f"{name}.html"
    return files


def _plain_name(title: str) -> str:
    # To Wikipedia an underscore is a space, which leaves it free to stand for a slash.
    return title.replace("_", " ").replace("/", "_")
