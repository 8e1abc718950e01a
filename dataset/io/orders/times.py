"""A column of dates or times, however it is spelled, as days."""

import re
import reprlib
from collections.abc import Callable
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser
from numpy.typing import NDArray

from dataset.errors import InputError
from dataset.io.cells import FORMULA_ERRORS
from dataset.io.table import Table
from dataset.normalize.numbers import NO_VALUE

DATE_ORDERS = {"day-first": "dmy", "month-first": "mdy", "year-first": "ymd"}

Days = NDArray[np.float64]
ErrorAt = Callable[[int, str], InputError]
"""The error for the text at a position, given what is wrong with it."""

_DAY = 86_400
_EPOCH = date(1970, 1, 1).toordinal()
_NO_TIME = pa.array([*NO_VALUE, "nat", "0000-00-00 00:00:00"])
_PARTS = (
    r"(?i)^(?P<day>.*?)(?:[T\s]?(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d)(?:[.,]\d+)?)?\s*(?:(?P<half>[ap])\.?m\.?)?\s*(?:Z|UTC|GMT)?"
    r"(?:(?P<sign>[+-])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?(?P<rest>.*))?$"
)
_THREE_NUMBERS = re.compile(r"\D*(\d{1,2})[./ -]+(\d{1,2})[./ -]+(\d{4}|\d\d)\b")
_RUN_TOGETHER = r"^([0-3]?\d)([0-3]\d)((?:19|20)\d\d)$"


def read_days(table: Table, column: str, dates: str | None, usual: str = "") -> Days:
    """Days since any fixed moment; NaN where a record has no time.

    `usual` is the order of day, month and year that settles a doubt, if the platform has one.
    """
    if dates is not None and dates not in DATE_ORDERS:
        raise InputError(f"--dates cannot be {dates!r}; choose from {', '.join(DATE_ORDERS)}")
    if pa.types.is_timestamp(table.columns[column].type):
        return _days_of_timestamps(table.columns[column])
    texts = table.text(column)
    try:
        return _days_of_timestamps(texts.cast(pa.timestamp("us")))
    except pa.ArrowInvalid:
        encoded = texts.combine_chunks().dictionary_encode()

    def refuse(position: int, problem: str) -> InputError:
        record = pc.index(encoded.indices, int(position)).as_py()
        text = reprlib.repr(encoded.dictionary[int(position)].as_py())
        return table.error(record, f"{column} {text} {problem}")

    is_missing = pc.is_in(pc.utf8_lower(encoded.dictionary), _NO_TIME.cast(texts.type))
    is_error = pc.is_in(encoded.dictionary, pa.array(FORMULA_ERRORS, texts.type))
    distinct = pc.if_else(pc.or_(is_missing, is_error), "", encoded.dictionary)
    if pc.all(pc.match_substring_regex(distinct, f"{_RUN_TOGETHER}|^$")).as_py():
        distinct = pc.replace_substring_regex(distinct, _RUN_TOGETHER, r"\1/\2/\3")
    if pc.all(pc.match_substring_regex(distinct, r"^(\d+([.,]\d+)?)?$")).as_py():
        days = _days_of_numbers(_numbers(pc.replace_substring(distinct, ",", "."), "nan"))
    else:
        try:
            days = _days_of_texts(distinct, dates, refuse)
        except InputError:
            if dates or not usual:
                raise
            days = _days_of_texts(distinct, usual, refuse)
    rows = encoded.indices.to_numpy()
    if (is_bad := np.isnan(days) & ~is_missing.to_numpy(False)).any():
        table.note_bad(column, is_bad[rows], "is not a date such as 2024-01-31")
    return days[rows]


def _days_of_timestamps(times: pa.ChunkedArray) -> Days:
    return (times.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "D")


def _numbers(texts: pa.Array, missing: str = "0") -> Days:
    return pc.if_else(pc.equal(texts, ""), missing, texts).cast(pa.float64()).to_numpy()


