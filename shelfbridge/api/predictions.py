"""Predictions that were made elsewhere, as a table, file or matrix, sorted into their trials."""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa

from dataset.errors import InputError
from dataset.io.cells import TEXT
from dataset.io.formats import read_table
from dataset.io.headers import Layout, MissingColumnError, TableSpec
from dataset.io.input_file import InputFile
from dataset.io.table import Table, without_non_records
from recsys.core.link_table import COLUMNS, check_columns, marks
from recsys.core.pairs import Pairs
from recsys.evaluation.metrics import TOP
from recsys.evaluation.partition import Partition
from recsys.methods.custom import is_matrix, pairs_of_matrix

UNNAMED = "predictions"
_IDS = ["left_id", "right_id"]
_LABELS = ["method", "category", "seed"]
_LAYOUT = Layout("links", {name: [name] for name in [*_LABELS, *COLUMNS, "chosen"]}, _IDS)
_MARKS = {"true": True, "1": True, "false": False, "0": False}


class Prediction(NamedTuple):
    chosen: Pairs
    scored: Pairs
    """The pairs to rank."""


Predictions = dict[str, dict[Partition, Prediction]]
"""By method. A partition may be missing."""


def read_predictions(given: Any, cuts: Sequence[Partition]) -> Predictions:
    if isinstance(given, str | PathLike):
        return _of_table(_read_file(InputFile.of(given)), cuts)
    if isinstance(given, pd.DataFrame):
        return _of_table(given, cuts)
    parts = list(given) if isinstance(given, Iterable) and not is_matrix(given) else [given]
    if not all(isinstance(part, pd.DataFrame) or is_matrix(part) for part in parts):
        raise InputError(
            "give the links as a DataFrame or file, or as a DataFrame or matrix for each partition"
        )
    if len(parts) != len(cuts):
        raise InputError(f"there are {len(cuts)} partitions, and links for {len(parts)}")
    found: Predictions = {}
    for part, cut in zip(parts, cuts, strict=True):
        if is_matrix(part):
            pairs = pairs_of_matrix(part, cut.left, cut.right, TOP, cut.described(UNNAMED))
            found.setdefault(UNNAMED, {})[cut] = Prediction(*pairs)
        else:
            for method, prediction in _of_table(part, [cut]).items():
                found.setdefault(method, {}).update(prediction)
    return found


def _of_table(table: pd.DataFrame, cuts: Sequence[Partition]) -> Predictions:
    if not len(table):
        return {}
    check_columns(table, [*_IDS, *(name for name in _LABELS if name in table)], "the links")
    if _has_no_scores(table.columns):
        table = table.assign(score=1.0)
    found: Predictions = {}
    by_labels = {(cut.category, str(cut.seed)): cut for cut in cuts}
    for labels, rows in _labelled(table, cuts).groupby(_LABELS, sort=False):
        method, category, seed = map(str, labels)
        # A column of whole numbers easily turns into floats.
        if (cut := by_labels.get((category, seed.removesuffix(".0")))) is None:
            raise InputError(f"there are links for {category!r} with seed {seed}, but no partition")
        scored = cut.pairs(rows, method)
        chosen = scored[marks(rows["chosen"], method)] if "chosen" in rows else scored
        found.setdefault(method, {})[cut] = Prediction(chosen, scored)
    return found


def _has_no_scores(header: Iterable[str]) -> bool:
    """Any further column may be the scores under another name, so then `score` is required."""
    return set(header) <= set(_LAYOUT.columns) - {"score"}


def _labelled(table: pd.DataFrame, cuts: Sequence[Partition]) -> pd.DataFrame:
    """With all of `_LABELS`. A table may leave out one that has only one possible value."""
    possible: dict[str, set[Any]] = {
        "method": {UNNAMED},
        "category": {cut.category for cut in cuts},
        "seed": {cut.seed for cut in cuts},
    }
    for label, values in possible.items():
        if label in table:
            if table[label].isna().any() or (table[label] == "").any():
                raise InputError(f"a link has no {label}")
        elif len(values) > 1:
            raise InputError(f"the links need a {label} column, to say which partition each is for")
        else:
            table = table.assign(**{label: values.pop()})
    return table


def _read_file(file: InputFile) -> pd.DataFrame:
    try:
        table = read_table(file, TableSpec([_LAYOUT]))
    except MissingColumnError as error:  # its advice, to use --column, does not hold here
        raise InputError(str(error).partition("; name it with")[0]) from error
    if all(column.type == TEXT for column in table.columns.values()):
        table = without_non_records(table)
    frame = table.text_frame(*(name for name in table.columns if name != "score"))
    if "chosen" in frame:
        frame["chosen"] = frame["chosen"].str.lower().map(_MARKS)
    if "score" in table:
        frame["score"] = _scores(table).to_numpy()
    elif len(others := [name for name in table.header if name.strip()]) > len(table.columns):
        raise InputError(f"{table.name} has no 'score' column (its columns: {', '.join(others)})")
    return frame


def _scores(table: Table) -> pa.ChunkedArray:
    """As a program writes them, with exponents, or else as a spreadsheet does."""
    try:
        return table.columns["score"].cast(pa.float64())
    except pa.ArrowException:
        return table.decimals("score", signed=True)
