"""The file formats that are read. A new one is a reader and a line in `FORMATS`."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import pandas as pd

from dataset.errors import InputError
from dataset.io.formats.columnar import read_frame, read_parquet
from dataset.io.formats.delimited import read_delimited
from dataset.io.formats.json_records import json_records
from dataset.io.formats.records import Record, table_from_records
from dataset.io.formats.workbook import read_workbook
from dataset.io.formats.xml_feed import read_xml
from dataset.io.headers import TableSpec
from dataset.io.input_file import InputFile
from dataset.io.table import Table


class Format(NamedTuple):
    name: str
    read: Callable[[InputFile, TableSpec], Table | Iterator[Record]]
    """Gives a table, or else nested records, which may be a platform's products."""
    extensions: list[str]
    media_types: list[str]
    """Parts of a Content-Type, for a URL without an extension. The first format to fit counts."""


FORMATS = (
    Format("Excel", read_workbook, [".xlsx", ".xlsm", ".xls", ".ods"], ["spreadsheet", "ms-excel"]),
    Format("Parquet", read_parquet, [".parquet"], ["parquet"]),
    Format("JSON", json_records, [".json"], ["json"]),
    Format("JSON lines", json_records, [".jsonl", ".ndjson"], []),
    Format("XML", read_xml, [".xml", ".rss", ".atom"], ["xml"]),
    Format("CSV", read_delimited, [".csv", ".txt"], ["csv", "text/plain"]),
    Format("TSV", read_delimited, [".tsv"], ["tab-separated"]),
)
EXTENSIONS = {extension: entry for entry in FORMATS for extension in entry.extensions}


def format_of(file: InputFile) -> Format:
    media_type = file.media_type.lower()
    by_type = (entry for entry in FORMATS if any(t in media_type for t in entry.media_types))
    if found := EXTENSIONS.get(file.extension) or next(by_type, None):
        return found
    if "text/html" in media_type:
        problem = "it is a web page, not a file of products; crawl reads shops' pages"
    elif media_type:
        problem = f"neither its name nor its type, {media_type!r}, tells its format"
    else:
        problem = f"the name must end in one of {', '.join(EXTENSIONS)}, or that and .gz"
    raise InputError(f"{file.name}: {problem}")


def read_table(
    file: InputFile | pd.DataFrame, spec: TableSpec, frame_name: str = "the DataFrame"
) -> Table:
    if isinstance(file, pd.DataFrame):
        return read_frame(frame_name, file, spec)
    found = format_of(file).read(file, spec)
    return found if isinstance(found, Table) else table_from_records(file.name, found, spec)
