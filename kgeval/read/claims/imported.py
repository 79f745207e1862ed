"""Share out another extractor's claims among documents."""

from collections.abc import Collection

from kgeval.model.claims import LOST_CLAIMS, Capability, Claim, Submission
from kgeval.model.files import File
from kgeval.model.imports import CAPABILITIES, Imported
from kgeval.model.output.results import Finding
from kgeval.read.documents import slug_of


def submissions_from(imported: Imported, path: File, name: str, known: Collection[str]) -> dict[str, Submission]:
    """A claim with no document goes to all of them, and so does each if the format's documents are not the suite's."""
    own = {slug for _, slug in imported.claims if slug}
    has_boundaries = not known or not own.isdisjoint(known)
    everywhere = sorted(known or own) or [slug_of(path)]
    shares: dict[str, list[Claim]] = {slug: [] for slug in everywhere if not own or not has_boundaries}
    for claim, slug in imported.claims:
        for each in [slug] if slug and has_boundaries else everywhere:
            shares.setdefault(each, []).append(claim)
    lacks = frozenset[Capability]({*imported.lacks, "syntax"})
    is_shared = not has_boundaries or any(slug is None for _, slug in imported.claims)
    partial = _with_losses(imported, shares)
    return {
        slug: Submission(
            slug,
            path.name,
            tuple(shares[slug]),
            lacks=lacks,
            format=name,
            spans_corpus=is_shared,
            may_lack_claims=slug in partial,
        )
        for slug in sorted(shares)
    }


def _with_losses(imported: Imported, shares: dict[str, list[Claim]]) -> set[str]:
    """Return the documents of which claims may be missing. A loss with no document may be any of its file's."""
    if not imported.claims and not imported.other_records:
        return set(shares)
    losses = [each for each in imported.findings if each.rule in LOST_CLAIMS]
    named = {each.document for each in losses if each.document in shares}
    # Where the format's documents are not these, a loss in one of them is in none by name.
    own = {slug for _, slug in imported.claims}
    files = {each.file for each in losses if each.document is None or own.isdisjoint(shares)}
    if not files <= {claim.file for claim, _ in imported.claims}:
        return set(shares)
    return {slug for slug, claims in shares.items() if slug in named or any(each.file in files for each in claims)}


def limits_of(imported: Imported, name: str) -> list[Finding]:
    missing = "; no ".join(text for capability, text in CAPABILITIES.items() if capability in imported.lacks)
    message = (
        f"Read as {name}, which has no {missing}. Checks that need them are skipped." if missing else f"Read as {name}."
    )
    return [Finding(rule="format_limits", severity="info", value=name, message=message)]
