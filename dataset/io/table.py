"""The wanted columns of a file, and what is needed to point at a bad cell."""

import reprlib
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dataset.errors import InputError
from dataset.io import cells
from dataset.io.headers import Layout
from dataset.normalize import numbers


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

    def text(self, column: str) -> pa.ChunkedArray:
        """Empty where there is no value, and throughout if the file lacks the column."""
        if column not in self:
            return pa.chunked_array([pa.repeat(pa.scalar("", cells.TEXT), len(self))])
        found = self.columns[column]
        if cells.is_list(found):
            lists = self.lists(column)
            several = pc.index(pc.greater(pc.list_value_length(lists), 1), True).as_py()
            if several >= 0:
                raise self.error(several, f"{column} is a list, not text")
            found = pc.binary_join(lists, "")
        try:
            return cells.as_text(found)
        except pa.ArrowException as error:
            raise InputError(f"{self.name}: {self.headers[column]!r} is not text") from error

    def lists(self, column: str) -> pa.ChunkedArray:
        is_list = column in self and cells.is_list(self.columns[column])
        return cells.as_lists(self.columns[column] if is_list else self.text(column))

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

        def located(text: str) -> Any:
            try:
                return parse(text)
            except ValueError as problem:
                record = pc.index(texts, pa.scalar(text, texts.type)).as_py()
                raise self.error(record, f"{column} {reprlib.repr(text)} {problem}") from None

        return cells.map_distinct(texts, located, result or pa.float64())


def _filtered(column: pa.ChunkedArray, keep: np.ndarray) -> pa.ChunkedArray:
    """Chunks that lose nothing are shared, so that one empty row does not copy a large file."""
    masks = np.split(keep, np.cumsum([len(chunk) for chunk in column.chunks])[:-1])
    pairs = zip(column.chunks, masks, strict=True)
    return pa.chunked_array([c if m.all() else c.filter(m) for c, m in pairs], column.type)


def _all_match(texts: pa.ChunkedArray, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(texts.unique(), f"^({pattern})?$")).as_py())


def _cast(texts: pa.ChunkedArray, number: pa.DataType) -> pa.ChunkedArray:
    return pc.if_else(pc.equal(texts, ""), None, texts).cast(number)
