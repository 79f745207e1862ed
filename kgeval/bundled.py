"""Where the shapes, queries and fixtures are: inside the wheel, or beside the package in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

SHAPES = _ROOT / "shapes"
QUERIES = _ROOT / "queries"
FIXTURES = _ROOT / "fixtures"
LANGUAGE_DATA = _PACKAGE / "language" / "data"


def suite_names() -> list[str]:
    return sorted(path.name for path in FIXTURES.iterdir() if path.is_dir())
