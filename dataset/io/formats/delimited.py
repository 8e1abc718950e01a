"""CSV and TSV, with any usual separator and a title above the header.

Arrow reads a regular file. It forgives a lost quote and cannot pad a short row, so an irregular
file goes through Python's strict reader, which also finds the line of a record for a message.
"""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from dataset.errors import InputError
from dataset.io import cells
from dataset.io.cells import GUARDED, unguard_formula
from dataset.io.headers import Layout, TableSpec
from dataset.io.input_file import InputFile
from dataset.io.table import Table, without_non_records

MAX_CELL_CHARACTERS = 10_000_000
MAX_LINES_ABOVE_HEADER = 50
_SEPARATORS = ",;\t|"
_HEAD_BYTES = 2**18
_BLOCK_BYTES = 2**23
_BATCH_ROWS = 50_000
_MIN_FULL_LINES = 20
"""After so many full rows, a short last row without a line end means a truncated file."""
_NOTE = "a note, not a row"


@dataclass(frozen=True)
class _Header:
    names: list[str]
    separator: str
    line: int
    end: int
    """The byte at which the rows begin."""
    quoted: bool = True


def read_delimited(file: InputFile, spec: TableSpec) -> Table:
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    content = file.read_text()
    header = _find_header(file.name, content, spec)
    _, positions = spec.match(file.name, header.names)
    body = pa.py_buffer(content).slice(header.end)
    read = sorted(set(positions.values()))
    skipped: Counter[str] = Counter()
    found = None
    if _quotes_are_balanced(content, body, header):
        found = _read_regular(body, header, read)
    elif header.separator == "\t":  # feeds do not quote their cells, so a quote is text
        found = _read_regular(body, unquoted := replace(header, quoted=False), read)
        header = unquoted if found else header
    found = found or _columns(_rows(file.name, body, header, skipped), read)
    if b"'" in content or b"=" in content:  # much quicker to rule out than a guard in each cell
        found = [cells.map_matching(column, GUARDED, unguard_formula) for column in found]
    del content, body
    by_position = dict(zip(read, found, strict=True))

    def place(record: int) -> str:
        body = pa.py_buffer(file.read_text()).slice(header.end)
        line, _ = next(islice(_rows(file.name, body, header, Counter()), record, None))
        return f"line {line}"

    table = Table.of(file.name, header.names, by_position.__getitem__, spec, place)
    return without_non_records(
        replace(table, decimal_point=header.separator == ",", skipped=skipped)
    )


def read_verbatim(file: InputFile, spec: TableSpec) -> tuple[Layout, dict[str, str], pd.DataFrame]:
    """The layout, the header of each of its columns, and every cell with its spaces and guards."""
    content = file.read_text()
    header = _find_header(file.name, content, spec)
    layout, positions = spec.match(file.name, header.names)
    body, every = pa.py_buffer(content).slice(header.end), range(len(header.names))
    is_spaced = content.count(f"{header.separator} ".encode(), 0, header.end) >= len(every) - 1
    columns = None if is_spaced else _read_regular(body, header, every)
    columns = columns or _columns(_rows(file.name, body, header, Counter()), every)
    frame = pa.table(dict(zip(header.names, columns, strict=True))).to_pandas()
    return layout, {column: header.names[place] for column, place in positions.items()}, frame


def _find_header(name: str, content: bytearray, spec: TableSpec) -> _Header:
    """The first line that has the required columns; failing that, the nearest miss."""
    if not content or content.isspace():
        raise InputError(f"{name} is empty")
    lines = content[:_HEAD_BYTES].splitlines(keepends=True)

    def header_at(start: int, separator: str) -> _Header:
        """A name may span lines, as a wrapped cell of a spreadsheet does."""
        texts = (line.decode(errors="replace") for line in lines[start:])
        reader = csv.reader(texts, delimiter=separator, skipinitialspace=True)
        names = next(reader)
        last = start + reader.line_num
        return _Header(names, separator, last, sum(map(len, lines[:last])))

    candidates = []
    for start in range(min(len(lines), MAX_LINES_ABOVE_HEADER + 1)):
        splits = (header_at(start, separator) for separator in _SEPARATORS)
        best = max(splits, key=lambda header: (spec.fit(header.names), len(header.names)))
        if spec.fit(best.names)[0]:
            return best
        candidates.append(best)
    return max(candidates, key=lambda header: (spec.fit(header.names), len(header.names) > 1))


def _quotes_are_balanced(content: bytearray, body: pa.Buffer, header: _Header) -> bool:
    """Whether every quote that opens a cell closes it, and none follows a separator's space."""
    if b'"' not in content:
        return True
    ends = rf"\x{ord(header.separator):02x}\r\n"
    cell = rf'(?:"(?:[^"]|"")*"| *(?:[^" {ends}][^{ends}]*)?)'
    offsets = pa.array([0, body.size], pa.int64()).buffers()[1]
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, offsets, body])
    return bool(pc.match_substring_regex(whole, rf"\A(?:{cell}[{ends}])*{cell}\z")[0])


def _read_regular(
    body: pa.Buffer, header: _Header, read: Sequence[int]
) -> list[pa.ChunkedArray] | None:
    names = [str(position) for position in range(len(header.names))]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(column_names=names, block_size=_BLOCK_BYTES),
            arrow_csv.ParseOptions(
                delimiter=header.separator,
                newlines_in_values=True,
                quote_char=header.quoted and '"',
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, cells.TEXT),
                include_columns=[names[position] for position in read],
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    return list(table.columns)


def _rows(
    name: str, body: pa.Buffer, header: _Header, skipped: Counter[str]
) -> Iterator[tuple[int, list[str]]]:
    """Each row, as wide as the header, with the line on which it starts."""
    lines = io.TextIOWrapper(pa.BufferReader(body), encoding="utf-8", newline="")
    reader = csv.reader(
        lines,
        delimiter=header.separator,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if header.quoted else csv.QUOTE_NONE,
    )
    width, line = len(header.names), header.line + 1
    short_lines = []
    try:
        for row in reader:
            if len(row) > width and any(cell.strip() for cell in row[width:]):
                raise InputError(
                    f"{name}, line {line}: {len(row)} cells under {width} column names; "
                    f"text that holds {header.separator!r} must be in quotes"
                )
            if len(row) == 1 < width and _is_note(row[0]):
                skipped[_NOTE] += 1
            elif row:
                short_lines += [line] if len(row) < width else []
                yield line, row + [""] * (width - len(row))
            line = header.line + 1 + reader.line_num
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: broken CSV, {error}; check the quotes") from error
    if (
        short_lines == [line - 1]
        and line > _MIN_FULL_LINES
        and body[-1:].to_pybytes() not in b"\r\n"
    ):
        raise InputError(f"{name}, line {line - 1}: the file ends within a row; was it cut off?")


def _is_note(text: str) -> bool:
    """A line without a separator could be a lone id, unless it is a fence, a comment or prose."""
    return text.startswith(("```", "#", "--", "//", "\x1a")) or len(text.split()) > 1


def _columns(rows: Iterator[tuple[int, list[str]]], read: Sequence[int]) -> list[pa.ChunkedArray]:
    chunks: dict[int, list[pa.Array]] = {position: [] for position in read}
    while batch := [row for _, row in islice(rows, _BATCH_ROWS)]:
        for position, column in chunks.items():
            column.append(pa.array([row[position] for row in batch], cells.TEXT))
    return [pa.chunked_array(column, cells.TEXT) for column in chunks.values()]
