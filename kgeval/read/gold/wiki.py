"""Read a wiki's gold, and the answers that its questions got."""

import difflib
from collections.abc import Collection, Iterator
from typing import Annotated, Any

from msgspec import Meta, Struct

from kgeval.errors import choose_from
from kgeval.io.syntax.structured import StructuredFile
from kgeval.io.syntax.yaml_tree import Location
from kgeval.language.values.dates import DATE_REMEDY, is_ambiguous_date, parse_period, why_not_a_date
from kgeval.model.files import File
from kgeval.model.gold import wiki as schema
from kgeval.model.gold.wiki import CHECK_TYPES, Check, ItemFields, WikiDimension, WikiItem, WikiSuite
from kgeval.model.wiki import WikiAnswer
from kgeval.read.gold.suite import corpus_beside, extensions_beside

SECTIONS = ("expected_entities", "expected_facts", "expected_relationships", "known_distractors", "canned_questions")
_SETTINGS = ("schema_version", "weights", "unreviewed")
_KEYS = (*SECTIONS, "idempotence", *_SETTINGS)


class _Settings(Struct):
    schema_version: str = "1.0"
    unreviewed: bool = False
    weights: dict[WikiDimension, Annotated[float, Meta(ge=0, le=1000)]] = {}


def is_wiki_gold(file: StructuredFile) -> bool:
    telling = {*SECTIONS, "idempotence", "schema_version"}
    return isinstance(file.data, dict) and "documents" not in file.data and not telling.isdisjoint(file.data)


def wiki_suite(file: StructuredFile) -> WikiSuite:
    for key, value in file.data.items():
        # A note about the file is harmless; a misspelt section would lose its checks.
        if key not in _KEYS and (difflib.get_close_matches(key.lower(), _KEYS, cutoff=0.8) or "'check" in repr(value)):
            raise file.error((key,), f"unknown key '{key}'", choose_from(key.lower(), _KEYS, "keys"))
    settings = file.convert_part({key: file.data[key] for key in _SETTINGS if key in file.data}, _Settings, ())
    if settings.schema_version.partition(".")[0] != "1":
        raise file.error(("schema_version",), f"schema {settings.schema_version} is not known", "kgeval reads 1.0.")
    items: dict[str, WikiItem] = {}
    for location, value in _entries(file):
        item = _item(file, location, value)
        if items.setdefault(item.fields.id, item) is not item:
            raise file.error(location, f"the id {item.fields.id} is used twice", "Give each item its own.")
    if not any(item.checks for item in items.values()):
        raise file.error((), "has no checks", "Give each item a list of `checks`.")
    corpus, extensions = corpus_beside(file.path), extensions_beside(file.path)
    return WikiSuite(tuple(items.values()), settings.weights, file.path, corpus, extensions, settings.unreviewed)


def read_wiki_answers(path: File) -> dict[str, WikiAnswer]:
    file = StructuredFile(path)
    if not isinstance(file.data, dict):
        raise file.error((), "is not a map of answers", 'Write {"QUESTION-ID": "the answer", …}.')
    return {key: _answer(file, key, value) for key, value in file.data.items()}


def _answer(file: StructuredFile, question: str, value: Any) -> WikiAnswer:
    given = {key.lower(): item for key, item in value.items()} if isinstance(value, dict) else {"answer": value}
    if given and given.keys().isdisjoint(("answer", "error")):
        raise file.error((question,), "the key 'answer' is missing", 'Give text, or {"answer", "citations"}.')
    _refuse_misspelt(file, (question,), given, "citations")
    return file.convert_part(given, WikiAnswer, (question,))


def _entries(file: StructuredFile) -> Iterator[tuple[Location, Any]]:
    for section in SECTIONS:
        entries = file.data.get(section) or []
        if not isinstance(entries, list):
            raise file.error((section,), "expected a list", "Put its items in [ ].")
        yield from (((section, index), entry) for index, entry in enumerate(entries))
    if file.data.get("idempotence"):
        yield ("idempotence",), file.data["idempotence"]


def _item(file: StructuredFile, location: Location, value: Any) -> WikiItem:
    fields = file.convert_part(value, ItemFields, location)
    if "checks" not in value and "check" not in value:
        raise file.error(location, f"{fields.id} has no checks", 'Give it `checks`, a list of {"type": …}.')
    checks = []
    for key in ("checks", "check"):
        given = value.get(key) or []
        if isinstance(given, list):
            checks += [_check(file, (*location, key, index), check, fields, value) for index, check in enumerate(given)]
        else:
            checks.append(_check(file, (*location, key), given, fields, value))
    if any(isinstance(check, schema.CorrectAnswer) and not check.must_contain for _, check in checks):
        _refuse_misspelt(file, location, value, "expected_answer")
    return WikiItem(fields, tuple(checks))


def _refuse_misspelt(file: StructuredFile, location: Location, given: Collection[str], key: str) -> None:
    """Raise if `key` is misspelt. Other unknown keys are taken for notes, but the verdict hangs on this one."""
    if key not in given and (near := difflib.get_close_matches(key, given, cutoff=0.85)):
        raise file.error((*location, near[0]), f"unknown key '{near[0]}'", f"Did you mean '{key}'?")


def _check(file: StructuredFile, location: Location, value: Any, item: ItemFields, written: Any) -> tuple[str, Check]:
    given = dict(value) if isinstance(value, dict) else {"type": value}
    kind, nested = str(given.pop("type", "")), given.pop("params", None) or {}
    if kind not in CHECK_TYPES:
        raise file.error(location, f"unknown check type '{kind}'", choose_from(kind, CHECK_TYPES, "types"))
    if not isinstance(nested, dict) or any(given[key] != nested[key] for key in given.keys() & nested.keys()):
        raise file.error(location, "`params` is not a map, or differs from a parameter beside it", "Give each once.")
    struct = CHECK_TYPES[kind]
    of_the_item = {"entity_name": item.name, "expected_type": item.type, "expected_aliases": item.aliases}
    # An item about a false claim may give the true one too.
    of_the_item["claim"] = (kind == "claim_not_asserted" and written.get("false_claim")) or written.get("claim")
    defaults = {key: default for key, default in of_the_item.items() if default and key in struct.__struct_fields__}
    check = file.convert_part(defaults | given | nested, struct, location)
    if problem := _fault(check, item):
        raise file.error(location, *problem)
    return kind, check


def _fault(check: Check, item: ItemFields) -> tuple[str, str] | None:
    match check:
        case schema.FactNotAsserted(must_not_equal=(), must_not_contain=()):
            return "this check forbids nothing", "Give must_not_equal or must_not_contain."
        case schema.FactInWiki(expected_value=value) if is_ambiguous_date(value):
            return why_not_a_date(value), DATE_REMEDY
        case schema.EventDate(event_start=date) if date and not parse_period(date):
            return why_not_a_date(date), DATE_REMEDY
        case schema.EventDate(event_end=date) if date and not parse_period(date):
            return why_not_a_date(date), DATE_REMEDY
        case schema.CorrectAnswer() | schema.Rubric() if not item.question:
            return "this check is of an answer, and its item has no question", "Give it a `question`."
    return None
