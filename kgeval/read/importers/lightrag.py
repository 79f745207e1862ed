"""The GraphML of LightRAG and nano-graphrag: undirected edges, with keywords and a description."""

from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.io.text import files_in, name_as_text, opening_of
from kgeval.model.claims import Capability
from kgeval.model.files import File, is_folder
from kgeval.model.imports import Imported
from kgeval.read.importers.graphml import GraphFile
from kgeval.read.importers.records import add_record


def recognises(path: File) -> bool:
    return bool(_graphs_in(path)) if is_folder(path) else "<graphml" in opening_of(path)


def read(path: File) -> Imported:
    if is_folder(path):
        found = _graphs_in(path)
        if len(found) != 1:
            listed = ", ".join(str(each.relative_to(path)) for each in found[:10])
            raise KgevalError(
                "does not hold just one .graphml file", f"Name the file itself{': ' * bool(found)}{listed}.", path
            )
        path = found[0]
    imported, file = Imported(frozenset({"anchors", "flags", "times", "direction"})), GraphFile(path)
    for edge, line in file.edges():
        data = {name: _plain(text) for name, text in file.data_of(edge).items()}
        keywords = data.get("keywords", "")
        predicate = keywords.split(",")[0] or "relatedTo"
        fields = {"s": _plain(edge.get("source")), "p": predicate, "o": _plain(edge.get("target"))}
        lacks = imported.lacks if keywords else frozenset[Capability]({*imported.lacks, "predicates"})
        add_record(imported, fields, name_as_text(path.name), line, lacks, f"{keywords}. {data.get('description', '')}")
    return imported


def _graphs_in(folder: Path) -> list[Path]:
    """With a workspace, LightRAG writes one folder down."""
    own = files_in(folder, (".graphml",))
    return own if len(own) == 1 else sorted(folder.glob("[!.]*/graph_chunk_entity_relation.graphml"))


def _plain(text: str | None) -> str:
    """Join a value's parts with commas, without the quotes that older versions keep round each."""
    return ", ".join(part.strip().strip('"') for part in (text or "").split("<SEP>"))
