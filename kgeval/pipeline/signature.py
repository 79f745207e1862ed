"""Name all that a report's numbers depend on."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from kgeval.bundled import LANGUAGE_DATA, QUERIES, SHAPES
from kgeval.model.claims import Document
from kgeval.model.gold.suite import Extensions, SourceFile
from kgeval.version import __version__


def signature(gold: object, documents: Iterable[Document], extensions: Extensions, judge: object) -> dict[str, Any]:
    """Hashes are of content as read, so line ends, encoding and YAML or JSON make no difference.

    Gold leaves out its defaults, so that a key which a later kgeval adds does not make old reports incomparable.
    """
    ontology = extensions.ontology.text if extensions.ontology else None
    corpus = sorted((document.slug, document.sha256) for document in documents)
    return {
        "scorer": __version__,
        "judge": judge,
        "gold": digest(gold) if gold is not None else None,
        "corpus": digest(corpus) if corpus else None,
        "lexicon": digest([_bundled(LANGUAGE_DATA), extensions.lexicon, ontology]),
        "queries": digest([_bundled(QUERIES), *_texts(extensions.queries)]),
        "shapes": digest([_bundled(SHAPES), *_texts(extensions.shapes)]),
    }


def digest(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()[:16]


def _texts(sources: Iterable[SourceFile]) -> list[tuple[str, str]]:
    return [(source.path.name, source.text) for source in sources]


@cache
def _bundled(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("[!.]*") if path.is_file())
    return digest([(path.relative_to(folder).as_posix(), path.read_text(encoding="utf-8")) for path in files])
