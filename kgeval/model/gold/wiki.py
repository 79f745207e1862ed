"""The schema of a wiki's gold."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from kgeval.model.files import File
from kgeval.model.gold.claims import Text
from kgeval.model.gold.suite import Extensions
from kgeval.model.periods import Precision

WikiDimension = Literal["coverage", "accuracy", "citation", "organization", "retrieval", "idempotence", "support"]
Texts = tuple[Text, ...] | Text


def listed(texts: Texts) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else texts


class Check(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    notes: str = ""
    description: str = ""


class PageType(Check, frozen=True, kw_only=True):
    entity_name: Text
    expected_type: Text


class AliasesPreserved(Check, frozen=True, kw_only=True):
    entity_name: Text
    expected_aliases: Annotated[tuple[Text, ...], Meta(min_length=1)] | Text


class EventDate(Check, frozen=True, kw_only=True):
    entity_name: Text
    event_start: Text
    event_end: Text | None = None
    date_precision: Precision | None = None


class FactInWiki(Check, frozen=True, kw_only=True):
    claim_key: Text
    expected_value: Text
    expected_page: Text | None = None
    expected_citation_tokens: Texts = ()


class FactNotAsserted(Check, frozen=True, kw_only=True):
    claim_key: Text
    must_not_equal: Texts = ()
    must_not_contain: Texts = ()


class Sentence(Check, frozen=True, kw_only=True):
    claim: Text


class Relationship(Check, frozen=True, kw_only=True):
    subject: Text
    predicate: Text
    object: Text


class NoDuplicates(Check, frozen=True, kw_only=True):
    pass


class CorrectAnswer(Check, frozen=True, kw_only=True):
    must_contain: Texts = ()
    must_not_assert: Texts = ()
    expected_citation_tokens: Texts = ()


class Rubric(Check, frozen=True, kw_only=True):
    rubric: Text


CHECK_TYPES: dict[str, type[Check]] = {
    "page_type_correct": PageType,
    "aliases_preserved": AliasesPreserved,
    "event_date_correct": EventDate,
    "fact_in_wiki": FactInWiki,
    "fact_not_asserted": FactNotAsserted,
    "claim_in_wiki": Sentence,
    "claim_not_asserted": Sentence,
    "relationship_in_graph": Relationship,
    "no_duplicate_pages": NoDuplicates,
    "qa_correct_with_citations": CorrectAnswer,
    "llm_judge_rubric": Rubric,
}


class ItemFields(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """The fields of an item that kgeval uses. Others describe it, and are ignored."""

    id: Text
    type: str | None = None
    name: str | None = None
    aliases: Texts = ()
    source_docs: Texts = ()
    distractor_source: Texts = ()
    question: str | None = None
    expected_answer: Texts = ()
    designated_doc: str | None = None
    critical: bool = False


class WikiItem(Struct, frozen=True):
    fields: ItemFields
    checks: tuple[tuple[str, Check], ...]

    @property
    def document(self) -> str:
        return next(iter((*listed(self.fields.source_docs), *listed(self.fields.distractor_source))), "wiki")


class WikiSuite(Struct, frozen=True):
    items: tuple[WikiItem, ...]
    weights: dict[WikiDimension, float]
    gold_file: File
    corpus: Path | None
    extensions: Extensions
    unreviewed: bool = False
