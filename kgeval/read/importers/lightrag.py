"""The GraphML of LightRAG and nano-graphrag: undirected edges, with keywords and a description."""

import re
from xml.etree import ElementTree

from kgeval.errors import KgevalError
from kgeval.io.text import files_in, name_as_text, opening_of
from kgeval.io.xml_text import read_xml_text
from kgeval.model.claims import Capability
from kgeval.model.files import File, is_folder
from kgeval.model.imports import Imported
from kgeval.read.importers.records import add_record


def recognises(path: File) -> bool:
    return len(files_in(path, (".graphml",))) == 1 if is_folder(path) else "<graphml" in opening_of(path)


def read(path: File) -> Imported:
    if is_folder(path):
        if not recognises(path):
            raise KgevalError("does not hold just one .graphml file", "Name the file itself.", path)
        (path,) = files_in(path, (".graphml",))
    imported = Imported(frozenset({"anchors", "flags", "times", "direction"}))
    text, name = read_xml_text(path), name_as_text(path.name)
    try:
        graph = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise KgevalError(f"is not valid GraphML: {error.msg}", "Export it again.", path, error.position[0]) from None
    keys = {key.get("id"): key.get("attr.name") for key in graph.iterfind("{*}key")}
    lines = iter([number for number, line in enumerate(text.split("\n"), 1) for _ in re.finditer(r"<edge\s", line)])
    for edge in graph.iterfind(".//{*}edge"):
        data = {keys.get(each.get("key")): _plain(each.text) for each in edge}
        keywords = data.get("keywords", "")
        predicate = keywords.split(",")[0] or "relatedTo"
        fields = {"s": _plain(edge.get("source")), "p": predicate, "o": _plain(edge.get("target"))}
        lacks = imported.lacks if keywords else frozenset[Capability]({*imported.lacks, "predicates"})
        add_record(imported, fields, name, next(lines, None), lacks, f"{keywords}. {data.get('description', '')}")
    return imported


def _plain(text: str | None) -> str:
    """Join a value's parts with commas, without the quotes that older versions keep round each."""
    return ", ".join(part.strip().strip('"') for part in (text or "").split("<SEP>"))
