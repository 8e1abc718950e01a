"""Tables as CSV, JSON lines or Parquet. A file appears whole or not at all."""

import gzip
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from dataset.columns import TEXT_LIST
from dataset.errors import InputError
from dataset.files.csv_cells import guard_formula, join_list
from dataset.files.formats import Format, format_of, is_gzipped


def check_destination(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, a file that cannot or must not be written."""
    format_of(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a file")
    if path.exists() and any(source.exists() and source.samefile(path) for source in inputs):
        raise InputError(f"{path} is one of the inputs; choose another file for the output")


def write_table(table: pd.DataFrame, path: Path) -> None:
    content = _ENCODERS[format_of(path)](table)
    with staged(path) as draft:
        draft.write_bytes(gzip.compress(content, 6, mtime=0) if is_gzipped(path) else content)
        draft.replace(path.resolve())


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A free name on the same disk as `path`. Whatever stands there at the end is removed."""
    parent = path.resolve().parent
    parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=parent, prefix=".shelfbridge-") as folder:
        yield Path(folder, "draft")


def _csv(table: pd.DataFrame) -> bytes:
    cells = {}
    for name, column in table.items():
        if column.dtype == TEXT_LIST:
            column = pd.Series([join_list(items) for items in column], table.index, dtype="str")
        is_text = pd.api.types.is_string_dtype(column)
        cells[name] = column.map(guard_formula, na_action="ignore") if is_text else column
    return pd.DataFrame(cells).to_csv(index=False, lineterminator="\r\n").encode()


def _json_lines(table: pd.DataFrame) -> bytes:
    records = _arrow(table).to_pylist()
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def _parquet(table: pd.DataFrame) -> bytes:
    buffer = pa.BufferOutputStream()
    pq.write_table(_arrow(table), buffer)
    return bytes(buffer.getvalue())


def _arrow(table: pd.DataFrame) -> pa.Table:
    # pandas cannot read back its own note about list columns, so the note is left out.
    return pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata()


_ENCODERS = {Format.CSV: _csv, Format.JSON_LINES: _json_lines, Format.PARQUET: _parquet}
