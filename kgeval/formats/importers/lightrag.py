"""The GraphML of LightRAG and nano-graphrag: undirected edges, with keywords and a description."""

import re
from pathlib import Path
from xml.etree import ElementTree

from kgeval.errors import KgevalError
from kgeval.formats.importers.records import add_record
from kgeval.formats.text import files_in, opening_of, read_text
from kgeval.model.imports import Imported


def recognises(path: Path) -> bool:
    return len(files_in(path, (".graphml",))) == 1 if path.is_dir() else "<graphml" in opening_of(path)


def read(path: Path) -> Imported:
    path = next(iter(files_in(path, (".graphml",))), path) if path.is_dir() else path
    imported = Imported(frozenset({"anchors", "flags", "times", "direction"}))
    text = re.sub(r"^\s*<\?xml[^>]*>", "", read_text(path))
    if "<!ENTITY" in text:
        raise KgevalError("declares XML entities, which GraphML has no use for", "Remove its DOCTYPE.", path)
    try:
        graph = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise KgevalError(f"is not valid GraphML: {error.msg}", "Export it again.", path, error.position[0]) from None
    keys = {key.get("id"): key.get("attr.name") for key in graph.iterfind("{*}key")}
    lines = iter([number for number, line in enumerate(text.split("\n"), 1) for _ in re.finditer(r"<edge\s", line)])
    for edge in graph.iterfind(".//{*}edge"):
        data = {keys.get(each.get("key")): _plain(each.text) for each in edge}
        keywords = data.get("keywords", "")
        fields = {
            "s": _plain(edge.get("source")),
            "p": keywords.split(",")[0] or "relatedTo",
            "o": _plain(edge.get("target")),
        }
        lacks = imported.lacks if keywords else imported.lacks | {"predicates"}
        add_record(imported, fields, path.name, next(lines, None), lacks, f"{keywords}. {data.get('description', '')}")
    return imported


def _plain(text: str | None) -> str:
    """Older versions keep quotes round each value."""
    return ", ".join(part.strip().strip('"') for part in (text or "").split("<SEP>"))
