"""Write a first config."""

import json
import os
from collections import Counter
from pathlib import Path
from string import Template

from kgeval.errors import KgevalError
from kgeval.io.http.contact import user_agent
from kgeval.io.output import write_text
from kgeval.io.text import child_named, read_text
from kgeval.questions.config import DATA, Config, SaliencySettings, SelectSettings
from kgeval.questions.sources.corpus import read_corpus
from kgeval.questions.summary import Summary
from kgeval.reports.plain_text import counted

# About the size of the corpus that MUSART's thresholds were chosen for.
_FULL_SIZE = 25_000


def init(path: Path, corpus: Path | None, contact: str | None, work_dir: Path | None) -> Summary:
    if path.exists():
        raise KgevalError("already exists", "Edit it, or give --config another name.", path)
    if path.suffix.lower() == ".json":
        raise KgevalError("would hold YAML, for the sake of its comments", "Give a name that ends in .yaml.", path)
    if contact is not None:
        user_agent(contact)
    if corpus is None and path.parent.is_dir():
        corpus = child_named(path.parent, "corpus.csv", "corpus.json")
    if corpus is None:
        raise KgevalError("there is no corpus.csv or corpus.json beside it", "Name one: init --corpus FILE.", path)
    sizes = Counter(article.category for article in read_corpus(corpus))
    scale = min(1, sizes.total() / _FULL_SIZE)

    def scaled(default: int, least: int) -> int:
        return max(least, round(default * scale))

    few = min(5, max(1, sizes.total() // 10))
    thresholds = {
        "min_category_items": scaled(SaliencySettings().min_category_items, few),
        "min_relation_items": scaled(SaliencySettings().min_relation_items, few),
        "min_relation_items_post": scaled(SelectSettings().min_relation_items_post, few),
        "min_multi_valued": scaled(SelectSettings().min_multi_valued, 1),
    }
    text = Template(read_text(DATA / "config.yaml")).substitute(
        thresholds,
        corpus=_written(corpus, path),
        work_dir=_written(work_dir, path) if work_dir else Config().work_dir,
        contact=json.dumps(contact, ensure_ascii=False),
        titles=f"{sizes.total():,}",
    )
    write_text(path, text)
    following = "Run collect, then run." if contact else "Set `contact` in it; then run collect, then run."
    message = f"Wrote {path}, for {counted(sizes.total(), 'title')} in {counted(len(sizes), 'domain')}. {following}"
    return Summary(message, {"titles": sizes.total(), **thresholds})


def _written(path: Path, config: Path) -> str:
    return json.dumps(Path(os.path.relpath(path, config.parent)).as_posix(), ensure_ascii=False)
