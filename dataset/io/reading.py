"""Any file or DataFrame as a table of the wanted columns."""

import re

import numpy as np
import pyarrow.compute as pc

from dataset.io import cells
from dataset.io.extensions import Format
from dataset.io.formats.columnar import read_parquet
from dataset.io.formats.delimited import read_delimited
from dataset.io.formats.json_records import json_records
from dataset.io.formats.records import table_from_records
from dataset.io.headers import TableSpec
from dataset.io.input_file import InputFile
from dataset.io.table import Table

_TOTAL = re.compile(r"(?i)(?:(?:grand|sub)[ -]?)?(?:totals?|sum|summe|gesamt|totale|totaal):?")
_FIGURE = re.compile(r"[\W\d]*(?:(?:items|products|rows)\W*)?")


def read_table(origin: InputFile, wanted: TableSpec) -> Table:
    match origin.format:
        case Format.CSV | Format.TSV:
            return _without_margins(read_delimited(origin, wanted))
        case Format.JSON | Format.JSON_LINES:
            return table_from_records(origin.name, json_records(origin), wanted)
        case Format.PARQUET:
            return read_parquet(origin, wanted)
        case Format.EXCEL:
            from dataset.io.formats.workbook import read_workbook

            return _without_margins(read_workbook(origin, wanted))
        case Format.XML:
            from dataset.io.formats.xml_records import xml_records

            return table_from_records(origin.name, xml_records(origin), wanted)


def _without_margins(table: Table) -> Table:
    """Leave out the rows that people and spreadsheets put around and between records."""
    if not len(table):
        return table
    table = table.without(_rows_that_are(table, dict.fromkeys(table.columns, "")), "empty")
    table = table.without(_rows_that_are(table, table.headers), "the header again")
    while len(table) > 1 and _ends_in_a_total(table):
        table = table.without(np.arange(len(table)) == len(table) - 1, "a total")
    return table


def _rows_that_are(table: Table, texts: dict[str, str]) -> np.ndarray:
    rows = np.ones(len(table), dtype=bool)
    for name, column in table.columns.items():
        if rows.any():
            found = cells.as_text(column if rows.all() else column.filter(rows))
            same = pc.equal(pc.utf8_ltrim(found, "\ufeff"), texts[name].strip())
            rows[rows] = same.to_numpy()
    return rows


def _ends_in_a_total(table: Table) -> bool:
    """Whether the last row says "Total", and otherwise holds figures at most."""
    last = [column[-1].as_py().strip() for column in table.columns.values()]
    words = [text for text in last if not _FIGURE.fullmatch(text)]
    labelled = bool(words) and all(map(_TOTAL.fullmatch, words))
    required = [table.columns[name][-1].as_py().strip() for name in table.layout.required]
    # A product may be called Total, but then it has an id before that name.
    return labelled and not (all(required) and not _TOTAL.fullmatch(required[0]))
