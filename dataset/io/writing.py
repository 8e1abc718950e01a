"""Tables as CSV, TSV, JSON, Parquet or Excel. A file appears whole or not at all."""

import csv
import gzip
import hashlib
import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dataset.errors import InputError
from dataset.io import cells
from dataset.io.cells import FORMULA, join_list
from dataset.io.input_file import extension

_BATCH_ROWS = 20_000
_EXCEL_ROWS = 1_048_575
_EXCEL_CHARACTERS = 32_767
_to_json = json.JSONEncoder(ensure_ascii=False, default=lambda moment: moment.isoformat()).encode
_SQLITE_HEADER = b"SQLite format 3\0"


def check_destination(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, a file that cannot or must not be written."""
    _writer(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder, not a file")
    if path.exists() and any(source.exists() and source.samefile(path) for source in inputs):
        raise InputError(f"{path} is one of the inputs; choose another file for the output")
    _protect_database(path)


def write_table(table: pd.DataFrame, path: Path) -> None:
    write, columns = _writer(path), _arrow(table)
    is_gzipped = path.suffix.lower() == ".gz"
    with staged(path) as draft:
        with (
            draft.open("wb") as plain,
            gzip.GzipFile("", "wb", 6, plain, 0) if is_gzipped else plain as file,
        ):
            write(columns, file)
        draft.replace(path.resolve())


def write_bytes(content: bytes, path: Path) -> None:
    with staged(path) as draft:
        draft.write_bytes(content)
        draft.replace(path.resolve())


def csv_sha256(table: pd.DataFrame) -> str:
    """The checksum of the CSV file that `write_table` would write."""
    digest = hashlib.sha256()
    WRITERS[".csv"](_arrow(table), SimpleNamespace(write=digest.update))
    return digest.hexdigest()


@contextmanager
def staged(path: Path) -> Iterator[Path]:
    """A free name on the same disk as `path`. Whatever stands there at the end is removed."""
    _protect_database(path)
    parent = path.resolve().parent
    parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=parent, prefix=".shelfbridge-") as folder:
        try:
            yield Path(folder, "draft")
        except PermissionError as error:  # as on Windows, while Excel shows the file
            raise InputError(f"{path} is open in another program, or read-only") from error


def _protect_database(path: Path) -> None:
    """By its content, since a store has many names: a path, a link, a URL or the environment's."""
    if path.is_file():
        with path.open("rb") as file:
            if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER:
                raise InputError(f"{path} is a database; choose another file for the output")


def _writer(path: Path) -> Callable[[pa.Table, Any], None]:
    if extension(path) not in WRITERS:
        raise InputError(
            f"{path}: the name must end in one of {', '.join(WRITERS)}, or that and .gz"
        )
    return WRITERS[extension(path)]


def verbatim_csv(table: pd.DataFrame) -> bytes:
    """For an importer, which would keep a guard against formulas as part of the text."""
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append)).writerows([table.columns, *table.to_numpy()])
    # Shopify asks for LF. Told that, `csv` would leave a cell with a CR unquoted.
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines).encode()


def _arrow(table: pd.DataFrame) -> pa.Table:
    # pandas cannot read back its own note about list columns, so the note is left out.
    return pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata()


def _delimited(table: pa.Table, file: Any, separator: str) -> None:
    def lines(columns: Iterable[pa.ChunkedArray]) -> pa.Buffer:
        cell, end, nothing = (pa.scalar(text, cells.TEXT) for text in (separator, "\r\n", ""))
        rows = pc.binary_join_element_wise(*(_csv_cells(c, separator) for c in columns), cell)
        ended = pc.binary_join_element_wise(rows, nothing, end).combine_chunks()
        whole = pa.LargeListArray.from_arrays([0, len(ended)], ended)
        return pc.binary_join(whole, nothing)[0].as_buffer()

    file.write(lines(pa.chunked_array([[name]]) for name in table.column_names))
    for start in range(0, len(table), _BATCH_ROWS):
        file.write(lines(table.slice(start, _BATCH_ROWS).columns))


