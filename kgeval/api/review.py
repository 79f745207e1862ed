"""`kgeval review`, as a function."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from kgeval.errors import KgevalError, require_one_of
from kgeval.evidence.listing import claims_to_label
from kgeval.io.in_memory import Documents, Input
from kgeval.model.evaluation import AssessedInput, Keep
from kgeval.model.files import AnyPath
from kgeval.model.judging import JudgeSettings
from kgeval.model.labels import DEFAULT_SAMPLE, LABELS, Label, LabelRow, drawn
from kgeval.model.listed_claims import ListedClaim
from kgeval.pipeline.evaluate import run_pipeline
from kgeval.pipeline.request import CheckRequest
from kgeval.read.labels import check_labels_name, read_labels
from kgeval.reports.labels import claim_cells, write_labels

# The characters of the source that are shown on each side of a passage, for each step of widening.
_AROUND = 400


class Review:
    """A random sample of a run's claims, and the file that holds their labels."""

    def __init__(self, claims: Sequence[ListedClaim], input: AssessedInput, path: Path, population: int) -> None:
        self.claims = tuple(claims)
        self.path = path
        self.population = population
        self._sources = input.sources

    @property
    def labels(self) -> dict[str, Label]:
        """The labels that the file now has for the sample, by the claim's id."""
        sampled = {each.id for each in self.claims}
        return {row.id: row.label for row in read_labels(self.path) if row.label and row.id in sampled}

    def label(self, id: str, label: Label | None) -> None:
        """Save a claim's label at once. None takes it away."""
        if label is not None:
            require_one_of(label, LABELS, "label")
        # Read again, so that what was entered in a spreadsheet meanwhile is kept.
        rows = read_labels(self.path)
        if all(row.id != id for row in rows):
            raise KgevalError(f"has no claim with the id {id}", "Run the review again, to restore its row.", self.path)
        write_labels(self.path, [replace(row, label=label) if row.id == id else row for row in rows])

    def passage(self, listed: ListedClaim, width: int = 1) -> tuple[str, str, str] | None:
        """Return the text before a claim's evidence, the evidence, and the text after it. None if it has no source."""
        evidence = listed.support.evidence if listed.support else None
        source = self._sources.get(evidence.document if evidence else listed.document)
        if source is None:
            return None
        start, end = (evidence.start, evidence.end) if evidence else (0, 0)
        reach = _AROUND * width
        return source.text[max(0, start - reach) : start], source.text[start:end], source.text[end : end + reach]


def review(
    input: Input,
    labels: AnyPath,
    *,
    docs: Documents | None = None,
    doc: AnyPath | None = None,
    from_format: str | None = None,
    map: Mapping[str, str] | None = None,
    sample: int | None = None,
    seed: int | None = None,
    judge: str | JudgeSettings | None = None,
) -> Review:
    """Draw a seeded random sample of a run's claims, and write a row for each to the `labels` file.

    What the file has already is kept, so a review resumes. By default, so are its seed and its size.
    """
    path = Path(labels)
    check_labels_name(path)
    if (sample is not None and sample < 1) or (seed is not None and seed < 0):
        raise KgevalError("the sample's size or its seed is too small", "Give a size from 1, and a seed from 0.")
    earlier = read_labels(path) if path.exists() else []
    options = {"docs": docs, "doc": doc, "from_format": from_format, "map": map, "judge": judge}
    assessed = run_pipeline(CheckRequest.of(input, gold=None, keep=Keep.CLAIMS, engine="native", **options)).input
    population = claims_to_label(assessed)
    if not population:
        raise KgevalError("the input has no claims to review", "`kgeval check` tells what it read there.")

    if seed is None:
        seed = next((row.seed for row in earlier if row.seed is not None), 0)
    size_so_far = sum(row.seed == seed and row.is_sampled for row in earlier)
    size = max(sample, size_so_far) if sample else size_so_far or DEFAULT_SAMPLE
    chosen = [population[each] for each in drawn(population, size, seed)]
    write_labels(path, _rows(chosen, earlier, seed))
    return Review(chosen, assessed, path, len(population))


def _rows(chosen: Sequence[ListedClaim], earlier: Sequence[LabelRow], seed: int) -> list[LabelRow]:
    """Return the sample's rows, and then the earlier ones that are not in it."""
    others = {row.id: row for row in earlier}
    rows = []
    for listed in chosen:
        row = others.pop(listed.id, LabelRow(listed.id, None))
        rows.append(replace(row, seed=seed, is_sampled=True, cells=row.cells | claim_cells(listed)))
    # Counting labels that this seed no longer draws would favour old claims over new ones.
    return rows + [replace(row, is_sampled=False) if row.seed == seed else row for row in others.values()]
