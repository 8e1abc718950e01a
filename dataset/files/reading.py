"""Any table file as named columns of raw cells."""

import csv
import gzip
import io
import json
import re
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import webencodings

from dataset.errors import InputError
from dataset.files.csv_cells import unguard_formula
from dataset.files.formats import Format, format_of, is_gzipped

MAX_FILE_BYTES = 2**31
MAX_CELL_CHARACTERS = 10_000_000
MAX_LINES_ABOVE_HEADER = 50
_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Table:
    """The cells of each column, and the line or row on which each record starts."""

    name: str
    columns: dict[str, list[Any]]
    places: Sequence[int]
    unit: str = "line"
    decimal_point: bool = True
    """Whether the format settles that the point in 1.234 is a decimal point."""

    def error(self, record: int, problem: str) -> InputError:
        return InputError(f"{self.name}, {self.unit} {self.places[record]}: {problem}")


def read_table(path: Path, required: Collection[str]) -> Table:
    """Read a file that must have the `required` columns. Names come back in snake case."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    file_format = format_of(path)
    content = _read_bytes(path)
    if file_format is Format.PARQUET:
        return table_from_frame(str(path), _read_parquet(path, content), required)
    text = _decode(path, content)
    if not text.strip():
        raise InputError(f"{path} is empty")
    if file_format is Format.CSV:
        return _read_csv(path, text, required)
    return _read_json_lines(path, text, required)


def table_from_frame(name: str, frame: pd.DataFrame, required: Collection[str]) -> Table:
    names = _column_names(name, [str(column) for column in frame.columns], required)
    cells = [column.astype(object).where(column.notna(), None) for _, column in frame.items()]
    columns = {name: column.tolist() for name, column in zip(names, cells, strict=True)}
    return Table(name, columns, range(1, len(frame) + 1), unit="row")


def _read_bytes(path: Path) -> bytes:
    too_large = InputError(f"{path} holds more than {MAX_FILE_BYTES // 2**30} GiB")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise too_large
    if not is_gzipped(path):
        return path.read_bytes()
    try:
        with gzip.open(path) as file:
            # Seeking inflates without keeping, so a bomb is refused before it takes memory.
            if file.seek(MAX_FILE_BYTES + 1) > MAX_FILE_BYTES:
                raise too_large
            file.seek(0)
            return file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file: {error}") from error


def _decode(path: Path, content: bytes) -> str:
    try:
        text: str = webencodings.decode(content, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8") from error
    return text


def _read_parquet(path: Path, content: bytes) -> pd.DataFrame:
    try:
        table = pq.read_table(pa.BufferReader(content))
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a whole Parquet file") from error
    frame: pd.DataFrame = table.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
    return frame


def _read_json_lines(path: Path, text: str, required: Collection[str]) -> Table:
    records = {}
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: not valid JSON") from error
        if not isinstance(record, dict):
            raise InputError(f"{path}, line {number}: each line must be one JSON object")
        records[number] = {_snake_case(key): value for key, value in record.items()}
    keys = list(dict.fromkeys(key for record in records.values() for key in record))
    names = _column_names(str(path), keys, required)
    columns = {name: [record.get(name) for record in records.values()] for name in names}
    return Table(str(path), columns, list(records))


def _read_csv(path: Path, text: str, required: Collection[str]) -> Table:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    lines = io.StringIO(text, newline="")
    above, separator = _find_header(list(islice(lines, MAX_LINES_ABOVE_HEADER + 1)), required)
    lines.seek(0)
    rows = _csv_rows(path, islice(lines, above, None), separator, first_line=above + 1)
    _, header = next(rows, (0, []))
    names = _column_names(str(path), header, required)
    records = {}
    for line, row in rows:
        if any(cell.strip() for cell in row[len(header) :]):
            raise InputError(
                f"{path}, line {line}: {len(row)} cells under {len(header)} column names; "
                f"text that holds {separator!r} must be in quotes"
            )
        if row != header:
            records[line] = row + [""] * (len(header) - len(row))
    columns = {
        name: [unguard_formula(row[position]) for row in records.values()]
        for position, name in enumerate(names)
    }
    return Table(str(path), columns, list(records), decimal_point=separator == ",")


def _find_header(lines: list[str], required: Collection[str]) -> tuple[int, str]:
    """The first line, and its separator, that names the most of the required columns."""

    def fit(candidate: tuple[int, str]) -> tuple[int, int]:
        number, separator = candidate
        cells = next(csv.reader([lines[number]], delimiter=separator, skipinitialspace=True), [])
        found = len(set(required) & set(map(_snake_case, cells)))
        return found, -number if found else len(cells)

    return max(((n, separator) for n in range(len(lines)) for separator in _SEPARATORS), key=fit)


def _csv_rows(
    path: Path, lines: Iterator[str], separator: str, first_line: int
) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not empty, with the line on which it starts."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for row in reader:
            if any(cell.strip() for cell in row):
                yield line, row
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: broken CSV, {error}; check the quotes") from error


def _column_names(source: str, header: Sequence[str], required: Collection[str]) -> list[str]:
    names = [_snake_case(name) for name in header]
    for name in required:
        if name not in names:
            found = ", ".join(map(repr, header[:12])) or "none"
            raise InputError(f"{source} has no {name!r} column (its columns: {found})")
    for position, name in enumerate(names):
        if name and name in names[:position]:
            raise InputError(f"{source} has two columns named {name!r}")
    return names


def _snake_case(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip()).casefold()
