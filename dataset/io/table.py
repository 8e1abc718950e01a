"""The wanted columns of a file, and what is needed to point at a bad cell."""

import re
import reprlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dataset.errors import InputError
from dataset.io import cells
from dataset.io.headers import Layout, TableSpec
from dataset.normalize import numbers

MAX_BAD_SHARE = 0.2
"""Of a column's filled cells. More suggest that the column is not what its header says."""
FEW_BAD_CELLS = 3
"""So many are let through in a short file too, unless they are most of the column."""

_TOTAL = re.compile(r"(?i)(?:(?:grand|sub)[ -]?)?(?:totals?|sum|summe|gesamt|totale|totaal):?")
_FIGURE = re.compile(r"[\W\d]*(?:(?:items|products|rows)\W*)?")


@dataclass(frozen=True)
class Table:
    """`columns` have the types that the file gave them; the methods give the types asked for."""

    name: str
    layout: Layout
    header: Sequence[str]
    headers: dict[str, str]
    """The file's own name for each of `columns`."""
    columns: dict[str, pa.ChunkedArray]
    place: Callable[[int], str]
    """Where a record stands in the file, such as "line 7"."""
    decimal_point: bool = True
    """Whether the format suggests that the point in 1.234 is a decimal point."""
    skipped: Counter[str] = field(default_factory=Counter)
    """How many rows were left out, by reason."""
    bad_cells: dict[str, str] | None = None
    """If given, a few unreadable cells in a column are left empty, with a remark here."""

    @classmethod
    def of(
        cls,
        name: str,
        header: Sequence[str],
        column_at: Callable[[int], pa.ChunkedArray],
        spec: TableSpec,
        place: Callable[[int], str] = lambda record: f"row {record + 1}",
    ) -> Self:
        """Only the columns that `spec` wants are fetched, by their position in `header`."""
        layout, positions = spec.match(name, header)
        headers = {column: header[position] for column, position in positions.items()}
        columns = {column: column_at(position) for column, position in positions.items()}
        return cls(name, layout, header, headers, columns, place)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def __contains__(self, column: str) -> bool:
        return column in self.columns

    def error(self, record: int, problem: str) -> InputError:
        return InputError(f"{self.name}, {self.place(record)}: {problem}")

    def without(self, unwanted: Any, reason: str) -> Self:
        """The other records. `unwanted` is a NumPy or Arrow mask."""
        keep = ~np.asarray(unwanted, dtype=bool)
        if keep.all():
            return self
        place = self.place
        return replace(
            self,
            columns={name: _filtered(column, keep) for name, column in self.columns.items()},
            place=lambda record: place(int(np.flatnonzero(keep)[record])),
            skipped=self.skipped + Counter({reason: int((~keep).sum())}),
        )

    def take(self, records: np.ndarray) -> Self:
        columns = {name: column.take(records) for name, column in self.columns.items()}
        return replace(self, columns=columns, place=lambda n: self.place(int(records[n])))

    def is_list(self, column: str) -> bool:
        return column in self and cells.is_list(self.columns[column])

    def text(self, column: str, joiner: str | None = None) -> pa.ChunkedArray:
        """Empty where the file has no value or no such column. Only a `joiner` allows lists."""
        if column not in self:
            return pa.chunked_array([pa.repeat(pa.scalar("", cells.TEXT), len(self))])
        found = self.columns[column]
        if cells.is_list(found):
            lists = self.lists(column)
            several = pc.index(pc.greater(pc.list_value_length(lists), 1), True).as_py()
            if several >= 0 and joiner is None:
                raise self.error(several, f"{column} is a list, not text")
            found = pc.binary_join(lists, joiner or "")
        try:
            return cells.as_text(found)
        except pa.ArrowException as error:
            raise InputError(f"{self.name}: {self.headers[column]!r} is not text") from error

    def text_frame(self, *columns: str) -> pd.DataFrame:
        return pd.DataFrame({name: pd.Series(self.text(name), dtype="str") for name in columns})

    def lists(self, column: str) -> pa.ChunkedArray:
        return cells.as_lists(self.columns[column] if self.is_list(column) else self.text(column))

    def decimals(self, column: str, *, signed: bool = False) -> pa.ChunkedArray:
        texts = self.text(column)
        is_typed = column in self and self.columns[column].type != cells.TEXT
        point = self.decimal_point or is_typed
        plain = f"{'-?' if signed else ''}{numbers.PLAIN_DECIMAL}"
        if _all_match(texts, plain) and (point or not cells.any_match(texts, r"\.\d{3}\b")):
            return _cast(texts, pa.float64())
        mark = numbers.decimal_mark(texts.unique().to_pylist(), point)

        def parse(text: str) -> float | None:
            # Among texts such as "12,50", a workbook's or JSON's own number 1.234 is not 1,234.
            disputed = point and mark == "," and "," not in text
            return numbers.parse_decimal(text, None if disputed else mark, signed=signed)

        return self.parsed(column, parse)

    def counts(self, column: str) -> pa.ChunkedArray:
        if _all_match(texts := self.text(column), r"\d{1,9}"):
            return _cast(texts, pa.int64())
        return self.parsed(column, numbers.parse_count, pa.int64())

    def parsed(
        self, column: str, parse: Callable[[str], Any], result: pa.DataType | None = None
    ) -> pa.ChunkedArray:
        """Each distinct text through `parse`, whose ValueError is reported with the first place."""
        texts = self.text(column)

        problems: dict[str, ValueError] = {}

        def value(text: str) -> Any:
            try:
                return parse(text)
            except ValueError as problem:
                if self.bad_cells is None or isinstance(problem, numbers.AmbiguousError):
                    raise InputError(f"{self.name}, {self._bad(column, text, problem)}") from None
                problems[text] = problem
                return None

        values = cells.map_distinct(texts, value, result or pa.float64())
        if problems:
            is_bad = pc.is_in(texts, pa.array(problems, texts.type))
            self.note_bad(column, is_bad.to_numpy(), str(next(iter(problems.values()))))
        return values

    def note_bad(self, column: str, is_bad: np.ndarray, problem: str) -> None:
        """Count the cells that could not be read, or refuse the table if they are too many."""
        texts, bad = self.text(column), int(is_bad.sum())
        first = self._bad(column, texts[int(is_bad.argmax())].as_py(), problem)
        filled = pc.sum(pc.not_equal(texts, "")).as_py()
        allowed = max(MAX_BAD_SHARE * filled, min(FEW_BAD_CELLS, len(self) / 2))
        if self.bad_cells is None or bad > allowed:
            others = f", and {bad - 1:,} more of its cells cannot be read" if bad > 1 else ""
            raise InputError(f"{self.name}, {first}{others}")
        self.bad_cells[column] = (
            f"unreadable cells left empty in {column}: {bad:,}, the first on {first}"
        )

    def _bad(self, column: str, text: str, problem: object) -> str:
        texts = self.text(column)
        record = pc.index(texts, pa.scalar(text, texts.type)).as_py()
        return f"{self.place(record)}: {column} {reprlib.repr(text)} {problem}"


def without_non_records(table: Table) -> Table:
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


def _filtered(column: pa.ChunkedArray, keep: np.ndarray) -> pa.ChunkedArray:
    """Chunks that lose nothing are shared, so that one empty row does not copy a large file."""
    masks = np.split(keep, np.cumsum([len(chunk) for chunk in column.chunks])[:-1])
    pairs = zip(column.chunks, masks, strict=True)
    return pa.chunked_array([c if m.all() else c.filter(m) for c, m in pairs], column.type)


def _all_match(texts: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(texts.unique(), f"^({pattern})?$")).as_py())


def _cast(texts: pa.ChunkedArray, number: pa.DataType) -> pa.ChunkedArray:
    return pc.if_else(pc.equal(texts, ""), None, texts).cast(number)
