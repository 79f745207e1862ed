"""The settings of a benchmark: MUSART's keys, and some more."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from kgeval.errors import KgevalError
from kgeval.formats.structured import StructuredFile

DATA = Path(__file__).parent / "data"
BUNDLED = "bundled"
SNAPSHOT_KEYS = ("triples", "title2qid", "aliases", "pid2label")

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Share = Annotated[float, Meta(ge=0, le=1)]


class _Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class SaliencySettings(_Section, frozen=True):
    min_category_items: Count = 100
    min_relation_items: Count = 50
    generic_relations: str | None = BUNDLED
    top_k: Positive = 30
    n_iter: Positive = 50
    damping_factor: Annotated[float, Meta(gt=0, lt=1)] = 0.999
    solver: Literal["piteration", "lanczos", "RH", "bicgstab"] = "piteration"
    threshold: Amount = 0.1
    measure: Literal["pagerank", "lift"] = "pagerank"
    min_lift: Amount = 1.5


class SelectSettings(_Section, frozen=True):
    categories: tuple[str, ...] | None = None
    min_relation_items_post: Count = 105
    min_multi_valued: Count = 100
    exclude_pairs: tuple[tuple[str, str], ...] = ()
    cardinality: Literal["count", "share"] = "count"
    max_odd_share: Share = 0.1
    drop_ended: bool = False


class BuildSettings(_Section, frozen=True):
    templates: str | None = None
    template_llm: Literal["auto", "none", "gemini", "anthropic", "openai"] = "auto"
    template_model: str | None = None
    base_url: str | None = None
    n_icl: Count = 5
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0


class AugmentSettings(_Section, frozen=True):
    model_id: str = "gemini-3.1-flash-lite"
    base_url: str | None = None
    max_char_buffer: Annotated[int, Meta(ge=100)] = 200_000
    tier1_only: bool = True
    submention_pass: bool = True
    max_workers: Positive = 8
    # For a million tokens.
    input_price: Amount | None = None
    output_price: Amount | None = None


class Config(_Section, frozen=True):
    corpus: str | None = None
    work_dir: str = "output"
    triples: str | None = None
    title2qid: str | None = None
    aliases: str | None = None
    pid2label: str | None = None
    contact: str | None = None
    endpoint: str = "https://query.wikidata.org/sparql"
    wikipedia: str = "https://en.wikipedia.org"
    api_delay: Amount = 0.5
    timeout: Annotated[float, Meta(ge=1, le=3600)] = 65
    batch_size: Positive = 50
    saliency: SaliencySettings = SaliencySettings()
    select: SelectSettings = SelectSettings()
    build: BuildSettings = BuildSettings()
    augment: AugmentSettings = AugmentSettings()


def read_config(path: Path) -> Config:
    """Paths written in the file are taken from its folder."""
    if not path.exists():
        raise KgevalError("does not exist", f"Write it with `kgeval questions --config {path} init`.", path)
    file = StructuredFile(path)
    config = file.convert(Config)
    written = file.data or {}

    def beside(name: str | None) -> str | None:
        return None if name is None else str(path.parent / Path(name).expanduser())

    # Null, which turns the blocklist off, is not the same as absent.
    blocklist = (written.get("saliency") or {}).get("generic_relations", BUNDLED)
    return replace(
        config,
        **{key: beside(written[key]) for key in ("corpus", "work_dir", *SNAPSHOT_KEYS) if written.get(key)},
        saliency=replace(config.saliency, generic_relations=BUNDLED if blocklist == BUNDLED else beside(blocklist)),
        build=replace(config.build, templates=beside(config.build.templates)),
    )
