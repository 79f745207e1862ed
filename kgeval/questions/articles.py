"""Fetch the corpus's articles."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from kgeval.clients.wikimedia import user_agent
from kgeval.clients.wikipedia import Wikipedia
from kgeval.formats.output import write_text
from kgeval.formats.text import composed, read_text
from kgeval.progress import progress
from kgeval.questions.article_text import ArticleText, parse_article
from kgeval.questions.files import read_lines, write_lines
from kgeval.questions.project import Project
from kgeval.questions.summary import Summary

_LONGEST_NAME = 200


def fetch_articles(project: Project, limit: int | None = None) -> Summary:
    """One request an article: text and links both come from its HTML, so they are of one revision."""
    config, titles = project.config, [article.title for article in project.corpus]
    wikipedia = Wikipedia(config.wikipedia, user_agent(config.contact), config.timeout, config.api_delay)
    wanted, absent = [title for title in titles[:limit] if not _html_file(project, title).exists()], []
    with progress("Fetching articles", len(wanted)) as advance:
        for title in wanted:
            if (html := wikipedia.html(title)) is None:
                absent.append({"title": title})
            else:
                write_text(_html_file(project, title), html)
            advance(1)
    path = project.folder / "articles.jsonl"
    write_lines(path, fetched_articles(project, titles).values())
    fetched, kept = len(wanted) - len(absent), len(titles[:limit]) - len(wanted)
    message = f"{fetched:,} articles fetched, {kept:,} already here, {len(absent):,} not found: {path}"
    return Summary(message, {"fetched": fetched, "kept": kept, "not_found": len(absent)}, {"not_found": absent})


def fetched_articles(project: Project, titles: Iterable[str]) -> dict[str, ArticleText]:
    """Those of articles.jsonl, and these titles' from their HTML. MUSART's rows have the text, but not the links."""
    path = project.folder / "articles.jsonl"
    rows = read_lines(path, ArticleText, "Delete it, and run fetch-articles.") if path.exists() else ()
    articles = {row.title: replace(row, content=composed(row.content)) for row in rows}
    for title in titles:
        row, html = articles.get(title), _html_file(project, title)
        if not (row and row.links) and html.exists():
            parsed = parse_article(title, read_text(html))
            articles[title] = replace(parsed, content=row.content) if row and row.content else parsed
    return articles


def _html_file(project: Project, title: str) -> Path:
    # To Wikipedia an underscore is a space, which leaves it free to stand for a slash.
    name = title.replace("_", " ").replace("/", "_")
    if len(name.encode()) > _LONGEST_NAME:
        name = f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
    return project.folder / "html" / f"{name}.html"
