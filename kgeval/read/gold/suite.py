"""Read a suite folder."""

import re
from pathlib import Path

from kgeval.bundled import FIXTURES
from kgeval.errors import KgevalError
from kgeval.io.syntax.structured import COMMA_REMEDY, StructuredFile
from kgeval.io.syntax.yaml_tree import Location
from kgeval.io.text import child_named, files_in, read_text
from kgeval.language.values.dates import DATE_REMEDY, is_ambiguous_date, parse_period, why_not_a_date
from kgeval.model.files import File
from kgeval.model.gold.claims import CHECK_OF_SECTION, Contradiction, Gold, GoldClaim, Identity, Item, Temporal, Trap
from kgeval.model.gold.lexicon import LexiconFile
from kgeval.model.gold.suite import Extensions, SourceFile, Suite

GOLD_NAMES = ("gold.yaml", "gold.yml", "gold.json")
_LEXICON_NAMES = ("lexicon.yaml", "lexicon.yml")
# [1,500, 2,500], but neither [1,2,3] nor [1, 2, 3].
_CUT_BY_COMMAS = re.compile(r"""values: *\[(?=[^]"']*\d,\d)[^]]*, """)


def claims_suite(file: StructuredFile) -> Suite:
    gold = file.convert(Gold)
    _check_items(gold, file)
    return Suite(gold, file.path, corpus_beside(file.path), extensions_beside(file.path))


def corpus_beside(gold: File) -> Path | None:
    return child_named(gold.parent, "corpus") if isinstance(gold, Path) else None


def read_lexicon(path: Path) -> LexiconFile:
    return StructuredFile(path).convert(LexiconFile)


def read_source(path: Path) -> SourceFile:
    return SourceFile(path, read_text(path))


def gold_file(path: Path) -> Path:
    """Return the gold file of a folder, or of a bundled suite that is given by its name."""
    if not path.exists() and len(path.parts) == 1 and (FIXTURES / path).is_dir():
        path = FIXTURES / path
    if not path.exists():
        raise KgevalError("no such suite", "Give a suite's folder or its gold file.", path)
    found = child_named(path, *GOLD_NAMES) if path.is_dir() else path
    if found is None:
        raise KgevalError("has no gold.yaml or gold.json", "Add one, or name the gold file itself.", path)
    return found


def extensions_beside(gold: File) -> Extensions:
    if not isinstance(gold, Path):
        return Extensions()
    folder = gold.parent
    lexicon = child_named(folder, *_LEXICON_NAMES)
    ontology_file = child_named(folder, "ontology.ttl")
    ontology = ontology_lexicon = None
    if ontology_file:
        from kgeval.graph.ontology import ontology_as_lexicon

        ontology = read_source(ontology_file)
        ontology_lexicon = ontology_as_lexicon(ontology)
    return Extensions(
        lexicon=read_lexicon(lexicon) if lexicon else None,
        ontology=ontology,
        ontology_lexicon=ontology_lexicon,
        queries=_sources(child_named(folder, "queries"), (".rq", ".sparql")),
        shapes=_sources(child_named(folder, "shapes"), (".ttl",)),
    )


def _sources(folder: Path | None, suffixes: tuple[str, ...]) -> tuple[SourceFile, ...]:
    return tuple(map(read_source, files_in(folder, suffixes))) if folder else ()


def _check_items(gold: Gold, file: StructuredFile) -> None:
    for slug, document in gold.documents.items():
        for section in CHECK_OF_SECTION:
            seen: set[str] = set()
            for index, item in enumerate(getattr(document, section)):
                location = ("documents", slug, section, index)
                if item.id in seen:
                    raise file.error(location, f"the id {item.id} is used twice", "Give each item its own.")
                seen.add(item.id)
                _check_item(item, location, file)


def _check_item(item: Item, location: Location, file: StructuredFile) -> None:
    if isinstance(item, Trap) and not (item.s or item.p or item.o):
        raise file.error(location, "this trap forbids every claim", "Give at least one of s, p and o.")
    if isinstance(item, GoldClaim):
        _check_form(item, location, file)
    if isinstance(item, Identity) and len(set(item.names)) < len(item.names):
        raise file.error(location, "a name is listed twice", "List each name once.")
    values = item.values if isinstance(item, Contradiction) else (getattr(item, "o", None) or "",)
    has_digit_group = len(values) > 2 and any(value.isdigit() and len(value) < 4 for value in values[1:])
    if has_digit_group and _CUT_BY_COMMAS.search(file.written_at((*location, "values"))):
        raise file.error(location, "commas cut its numbers apart", COMMA_REMEDY)
    if len(set(values)) < len(values):
        raise file.error(location, "a value is listed twice", "List each conflicting value once.")
    if ambiguous := next(filter(is_ambiguous_date, values), None):
        raise file.error(location, why_not_a_date(ambiguous), DATE_REMEDY)
    if isinstance(item, GoldClaim | Temporal):
        for time in (getattr(item, "at", None), item.valid_from, item.valid_to):
            if time and parse_period(time) is None:
                raise file.error(location, why_not_a_date(time), DATE_REMEDY)
        start, end = (parse_period(time or "") for time in (item.valid_from, item.valid_to))
        if start and end and end.end <= start.start:
            raise file.error(location, "`to` is before `from`", "Swap them.")


def _check_form(item: GoldClaim, location: Location, file: StructuredFile) -> None:
    missing = [key for key in "spo" if not getattr(item, key)]
    if item.text and (len(missing) < 3 or item.qualifiers):
        raise file.error(location, "this claim is both a sentence and a triple", "Give `text`, or s, p, o and q.")
    if missing and not item.text:
        raise file.error(location, f"'{missing[0]}' is missing", "Give s, p and o, or a sentence as `text`.")
