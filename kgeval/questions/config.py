"""The settings of a benchmark: MUSART's keys, and some more."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from kgeval.errors import KgevalError
from kgeval.io.http.models import check_settings
from kgeval.io.syntax.structured import StructuredFile
from kgeval.io.syntax.yaml_tree import Location
from kgeval.limits import MAX_CONFIG_BYTES
from kgeval.model.chat import ModelSettings
from kgeval.questions.values import ENTITIES_ONLY, AnswerKind

DATA = Path(__file__).parent / "data"
BUNDLED = "bundled"
SNAPSHOT_KEYS = ("triples", "title2qid", "aliases", "pid2label")

_ADDRESS = re.compile(r"https?://(\[[\dA-Fa-f:]+\]|[\w-]{1,63}(\.[\w-]{1,63})*)(:\d{1,5})?(/[!-~]*)?", re.ASCII)

Count = Annotated[int, Meta(ge=0)]
Positive = Annotated[int, Meta(ge=1)]
Amount = Annotated[float, Meta(ge=0, le=1e9)]
Share = Annotated[float, Meta(ge=0, le=1)]


class _Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Defaults are left out of the digest of a stage's inputs, so that a new setting makes no older result stale."""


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
    model_id: Annotated[str, Meta(min_length=1, max_length=200)] = "gemini-3.1-flash-lite"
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
    answer_kinds: Annotated[tuple[AnswerKind, ...], Meta(min_length=1)] = ENTITIES_ONLY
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
    """Read and check a config. Paths written in the file are taken from its folder."""
    if not path.exists():
        raise KgevalError("does not exist", "Check the path, or write it with the command `init`.", path)
    file = StructuredFile(path, MAX_CONFIG_BYTES)
    config = file.convert(Config)
    _check_addresses(config, file)
    kinds = tuple(kind for kind in get_args(AnswerKind) if kind in config.answer_kinds)
    if config.triples and kinds != ENTITIES_ONLY:
        raise file.error(("answer_kinds",), "a snapshot holds only entities", "Remove this setting, or `triples`.")
    written = file.data or {}
    paths: dict[str, Any] = {
        key: _beside(file, (key,), getattr(config, key))
        for key in ("corpus", "work_dir", *SNAPSHOT_KEYS)
        if written.get(key) is not None
    }
    # Null, which turns the blocklist off, is not the same as absent.
    is_off = (written.get("saliency") or {}).get("generic_relations", BUNDLED) is None
    blocklist = None if is_off else config.saliency.generic_relations
    if blocklist != BUNDLED:
        blocklist = _beside(file, ("saliency", "generic_relations"), blocklist)
    return replace(
        config,
        **paths,
        answer_kinds=kinds,
        saliency=replace(config.saliency, generic_relations=blocklist),
        build=replace(config.build, templates=_beside(file, ("build", "templates"), config.build.templates)),
    )


def _beside(file: StructuredFile, location: Location, name: str | None) -> str | None:
    if name is None:
        return None
    if not name.strip() or re.search(r"[\x00-\x1f]", name):
        remedy = "Give a path. In double quotes a backslash is an escape, so use single quotes or forward slashes."
        raise file.error(location, f"{name!r} is not a path", remedy)
    try:
        return str(Path(str(file.path)).parent / Path(name).expanduser())
    except RuntimeError:
        raise file.error(location, f"'{name}' names no user's home folder", "Write the path in full.") from None


def _check_addresses(config: Config, file: StructuredFile) -> None:
    for key in ("endpoint", "wikipedia"):
        if not _ADDRESS.fullmatch(address := getattr(config, key)):
            raise file.error((key,), f"'{address}' is not an address", "Give an http:// or https:// address in ASCII.")
    for section, base_url in (("build", config.build.base_url), ("augment", config.augment.base_url)):
        try:
            check_settings(ModelSettings(model="any", base_url=base_url))
        except KgevalError as error:
            raise file.error((section, "base_url"), error.problem, error.remedy) from None
