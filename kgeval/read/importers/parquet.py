"""The rows of a parquet file, which may hold far more than its size suggests."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from kgeval.errors import KgevalError, missing_extra
from kgeval.limits import MAX_FILE_BYTES, MAX_PARQUET_VALUES, too_large

_REMEDY = "Export a smaller graph."


def parquet_rows(path: Path, required: Collection[str], optional: Collection[str]) -> list[dict[str, Any]]:
    try:
        import pyarrow.parquet
    except ImportError:
        raise missing_extra("Reading parquet", "graphrag") from None
    try:
        with path.open("rb") as source:
            file = pyarrow.parquet.ParquetFile(source)
            if missing := [column for column in required if column not in file.schema_arrow.names]:
                raise KgevalError(f"has no column '{missing[0]}'", "Give a table that GraphRAG wrote.", path)
            columns = [name for name in file.schema_arrow.names if name in required or name in optional]
            leaves = _checked_leaves(file.metadata, columns, path)
            # As dictionaries, a value that is repeated takes no more memory until it has been counted.
            table = pyarrow.parquet.ParquetFile(source, read_dictionary=leaves).read(columns, use_threads=False)
        if sum(_expanded_size(chunk) for column in table.columns for chunk in column.chunks) > MAX_FILE_BYTES:
            raise KgevalError(f"{too_large(MAX_FILE_BYTES)} once it is unpacked", _REMEDY, path)
        rows: list[dict[str, Any]] = table.to_pylist()
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise KgevalError(f"is not a parquet file ({error})", "Export it again.", path) from None
    return rows


def _checked_leaves(metadata: Any, columns: Collection[str], path: Path) -> list[str]:
    """Return the stored columns that hold these, if their declared sizes are within the limits."""
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    chunks = [chunk for chunk in chunks if chunk.path_in_schema.partition(".")[0] in columns]
    if sum(chunk.num_values for chunk in chunks) > MAX_PARQUET_VALUES:
        raise KgevalError(f"holds more than {MAX_PARQUET_VALUES:,} values", _REMEDY, path)
    if sum(chunk.total_uncompressed_size for chunk in chunks) > MAX_FILE_BYTES:
        raise KgevalError(f"{too_large(MAX_FILE_BYTES)} once it is unpacked", _REMEDY, path)
    return sorted({chunk.path_in_schema for chunk in chunks})


def _expanded_size(array: Any) -> int:
    import pyarrow.compute

    if isinstance(array, pyarrow.StructArray):
        return sum(map(_expanded_size, array.flatten()))
    if pyarrow.types.is_nested(array.type):
        return _expanded_size(array.values)
    if isinstance(array, pyarrow.DictionaryArray):
        return pyarrow.compute.sum(pyarrow.compute.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    return int(array.nbytes)
