"""The file formats, told by extension."""

from enum import StrEnum
from pathlib import Path

from dataset.errors import InputError


class Format(StrEnum):
    CSV = ".csv"
    JSON_LINES = ".jsonl"
    PARQUET = ".parquet"


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def format_of(path: Path) -> Format:
    suffix = Path(path.stem).suffix if is_gzipped(path) else path.suffix
    try:
        return Format(suffix.lower())
    except ValueError:
        known = ", ".join(Format)
        raise InputError(f"{path}: the name must end in one of {known}, or that and .gz") from None
