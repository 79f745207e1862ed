"""Gold as a plain table of triples."""

from collections import defaultdict
from typing import Any

from kgeval.errors import KgevalError
from kgeval.language.values.dates import DATE_REMEDY, is_ambiguous_date, why_not_a_date
from kgeval.model.files import File
from kgeval.model.gold.claims import DocumentGold, Gold, GoldClaim
from kgeval.model.gold.suite import Extensions, Suite
from kgeval.read.documents import slug_of
from kgeval.read.gold.suite import corpus_beside
from kgeval.read.importers.records import read_record
from kgeval.read.importers.triples import triple_rows


def table_suite(path: File) -> Suite:
    """Read rows as the gold claims G1, G2 and so on. With no `document` column, they are all one document's."""
    claims: dict[str, list[GoldClaim]] = defaultdict(list)
    for number, (line, row) in enumerate(triple_rows(path), 1):
        slug, claim = _gold_claim(row, f"G{number}", path, line)
        if claims and ("" in claims) != (not slug):
            raise KgevalError("only some rows name their document", "Fill it in on every row.", path, line)
        claims[slug].append(claim)
    if not claims:
        raise KgevalError("has no rows", "Add a triple under its header.", path)
    documents = {slug or slug_of(path): DocumentGold(claims=tuple(items)) for slug, items in claims.items()}
    return Suite(Gold(documents=documents), path, None if "" in claims else corpus_beside(path), Extensions())


def _gold_claim(row: dict[str, Any], id: str, path: File, line: int | None) -> tuple[str, GoldClaim]:
    if any(row.get(key) is None for key in "spo"):
        raise KgevalError("this row lacks its subject, predicate or object", "Fill it in, or delete it.", path, line)
    fields = {key: cell for key, cell in row.items() if key not in ("s_type", "o_type")}
    claim, slug, faults = read_record(fields | {"c": None}, path.name, line)
    if faults or claim is None:
        raise KgevalError("this row can't be read", faults[0].message, path, line)
    if claim.hypothesis:
        raise KgevalError("this row is a hypothesis", "Put it under `inferences` in a gold.yaml.", path, line)
    if is_ambiguous_date(claim.object.text):
        raise KgevalError(why_not_a_date(claim.object.text), DATE_REMEDY, path, line)
    return slug or "", GoldClaim(
        id=id,
        s=claim.subject.text,
        p=claim.predicate,
        o=claim.object.text,
        negated=claim.negated,
        valid_from=row["from"] if claim.valid_from else None,
        valid_to=row["to"] if claim.valid_to else None,
        qualifiers={role: term.text for role, term in claim.qualifiers},
        quote=claim.quote or "",
    )
