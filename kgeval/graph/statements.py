"""The statements of RDF files, each with its file and line. No validator keeps those, so the files are read again."""

import hashlib
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from propcache import cached_property
from pyoxigraph import BlankNode, DefaultGraph, Quad, RdfFormat, parse
from rdflib import BNode, Graph, Literal
from rdflib.term import Node

from kgeval.graph.rdflib_graphs import BASE, as_rdflib_reads, rdflib_term
from kgeval.io.syntax.json_ld import LINES, line_of_key, with_lines
from kgeval.io.syntax.rdf_files import refuse_deep_triple_terms
from kgeval.io.text import read_text
from kgeval.model.gold.suite import SourceFile

_NO_STATEMENT = re.compile(r"(?i)[\s.;,\])}]*(?:#.*|@?(?:prefix|base)\s.*)?")
_BLANK = re.compile(r"(?:^|> )_:(\S+)(?= <|$)")


class Place(NamedTuple):
    source: SourceFile
    line: int | None = None


class _LineByLine(io.RawIOBase):
    """Hands the parser one line at a time, so that `number` is where it stands when it gives a statement."""

    def __init__(self, content: bytes) -> None:
        self._lines, self.number = io.BytesIO(content), 1
        self._has_ended = False

    def read(self, size: int = -1) -> bytes:
        line = self._lines.readline(size)
        self.number += self._has_ended and bool(line)
        self._has_ended = line.endswith(b"\n")
        return line


class Statements:
    def __init__(self, sources: Sequence[SourceFile]) -> None:
        self.sources = sources
        # As N-Triples, without the full stop; and for each, the number of its source and the line where it ends.
        self.triples: list[str] = []
        self.origins: list[tuple[int, int]] = []
        self.in_named_graphs: list[str] = []
        # For each node of JSON-LD, the lines of its keys.
        self.keys: dict[str, list[str]] = defaultdict(list)
        # Oxigraph refuses a few files that rdflib reads. Their statements are then known only up to the fault.
        self.are_whole = True
        for number, source in enumerate(sources):
            try:
                self._read(number, source)
            except SyntaxError:
                self.are_whole = False

    @cached_property
    def blank_labels(self) -> list[str]:
        return sorted({label for each in self.triples if "_:" in each for label in _BLANK.findall(each)})

    def locator(self, nodes: Iterable[Node | None], graph: Graph | None = None) -> "Locator":
        """Return what finds the statements about these nodes. `graph` is where the blank ones are from, if not here."""
        return Locator(self, [each for each in nodes if each is not None], graph)

    def _read(self, number: int, source: SourceFile) -> None:
        form = RdfFormat.from_media_type(source.media_type)
        is_json = form == RdfFormat.JSON_LD
        content = (with_lines(source.text, read_text(source.path)) if is_json else source.text).encode()
        refuse_deep_triple_terms(content, source.path)
        reader: Any = _LineByLine(content)
        has_graphs, has_lines = bool(form and form.supports_datasets), not is_json and form != RdfFormat.RDF_XML
        for quad in parse(reader, form, base_iri=BASE, rename_blank_nodes=True):
            if is_json and quad.predicate.value == LINES:
                self.keys[str(quad.subject)].append(str(getattr(quad.object, "value", "")))
                continue
            is_named = has_graphs and not isinstance(quad.graph_name, DefaultGraph)
            if is_named:
                self.in_named_graphs.append(str(quad))
            self.triples.append(str(quad.triple if is_named else quad))
            self.origins.append((number, reader.number if has_lines else 0))


