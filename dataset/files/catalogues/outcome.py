"""A catalogue with the account of how it was read."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from dataset.catalogue import Catalogue
from dataset.files.layout import header_key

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

    def took(self, column: str, header: str) -> bool:
        return header_key(self.headers.get(column, "")) == header_key(header)

    @property
    def is_notable(self) -> bool:
        """Whether reading took any decision that the user may not expect."""
        as_named = self.headers and all(self.took(column, column) for column in self.headers)
        return bool(self.skipped or self.variants or not as_named)

    def remarks(self) -> Iterator[str]:
        renamed = (c for c in self.headers if not self.took(c, c))
        names = {c: c for c in self.stated} | {c: f"{c}={self.headers[c]!r}" for c in renamed}
        yield f"columns {', '.join(names[column] for column in self.stated)}"
        if self.unread:
            shown = ", ".join(map(repr, self.unread[:_UNREAD_SHOWN]))
            yield f"not read (see --column): {shown}{', …' if self.unread[_UNREAD_SHOWN:] else ''}"
        if self.variants:
            yield f"rows of variants and images folded into their products: {self.variants:,}"
        for reason, rows in self.skipped.items():
            yield f"skipped {rows:,}: {reason}"
