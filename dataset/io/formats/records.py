"""Records, from JSON or XML, as a table."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from dataset.errors import InputError
from dataset.io import cells
from dataset.io.headers import TableSpec, header_key
from dataset.io.table import Table

Record = tuple[int, int, dict[str, Any]]
"""The line where a value starts, the record's number within it or else 0, and its fields."""

_BATCH_RECORDS = 500  # few enough to be gone before the garbage collector looks at them twice
_MAX_KEY_DEPTH = 3


def table_from_records(name: str, records: Iterator[Record], spec: TableSpec) -> Table:
    """A nested field is the column `outer.inner`."""
    lines, numbers = array("q"), array("q")
    spellings: dict[str, str] = {}
    batches: list[tuple[int, dict[str, pa.Array]]] = []
    keys = spec.keys
    for batch in in_batches(records):
        batch_lines, batch_numbers, fields = zip(*batch, strict=True)
        lines.extend(batch_lines)
        numbers.extend(batch_numbers)
        for field in set(chain.from_iterable(fields)).difference(spellings.values()):
            if any(keys.intersection(layout.keys_of([str(field)])) for layout in spec.layouts):
                keys.add(header_key(str(field)))
        found = {
            key: (cells.as_json if spec.is_nested(key) else cells.from_values)(values)
            for key, values in _fields(fields, keys, spellings)
        }
        batches.append((len(batch), found))
    if not batches:
        raise InputError(f"{name} holds no records")

    header = list(spellings.values())
    return Table.of(
        name,
        header,
        lambda position: _joined(batches, header_key(header[position])),
        spec,
        lambda record: place_of(lines[record], numbers[record]),
    )


def in_batches(records: Iterator[Record]) -> Iterator[list[Record]]:
    while batch := list(islice(records, _BATCH_RECORDS)):
        yield batch


def place_of(line: int, number: int) -> str:
    return f"record {number} from line {line}" if number else f"line {line}"


def _fields(
    records: Sequence[dict[str, Any]], keys: set[str], spellings: dict[str, str], path: str = ""
) -> Iterator[tuple[str, list[Any]]]:
    """The values under each wanted key. Every key that is met is noted in `spellings`."""
    merged: dict[str, list[Any]] = {}
    names: dict[str, str] = {}
    for field in dict.fromkeys(chain.from_iterable(records)):
        name = f"{path}{field}"
        key = header_key(name)
        if not any(candidate.startswith(key) for candidate in keys):
            spellings.setdefault(key, name)
            continue
        values = [record.get(field) for record in records]
        if key in merged:
            values = [a if b is None else b for a, b in zip(merged[key], values, strict=True)]
        merged[key], names[key] = values, name
    for key, values in merged.items():
        if dict in set(map(type, values)) and path.count(".") < _MAX_KEY_DEPTH:
            nested = [value if isinstance(value, dict) else {} for value in values]
            yield from _fields(nested, keys, spellings, f"{names[key]}.")
            if all(value is None or isinstance(value, dict) for value in values):
                continue
        spellings.setdefault(key, names[key])
        if key in keys:
            yield key, values


def _joined(batches: Iterable[tuple[int, dict[str, pa.Array]]], key: str) -> pa.ChunkedArray:
    chunks = [columns.get(key, pa.nulls(size, cells.TEXT)) for size, columns in batches]
    if any(map(cells.is_list, chunks)):
        chunks = [
            chunk if cells.is_list(chunk) else cells.as_lists(pa.chunked_array([chunk])).chunk(0)
            for chunk in chunks
        ]
    return pa.chunked_array(chunks)
