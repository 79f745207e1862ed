"""Write the reference pages from the commands, queries and shapes themselves: `make docs`."""

import inspect
import re
from pathlib import Path

import click
from rdflib import RDF, SH, Graph

from kgeval.bundled import QUERIES, SHAPES
from kgeval.cli.main import main
from kgeval.graph.iris import shorten
from kgeval.graph.sparql.parameters import declared_parameters
from kgeval.graph.sparql.templates import QueryTemplate

NOTICE = "<!-- Written by `make docs`. Edit the source, not this page. -->"


def commands(command=main, path="kgeval"):
    """Every command and group, with the words that run it."""
    yield path, command
    for name, each in sorted(getattr(command, "commands", {}).items()):
        yield from commands(each, f"{path} {name}")


def table(header, rows):
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


def command_reference():
    yield from ("# Commands", "Each command's `--help` has its options and examples.")
    rows = []
    for name, command in sorted(main.commands.items()):
        purpose = " ".join(inspect.cleandoc(command.help).partition("\n\n")[0].split())
        arguments = command.collect_usage_pieces(click.Context(command))[1:]
        if isinstance(command, click.Group):
            arguments = ["|".join(sorted(command.commands))]
        rows.append((f"`{' '.join((name, *arguments))}`", purpose.partition(". ")[0].rstrip(".")))
    yield table(("kgeval", "does"), rows)


def query_reference():
    rows = []
    for path in sorted((QUERIES / "saved").glob("*.rq")):
        template = QueryTemplate(path.stem, path.read_text(encoding="utf-8"))
        parameters = " ".join(f"`{each}`" for each in declared_parameters(template))
        purpose = template.description.partition(". ")[0].rstrip(".")
        rows.append((f"[{path.stem}](../queries/saved/{path.name})", purpose, parameters))
    yield "# Queries"
    yield "Run one with [`kgeval query NAME`](store.md#queries). Each file's header says more."
    yield "The ASKs that decide checks are in [queries/](../queries), with headers too."
    yield table(("name", "finds", "parameters; optional in brackets"), rows)


def shape_reference():
    yield from ("# Shapes", "A shape's name is the rule of its findings. [`kgeval validate`](ci.md) runs them.")
    for path in sorted(SHAPES.glob("*.ttl")):
        text = path.read_text(encoding="utf-8")
        graph = Graph().parse(data=text)
        rows = [
            (
                f"`{shorten(shape).partition(':')[2]}`",
                "warning" if (shape, SH.severity, SH.Warning) in graph else "error",
                str(graph.value(shape, SH.message)),
            )
            for shape in sorted(graph.subjects(RDF.type))
        ]
        yield from (f"## [{path.name}](../shapes/{path.name})", re.match(r"# (.*)", text)[1])
        yield table(("shape", "severity", "message"), rows)


def pages():
    references = {"commands": command_reference, "queries": query_reference, "shapes": shape_reference}
    for name, parts in references.items():
        yield Path(__file__).with_name(f"{name}.md"), "\n\n".join(filter(None, (NOTICE, *parts()))) + "\n"


if __name__ == "__main__":
    for page, content in pages():
        page.write_text(content, encoding="utf-8")
