"""Gold as a plain table of triples."""

from collections import defaultdict
from pathlib import Path

from kgeval.errors import KgevalError
from kgeval.formats.documents import slug_of
from kgeval.formats.importers.triples import triple_rows
from kgeval.formats.text import child_named, composed
from kgeval.model.gold import DocumentGold, Gold, GoldClaim
from kgeval.model.periods import DATE_REMEDY, is_ambiguous_date, why_not_a_date
from kgeval.model.suite import Extensions, Suite


def table_suite(path: Path) -> Suite:
    """Rows are numbered G1, G2 and so on. With no `document` column, they are all one document's."""
    claims = defaultdict(list)
    for number, (line, row) in enumerate(triple_rows(path), 1):
        if not all(isinstance(row.get(key), str) for key in "spo"):
            raise KgevalError(
                "this row lacks its subject, predicate or object", "Fill it in, or delete it.", path, line
            )
        if is_ambiguous_date(row["o"]):
            raise KgevalError(why_not_a_date(row["o"]), DATE_REMEDY, path, line)
        negated = str(row.get("not")).lower() in ("true", "yes", "1")
        subject, predicate, value = (composed(row[key]) for key in "spo")
        claims[composed(row.get("doc") or "")].append(
            GoldClaim(id=f"G{number}", s=subject, p=predicate, o=value, negated=negated)
        )
    if not claims:
        raise KgevalError("has no rows", "Add a triple under its header.", path)
    documents = {slug or slug_of(path): DocumentGold(claims=tuple(items)) for slug, items in claims.items()}
    return Suite(
        Gold(documents=documents), path, None if "" in claims else child_named(path.parent, "corpus"), Extensions()
    )
