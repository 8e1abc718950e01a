"""The file formats, told by extension."""

from enum import StrEnum
from pathlib import PurePath

from dataset.errors import InputError


class Format(StrEnum):
    CSV = "CSV"
    TSV = "TSV"
    JSON = "JSON"
    JSON_LINES = "JSON lines"
    PARQUET = "Parquet"
    EXCEL = "Excel"
    XML = "XML"


WRITTEN = {
    ".csv": Format.CSV,
    ".tsv": Format.TSV,
    ".json": Format.JSON,
    ".jsonl": Format.JSON_LINES,
    ".parquet": Format.PARQUET,
    ".xlsx": Format.EXCEL,
}
READ = {
    **WRITTEN,
    ".txt": Format.CSV,
    ".ndjson": Format.JSON_LINES,
    **dict.fromkeys([".xlsm", ".xls", ".ods"], Format.EXCEL),
    **dict.fromkeys([".xml", ".rss", ".atom"], Format.XML),
}


def is_gzipped(path: PurePath) -> bool:
    return path.suffix.lower() == ".gz"


def extension(path: PurePath) -> str:
    return (PurePath(path.stem) if is_gzipped(path) else path).suffix.lower()


def format_of(path: PurePath, known: dict[str, Format] = WRITTEN) -> Format:
    if extension(path) not in known:
        raise InputError(f"{path}: the name must end in one of {', '.join(known)}, or that and .gz")
    return known[extension(path)]
