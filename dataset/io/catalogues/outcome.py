"""A catalogue with the account of how it was read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from dataset.catalogue import Catalogue
from dataset.columns import COLUMNS, LINK_COLUMNS, is_filled
from dataset.errors import InputError
from dataset.io.headers import ColumnMapping, header_key

_UNREAD_SHOWN = 12


@dataclass(frozen=True)
class CatalogueFile:
    catalogue: Catalogue
    format: str
    stated: tuple[str, ...]
    """The catalogue columns that the file has."""
    headers: dict[str, str] = field(default_factory=dict)
    """The file's own name for each column that was read."""
    unread: tuple[str, ...] = ()
    """The headers of a plain table that stand for no catalogue column."""
    skipped: Counter[str] = field(default_factory=Counter)
    variants: int = 0
    """The rows that were folded into another's product."""

    @classmethod
    def of(cls, catalogue: Catalogue, file_format: str, skipped: Counter[str]) -> Self:
        """For products that come without a header: a column is stated if any of them fills it."""
        filled = {name for name, column in catalogue.products.items() if is_filled(column).any()}
        filled |= set(LINK_COLUMNS if len(catalogue.links) else ())
        return cls(
            catalogue, file_format, tuple(c for c in COLUMNS if c in filled), skipped=skipped
        )

    def took(self, column: str, header: str) -> bool:
        return header_key(self.headers.get(column, "")) == header_key(header)

    @property
    def is_notable(self) -> bool:
        """Whether reading took any decision that the user may not expect."""
        as_named = self.headers and all(self.took(column, column) for column in self.headers)
        return bool(self.skipped or self.variants or not as_named)

    def remarks(self) -> Iterator[str]:
        renamed = {
            c: f"{c}={header!r}" for c, header in self.headers.items() if not self.took(c, c)
        }
        taken = (renamed.get(column, column) for column in self.stated if column != "related_kinds")
        yield f"columns {', '.join(taken)}"
        if self.unread:
            shown = ", ".join(map(repr, self.unread[:_UNREAD_SHOWN]))
            yield f"not read (see --column): {shown}{', …' if self.unread[_UNREAD_SHOWN:] else ''}"
        if self.variants:
            yield f"rows of variants and images folded into their products: {self.variants:,}"
        for reason, rows in self.skipped.items():
            yield f"skipped {rows:,}: {reason}"


def check_choices(files: Sequence[CatalogueFile], choices: ColumnMapping | None) -> None:
    """A `--column` may serve only some of the files, but one that serves none is a slip."""
    for column, header in (choices or {}).items():
        if header and not any(file.took(column, header) for file in files):
            raise InputError(f"--column {column}={header}: no table has a column of that name")
