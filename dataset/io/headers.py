"""Which of a file's headers stand for the columns that a reader wants."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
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
    rename: Callable[[Sequence[str]], Sequence[str]] = list
    """A header with the names that `columns` and `signature` use, where it has others."""
    nested: Collection[str] = ()
    """Headers whose cells are lists of records, which arrive as Arrow's or as JSON text."""
    is_clean: bool = False
    """Whether Shelfbridge wrote it, so that its text is taken as it stands."""

    def keys_of(self, header: Sequence[str]) -> list[str]:
        return list(map(header_key, self.rename(header)))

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

    def is_nested(self, name: str) -> bool:
        return any(header_key(name) in layout.nested for layout in self.layouts)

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
        keys = layout.keys_of(header)
        for position in positions.values():
            if keys.count(keys[position]) > 1:
                raise InputError(f"{source} has two columns named {header[position].strip()!r}")
        return layout, positions

    def _best(self, header: Sequence[str]) -> tuple[Layout, dict[str, int]]:
        fitting = (x for x in self.layouts if x.has_signature(x.keys_of(header)))
        layout = next(fitting, self.layouts[-1])
        keys, own_keys = layout.keys_of(header), list(map(header_key, header))
        positions = {}
        for column in {**layout.columns, **self.choices}:
            chosen = self.choices.get(column)
            usual = () if chosen == "" else layout.columns.get(column, ())
            names = [(chosen, own_keys)] if chosen else []
            names += [(name, keys) for name in usual]
            found = (i for name, among in names for i, k in enumerate(among) if _matches(name, k))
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
