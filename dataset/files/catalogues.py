"""A table with the catalogue columns, checked and turned into a `Catalogue`."""

import re
import reprlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from dataset import columns
from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS, REQUIRED_COLUMNS, typed_frame
from dataset.errors import InputError
from dataset.files import values
from dataset.files.reading import Table, read_table, table_from_frame
from dataset.product import ALSO_SHOPPED, CATEGORY_SEPARATOR


def read_catalogue(path: Path) -> Catalogue:
    return to_catalogue(read_table(path, REQUIRED_COLUMNS), path.name)


def catalogue_from_frame(name: str, frame: pd.DataFrame) -> Catalogue:
    return to_catalogue(table_from_frame(name, frame, REQUIRED_COLUMNS), name)


def to_catalogue(table: Table, name: str) -> Catalogue:
    if not table.places:
        raise InputError(f"{table.name} holds no products")
    parsed = {column: _parse_column(table, column) for column in COLUMNS if column in table.columns}
    if "categories" in parsed:
        parsed["categories"] = [_category_paths(paths) for paths in parsed["categories"]]
    parsed["related"], parsed["related_kinds"] = _links(table, parsed)
    return Catalogue.from_frame(name, typed_frame(parsed).iloc[_distinct_records(table, parsed)])


def _parse_column(table: Table, column: str) -> list[Any]:
    parse = _parser(table, column)
    parsed = []
    for record, cell in enumerate(table.columns[column]):
        try:
            parsed.append(parse(cell))
        except ValueError as problem:
            raise table.error(record, f"{column} {reprlib.repr(cell)} {problem}") from None
    return parsed


def _parser(table: Table, column: str) -> Callable[[Any], Any]:
    match COLUMNS[column]:
        case columns.TEXT_LIST:
            return values.parse_list
        case columns.DECIMAL:
            mark = values.decimal_mark(table.columns[column], table.decimal_point)
            return partial(values.parse_decimal, mark=mark)
        case columns.COUNT:
            return values.parse_count
        case columns.FLAG:
            return values.parse_flag
        case _:
            return values.parse_text


def _category_paths(paths: list[str]) -> list[str]:
    levels = (filter(None, re.split(r"\s*>\s*", path)) for path in paths)
    return list(dict.fromkeys(filter(None, map(CATEGORY_SEPARATOR.join, levels))))


def _links(table: Table, parsed: dict[str, list[Any]]) -> tuple[list[Any], list[Any]]:
    """Each product's targets, and a kind for every one of them."""
    none: list[list[str]] = [[]] * len(table.places)
    all_targets, all_kinds = [], []
    stated = zip(parsed.get("related", none), parsed.get("related_kinds", none), strict=True)
    for record, (targets, kinds) in enumerate(stated):
        if kinds and len(kinds) != len(targets):
            raise table.error(record, f"{len(kinds)} related_kinds for {len(targets)} related ids")
        kinds = kinds or [""] * len(targets)
        all_targets.append([target for target in targets if target])
        all_kinds.append([k or ALSO_SHOPPED for t, k in zip(targets, kinds, strict=True) if t])
    return all_targets, all_kinds


def _distinct_records(table: Table, parsed: dict[str, list[Any]]) -> list[int]:
    """The first record of each id. An exact repeat is harmless; a differing one is refused."""
    first_record: dict[str, int] = {}
    for record, product_id in enumerate(parsed["id"]):
        if not product_id:
            raise table.error(record, "the id is empty")
        first = first_record.setdefault(product_id, record)
        if first == record:
            continue
        for column, cells in parsed.items():
            if cells[first] != cells[record]:
                earlier = f"{table.unit} {table.places[first]}"
                raise table.error(record, f"id {product_id!r} has another {column} on {earlier}")
    return list(first_record.values())
