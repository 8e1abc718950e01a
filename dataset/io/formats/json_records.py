"""JSON lines, JSON documents, and the Python literals of Amazon's 2014 metadata."""

import ast
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from dataset.errors import InputError
from dataset.io.formats.records import Record
from dataset.io.headers import TableSpec
from dataset.io.input_file import InputFile
from dataset.shallow_json import ShallowDecoder

MAX_LITERAL_CHARACTERS = 1_000_000
_WRAPPER_NAMES = "products product items data records results rows orders catalog catalogue"
_WRAPPERS = {*_WRAPPER_NAMES.split(), *_WRAPPER_NAMES.title().split()}
_BETWEEN_VALUES = re.compile(r"(?:\s|(?:```|//|#).*|\x1a)*")
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"' "|" r"'(?:[^'\\]++|\\.)*+'")
_NOTES = ("```", "#", "//", "\x1a")
# Numbers keep their spelling, so that the ids 1E5 and 1.10 survive.
_DECODER = ShallowDecoder(
    parse_int=str,
    parse_float=lambda number: number.removesuffix(".0"),
    parse_constant=lambda name: None if name == "NaN" else name,
    strict=False,
)


def json_records(file: InputFile, _spec: TableSpec) -> Iterator[Record]:
    """Lines are read one by one, unless the first is only the start of a document."""
    lines = (
        (number, text)
        for number, line in enumerate(file.lines(), start=1)
        if (text := line.strip()) and not text.startswith(_NOTES)
    )
    first = next(lines, None)
    if first is None:
        raise InputError(f"{file.name} is empty")
    values = _documents(file) if _is_unfinished(first[1]) else _lines(file, chain([first], lines))
    for line, value in values:
        wrapped = _unwrapped(value)
        for number, record in [(0, value)] if wrapped is None else enumerate(wrapped, start=1):
            if not isinstance(record, dict):
                raise InputError(f"{file.name}, line {line}: each record must be a JSON object")
            yield line, number, record


def _lines(file: InputFile, lines: Iterator[tuple[int, str]]) -> Iterator[tuple[int, Any]]:
    for number, text in lines:
        try:
            if text.startswith("{'") and len(text) <= MAX_LITERAL_CHARACTERS:
                yield number, ast.literal_eval(text)  # literals alone: nothing is called or run
            else:
                yield number, _DECODER.decode(text.removesuffix(",").removeprefix("\ufeff"))
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError) as error:
            raise _invalid(file, number, error) from error


def _documents(file: InputFile) -> Iterator[tuple[int, Any]]:
    """Values that span lines; there are several where pages were saved one after another."""
    text = file.read_text().decode()
    line, start, end = 1, 0, 0
    while (between := _BETWEEN_VALUES.match(text, end)) and between.end() < len(text):
        line += text.count("\n", start, between.end())
        start = between.end()
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise _invalid(file, getattr(error, "lineno", line), error) from error
        yield line, value


def _is_unfinished(line: str) -> bool:
    brackets = _STRING.sub("", line)
    return sum(map(brackets.count, "[{")) > sum(map(brackets.count, "]}"))


def _unwrapped(value: Any) -> list[Any] | None:
    """The records in a list, or under a key such as "products"; None if `value` is itself one."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or "id" in value or _WRAPPERS.isdisjoint(value):
        return None
    inner = next(value[key] for key in value if key in _WRAPPERS)
    if isinstance(inner, dict):
        return _unwrapped(inner) or ([inner] if len(value) == 1 else None)
    return inner if isinstance(inner, list) and all(isinstance(r, dict) for r in inner) else None


def _invalid(file: InputFile, line: int, error: Exception) -> InputError:
    too_deep = isinstance(error, RecursionError | MemoryError)
    problem = "nested too deeply" if too_deep else "not valid JSON"
    return InputError(f"{file.name}, line {line}: {problem}")