class Locator:
    def __init__(self, statements: Statements, nodes: Sequence[Node], graph: Graph | None) -> None:
        self._statements, self._own = statements, Graph()
        self._graph = self._own if graph is None else graph
        self._lines: dict[int, list[str]] = {}
        self._about: dict[Node, list[tuple[int, Node, Node]]] = defaultdict(list)
        self._mentions: dict[Node, list[int]] = defaultdict(list)
        wanted = {f"<{each}>" for each in nodes if not isinstance(each, Literal)}
        has_blanks = any(isinstance(each, BNode) for each in nodes)
        has_literals = any(isinstance(each, Literal) for each in nodes)
        chosen: list[int] = []
        mentioned: dict[str, int] = {}
        for at, each in enumerate(statements.triples):
            subject, _, value = each.split(" ", 2)
            if subject in wanted or (has_blanks and "_:" in each) or (has_literals and value[0] == '"'):
                chosen.append(at)
            elif value in wanted:
                # A node with no statement of its own is placed where it is first named.
                mentioned.setdefault(value, at)
        chosen = sorted({*chosen, *mentioned.values()})
        text = "".join(f"{statements.triples[at]} .\n" for at in chosen)
        for at, quad in zip(chosen, parse(text, RdfFormat.N_TRIPLES), strict=True):
            self._add(at, quad, has_blanks)
        blanks = (each for each in {*self._about, *self._mentions} if isinstance(each, BNode))
        self._twins = {fingerprint(each, self._own): each for each in sorted(blanks, key=self._first_use, reverse=True)}

    def fingerprint(self, node: Node) -> str:
        return fingerprint(node, self._graph)

    def place(self, focus: Node | None, path: Node | None = None, value: Node | None = None) -> Place:
        """Return the place of the statement that gives the focus node that value, or else of the node itself."""
        node, value = self._here(focus), self._here(value)
        about = self._about.get(node, []) if node is not None else []
        on_path = [each for each in about if each[1] == path]
        exact = [each for each in (on_path if path else about) if value is not None and _key(each[2]) == _key(value)]
        if found := exact or (on_path[-1:] if value is None else on_path):
            at, predicate, own = found[0]
            starts_a_node = isinstance(own, BNode) and own in self._about
            return self._at(self._about[own][0][0] if starts_a_node else at, node, predicate, starts_a_node)
        if about:
            first = about[0][2]
            at = self._about[first][0][0] if isinstance(first, BNode) and first in self._about else about[0][0]
            return self._at(min(at, about[0][0]), node, None, from_its_start=True)
        mentions = self._mentions.get(node, []) if node is not None else []
        return self._at(mentions[0], None, None, False) if mentions else Place(self._statements.sources[0])

    def _add(self, at: int, quad: Quad, keep_in_graph: bool) -> None:
        if not hasattr(quad.object, "value"):
            return
        subject, predicate, value = (rdflib_term(each) for each in (quad.subject, quad.predicate, quad.object))
        self._about[subject].append((at, predicate, value))
        self._mentions[as_rdflib_reads(value)].append(at)
        if keep_in_graph and (isinstance(quad.subject, BlankNode) or isinstance(quad.object, BlankNode)):
            self._own.add((subject, predicate, value))

    def _first_use(self, node: Node) -> int:
        return self._about[node][0][0] if node in self._about else self._mentions[node][0]

    def _here(self, node: Node | None) -> Node | None:
        is_foreign = isinstance(node, BNode) and self._graph is not self._own
        return self._twins.get(self.fingerprint(node)) if node is not None and is_foreign else node

    def _at(self, at: int, node: Node | None, predicate: Node | None, from_its_start: bool) -> Place:
        number, line = self._statements.origins[at]
        source = self._statements.sources[number]
        if not line:
            subject = node.n3() if node is not None else self._statements.triples[at].partition(" ")[0]
            return Place(source, line_of_key(self._statements.keys.get(subject, []), str(predicate or "")))
        if number not in self._lines:
            self._lines[number] = source.text.split("\n")
        before = self._statements.origins[at - 1] if at else (-1, 0)
        # The parser gives a statement once it has seen what follows, and a node starts after the statement before.
        since = range(min(before[1] + 1, line) if before[0] == number else 1, line + 1)
        lines = [each for each in since if not _NO_STATEMENT.fullmatch(self._lines[number][each - 1])]
        return Place(source, (lines[0] if from_its_start else lines[-1]) if lines else line)


def fingerprint(node: Node, graph: Graph) -> str:
    """Return what tells a blank node from others, whatever its label: its own statements, and those that lead to it."""

    def said() -> Iterator[str]:
        yield from (f"{role} {_key(value)}" for role, value in graph.predicate_objects(node))
        for above, role in graph.subject_predicates(node):
            yield f"{_key(above)} {role}"
            if isinstance(above, BNode):
                yield from (f"{_key(further)} {step} {role}" for further, step in graph.subject_predicates(above))

    return hashlib.sha256("\n".join(sorted(set(said()))).encode(errors="replace")).hexdigest()[:16]


def _key(term: Node) -> str:
    return "[]" if isinstance(term, BNode) else str(as_rdflib_reads(term))
