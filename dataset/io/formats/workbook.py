"""The first sheet of an Excel or OpenDocument workbook that has the required columns."""

import io
import re
import zipfile
from functools import reduce
from typing import Any

import pyarrow as pa

from dataset.errors import InputError
from dataset.io import cells
from dataset.io.formats.delimited import MAX_LINES_ABOVE_HEADER
from dataset.io.headers import TableSpec
from dataset.io.input_file import InputFile
from dataset.io.table import Table, without_non_records

MAX_CELLS = 100_000_000
_CORNER = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')


def read_workbook(file: InputFile, spec: TableSpec) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    content = io.BytesIO(file.read())
    try:
        if zipfile.is_zipfile(content):
            _check_size(file, content)
        content.seek(0)
        workbook = CalamineWorkbook.from_filelike(content)
        sheets = {
            name: workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in workbook.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{file.name} is not a whole workbook: {error}") from error

    headers = [
        (name, number, list(map(cells.text_of, row)))
        for name, sheet in sheets.items()
        for number, row in enumerate(sheet.to_python(False, MAX_LINES_ABOVE_HEADER + 1), start=1)
    ]
    if not headers:
        raise InputError(f"{file.name} is empty")
    fitting = (candidate for candidate in headers if spec.fit(candidate[2])[0])
    name, number, header = next(fitting, None) or max(headers, key=lambda c: spec.fit(c[2]))
    rows: list[list[Any]] = sheets[name].to_python(skip_empty_area=False)[number:]

    def column(position: int) -> pa.ChunkedArray:
        return pa.chunked_array([cells.from_values([row[position] for row in rows])])

    where = f"{file.name}, sheet {name!r}" if len(sheets) > 1 else file.name
    table = Table.of(where, header, column, spec, lambda record: f"row {record + number + 1}")
    return without_non_records(table)


def _check_size(file: InputFile, content: io.BytesIO) -> None:
    """Calamine fills a sheet's whole rectangle, and ends the process if that does not fit."""
    with zipfile.ZipFile(content) as archive:
        parts = archive.infolist()
        file.check_compression(len(content.getvalue()), sum(part.file_size for part in parts))
        for part in parts:
            with archive.open(part) as stream:
                corner = _CORNER.search(stream.read(4096))
            width = reduce(lambda n, letter: 26 * n + letter - 64, corner[1], 0) if corner else 0
            if corner and width * int(corner[2]) > MAX_CELLS:
                raise InputError(
                    f"{file.name} has a sheet that reaches {(corner[1] + corner[2]).decode()}, "
                    f"over {MAX_CELLS:,} cells; delete its stray cells, or save it as CSV"
                )