def _days_of_numbers(numbers: Days) -> Days:
    """20240131 is a date, a small number counts days as in a spreadsheet, a large one is Unix."""
    given = numbers[~np.isnan(numbers)]
    largest = given.max(initial=0)
    for new_year, spelling in ((1e4, "%Y%m%d"), (1e10, "%Y%m%d%H%M%S")):
        if ((given > 1900 * new_year) & (given < 2200 * new_year)).all():
            digits = pd.Series(numbers).round().astype("Int64").astype("str")
            times = pd.to_datetime(digits, format=spelling, errors="coerce")
            if times.count() == len(given):
                return _days_of_timestamps(pa.chunked_array([pa.array(times)]))
    if largest < 1e6:
        return numbers
    per_second = next((unit for unit in (1, 1e3, 1e6) if largest < 1e11 * unit), 1e9)
    return numbers / per_second / _DAY


def _days_of_texts(texts: pa.Array, dates: str | None, refuse: ErrorAt) -> Days:
    """The clock is read by Arrow; the calendar dates are few, and are read one by one."""
    part = pc.extract_regex(pc.replace_substring_regex(texts, r"[\s\pZ]+", " "), _PARTS).field
    space = pa.scalar(" ", texts.type)
    joined = pc.binary_join_element_wise(part("day"), part("rest"), space)
    calendar = pc.utf8_trim(joined, " ,").dictionary_encode()

    def refuse_date(position: int, problem: str) -> InputError:
        return refuse(pc.index(calendar.indices, position).as_py(), problem)

    days = _read_dates(calendar.dictionary.to_pylist(), dates, refuse_date)[calendar.indices]
    hour, half = _numbers(part("hour")), pc.utf8_lower(part("half")).to_numpy(False)
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    ahead = 60 * _numbers(part("zone_hour")) + _numbers(part("zone_minute"))
    ahead = np.where(pc.equal(part("sign"), "-"), -ahead, ahead)
    seconds = 60 * (60 * hour + _numbers(part("minute")) - ahead) + _numbers(part("second"))
    return (days * _DAY + seconds) / _DAY


def _read_dates(texts: list[str], dates: str | None, refuse: ErrorAt) -> Days:
    days = np.full(len(texts), np.nan)
    unsure = {}
    for position, text in enumerate(texts):
        if numbers := _THREE_NUMBERS.match(text):
            if not all(np.isnan(_date_in(o, numbers.groups())) for o in DATE_ORDERS.values()):
                unsure[position] = numbers.groups()
        elif text:
            days[position] = _plain_date(text)
    if unsure:
        orders = [DATE_ORDERS[dates]] if dates else list(DATE_ORDERS.values())
        readings = [np.array([_date_in(order, n) for n in unsure.values()]) for order in orders]
        days[list(unsure)] = _only_reading(readings, list(unsure), refuse)
    return days


def _only_reading(readings: list[Days], positions: list[int], refuse: ErrorAt) -> Days:
    """The one order of day, month and year that makes sense of every date."""
    possible = [days for days in readings if not np.isnan(days).any()]
    if not possible:
        failed = np.isnan(min(readings, key=lambda days: np.isnan(days).sum()))
        raise refuse(positions[failed.argmax()], "is not a date in the same order as the others")
    # 25/12/23 can always be read year first too. That is a doubt only if the dates get closer.
    also_year_first = len(possible) > 1 and possible[-1] is readings[-1]
    if also_year_first and np.ptp(possible[-1]) >= np.ptp(possible[0]):
        possible.pop()
    differs = (np.array(possible) != possible[0]).any(axis=0)
    if differs.any():
        choices = (
            name
            for name, days in zip(DATE_ORDERS, readings, strict=True)
            if any(days is p for p in possible)
        )
        raise refuse(
            positions[differs.argmax()],
            f"can be read in more than one way; add --dates {' or '.join(choices)}",
        )
    return possible[0]


def _date_in(order: str, numbers: tuple[str, ...]) -> float:
    day, month, year = (int(numbers[order.index(letter)]) for letter in "dmy")
    century = 0 if year > 99 else 1900 if year > 68 else 2000
    try:
        return date(century + year, month, day).toordinal() - _EPOCH
    except ValueError:
        return np.nan


def _plain_date(text: str) -> float:
    """A date that starts with its year or names its month."""
    # Whatever the text leaves out comes from the default, so two defaults show that it did.
    defaults = datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC)
    without_zone = re.sub(r" [A-Z]{2,3}T\b", "", text)
    try:
        found = {parser.parse(without_zone, default=default).date() for default in defaults}
    except ValueError, OverflowError:
        return np.nan
    return found.pop().toordinal() - _EPOCH if len(found) == 1 else np.nan
