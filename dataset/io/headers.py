"""Which of a file's headers stand for the columns that a reader wants."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from dataset.errors import InputError

ColumnMapping = Mapping[str, str]
"""The user's `--column` choices: a header for a column, or "" to leave that column out."""


@dataclass(frozen=True, eq=False)
class Layout:
    """One kind of table. Names match whatever their case, spacing and punctuation."""

    name: str
    columns: Mapping[str, Sequence[str]]
    """The headers under which each column is found, best first; `*x` is any that ends in x."""
    required: Collection[str]
    signature: Collection[str] = ()
    """Headers that must all be there for a file to be of this kind; `a|b` is either."""

    def has_signature(self, keys: Collection[str]) -> bool:
        return all(any(header_key(name) in keys for name in m.split("|")) for m in self.signature)


class MissingColumnError(InputError):
    def __init__(self, message: str, header: Sequence[str]) -> None:
        super().__init__(message)
        self.header = header


@dataclass(frozen=True)
class TableSpec:
    """The layouts that a file may have, the most particular first, and the user's choices."""

    layouts: Sequence[Layout]
    choices: ColumnMapping = field(default_factory=dict)

    def __post_init__(self) -> None:
        known = self.layouts[-1].columns
        for column in self.choices:
            if column not in known:
                raise InputError(f"--column {column}: choose from {', '.join(known)}")

    @property
    def keys(self) -> set[str]:
        """Every header that could matter, as a key."""
        usual = (h for layout in self.layouts for names in layout.columns.values() for h in names)
        return set(map(header_key, [*usual, *self.choices.values()])) - {""}

    def fit(self, header: Sequence[str]) -> tuple[bool, int]:
        """Whether a row has the required columns, and how many columns it names at all."""
        layout, positions = self._best(header)
        return set(layout.required) <= set(positions), len(positions)

    def match(self, source: str, header: Sequence[str]) -> tuple[Layout, dict[str, int]]:
        """The layout of a header, and where each of the columns that it has stands in it."""
        layout, positions = self._best(header)
        listed = ", ".join(repr(name[:40]) for name in header[:15] if name) or "none"
        for column in layout.required:
            if column not in positions:
                chosen = self.choices.get(column)
                advice = "" if chosen else f"; name it with --column {column}=HEADER"
                message = f"{source} has no {chosen or column!r} column (its columns: {listed})"
                raise MissingColumnError(message + advice, header)
        keys = list(map(header_key, header))
        for position in positions.values():
            if keys.count(keys[position]) > 1:
                raise InputError(f"{source} has two columns named {header[position].strip()!r}")
        return layout, positions

    def _best(self, header: Sequence[str]) -> tuple[Layout, dict[str, int]]:
        keys = list(map(header_key, header))
        layout = next((x for x in self.layouts if x.has_signature(keys)), self.layouts[-1])
        positions = {}
        for column in {**layout.columns, **self.choices}:
            usual = layout.columns.get(column, ())
            chosen = self.choices.get(column)
            names = [] if chosen == "" else [chosen, *usual] if chosen else usual
            found = (i for name in names for i, key in enumerate(keys) if _matches(name, key))
            if (position := next(found, None)) is not None:
                positions[column] = position
        return layout, positions


def aliases(**headers: str) -> dict[str, list[str]]:
    """A layout's columns, from each one's headers with commas between them."""
    return {column: listed.split(", ") for column, listed in headers.items()}


@lru_cache(maxsize=4096)
def header_key(header: str) -> str:
    return re.sub(r"[\W_]+", "", header).casefold() or header.strip()


def _matches(name: str, key: str) -> bool:
    return key.endswith(header_key(name)) if name.startswith("*") else key == header_key(name)