def _csv_cells(column: pa.ChunkedArray, separator: str) -> pa.ChunkedArray:
    column = _flat(column)
    texts = column.cast(cells.TEXT).fill_null("")
    if column.type not in (pa.string(), cells.TEXT):
        return texts
    texts = cells.map_matching(texts, FORMULA, lambda text: f"'{text}")
    # Where a semicolon or tab is the usual separator, a spreadsheet would start a cell after one.
    needs_quotes = pc.match_substring_regex(texts, f'["\r\n;\t{separator}]')
    if not pc.any(needs_quotes).as_py():
        return texts
    quote, nothing = pa.scalar('"', cells.TEXT), pa.scalar("", cells.TEXT)
    escaped = pc.replace_substring(texts, '"', '""')
    return pc.if_else(
        needs_quotes, pc.binary_join_element_wise(quote, escaped, quote, nothing), texts
    )


def _flat(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """A list or a category as the text of one cell."""
    if pa.types.is_dictionary(column.type):
        return column.cast(column.type.value_type)
    if not cells.is_list(column):
        return column
    if pa.types.is_struct(column.type.value_type):
        return _records_as_json(column)
    lists = column.cast(cells.TEXT_LIST)
    if cells.any_match(pc.list_flatten(lists), r"[|\\]"):
        return pa.chunked_array([[join_list(items or []) for items in lists.to_pylist()]])
    return pc.binary_join(lists, "|")


def _records_as_json(lists: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without their empty fields, and nothing for an empty list."""

    def spelled(records: list[dict[str, Any]]) -> str:
        return _to_json(
            [{k: v for k, v in r.items() if v not in (None, "") or k == "id"} for r in records]
        )

    is_filled = pc.greater(pc.list_value_length(lists), 0).combine_chunks()
    texts = pa.array(map(spelled, lists.filter(is_filled).to_pylist()), pa.string())
    return pa.chunked_array([pc.replace_with_mask(pa.repeat("", len(lists)), is_filled, texts)])


def _json_batches(table: pa.Table, separator: str) -> Iterator[str]:
    batches = filter(len, table.to_batches(_BATCH_ROWS))
    return (separator.join(map(_to_json, batch.to_pylist())) for batch in batches)


def _json_lines(table: pa.Table, file: Any) -> None:
    file.writelines(f"{batch}\n".encode() for batch in _json_batches(table, "\n"))


def _json(table: pa.Table, file: Any) -> None:
    file.write(b"[")
    for number, batch in enumerate(_json_batches(table, ",\n")):
        file.write(f"{',' if number else ''}\n{batch}".encode())
    file.write(b"\n]\n")


def _parquet(table: pa.Table, file: Any) -> None:
    from pyarrow import parquet

    # In one piece, so that the bytes do not depend on the batches in which the rows were read.
    with parquet.ParquetWriter(file, table.schema) as writer:
        for start in range(0, len(table), 5 * _BATCH_ROWS):
            writer.write_table(table.slice(start, 5 * _BATCH_ROWS).combine_chunks())


def _excel(table: pa.Table, file: Any) -> None:
    from xlsxwriter import Workbook  # type: ignore[import-untyped]

    if len(table) > _EXCEL_ROWS:
        raise InputError(f"an Excel sheet holds {_EXCEL_ROWS:,} rows; write .csv or .parquet")
    options = {
        "in_memory": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm",
    }
    content = io.BytesIO()  # a zip file is written with seeks, which gzip does not allow
    with Workbook(content, options) as workbook:
        workbook.set_properties({"created": datetime(2000, 1, 1, tzinfo=UTC)})
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        for position, name in enumerate(table.column_names):
            for row, cell in enumerate([name, *_flat(table[name]).to_pylist()]):
                if not isinstance(cell, str):
                    sheet.write(row, position, cell)
                elif len(cell) > _EXCEL_CHARACTERS:
                    raise InputError(f"{name} in row {row + 1} is too long for Excel; write .csv")
                elif cell:
                    sheet.write_string(row, position, cell)  # never a formula, nor a link
    file.write(content.getvalue())


WRITERS: dict[str, Callable[[pa.Table, Any], None]] = {
    ".csv": partial(_delimited, separator=","),
    ".tsv": partial(_delimited, separator="\t"),
    ".json": _json,
    ".jsonl": _json_lines,
    ".parquet": _parquet,
    ".xlsx": _excel,
}
