"""Fetch the corpus's articles."""

import hashlib
from pathlib import Path

from kgeval.clients.wikimedia import user_agent
from kgeval.clients.wikipedia import Wikipedia
from kgeval.formats.output import write_text
from kgeval.formats.text import read_text
from kgeval.progress import progress
from kgeval.questions.article_text import ArticleText, parse_article
from kgeval.questions.files import write_lines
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
    write_lines(path, filter(None, (fetched_article(project, title) for title in titles)))
    fetched, kept = len(wanted) - len(absent), len(titles[:limit]) - len(wanted)
    message = f"{fetched:,} articles fetched, {kept:,} already here, {len(absent):,} not found: {path}"
    return Summary(message, {"fetched": fetched, "kept": kept, "not_found": len(absent)}, {"not_found": absent})


def fetched_article(project: Project, title: str) -> ArticleText | None:
    path = _html_file(project, title)
    return parse_article(title, read_text(path)) if path.exists() else None


def _html_file(project: Project, title: str) -> Path:
    # To Wikipedia an underscore is a space, which leaves it free to stand for a slash.
    name = title.replace("_", " ").replace("/", "_")
    if len(name.encode()) > _LONGEST_NAME:
        name = f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
    return project.folder / "html" / f"{name}.html"
