"""What both importers do: a cell replaces a product's whole list, and a missing column is kept."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Self

import pandas as pd

from dataset.errors import InputError
from dataset.io.catalogues.exports import EXPORTS
from dataset.io.formats import format_of
from dataset.io.formats.delimited import read_verbatim
from dataset.io.headers import Layout, MissingColumnError, TableSpec
from dataset.io.input_file import InputFile

ADD_ON, LOOK_ALIKE = "add-on", "look-alike"
"""The two lists of links that a product has on either platform."""

Lists = Mapping[str, Mapping[str, list[str]]]
"""For each kind of list, the references of each product."""


@dataclass(frozen=True, eq=False)
class Importer(ABC):
    """One shop's importer, which is known by that shop's product export.

    A catalogue would not do: its text is cleaned, and it may lack links that the shop has.
    """

    layout: ClassVar[Layout]
    link_columns: ClassVar[dict[str, str]]
    """The layout's column for each kind of list."""
    instruction: ClassVar[str]
    """How to load the file."""
    max_links: ClassVar[int] = sys.maxsize
    max_bytes: ClassVar[int] = sys.maxsize

    name: str
    cells: pd.DataFrame
    """The export, exactly as it is written."""
    headers: dict[str, str]
    """The export's own name for each of the layout's columns."""

    @classmethod
    def of(cls, file: InputFile) -> Self | None:
        """None for a file that is not this platform's CSV."""
        if format_of(file).name != "CSV":
            return None
        try:
            layout, headers, cells = read_verbatim(file, TableSpec(list(EXPORTS)))
        except MissingColumnError:
            return None
        return cls(file.short_name, cells, headers) if layout.name == cls.layout.name else None

    @cached_property
    def store(self) -> str:
        """The folder of the products' images, which tells one store's exports from another's."""
        folders = self.text("image").str.extract(r"^([^,]+)/(?:products|files|uploads)/")[0]
        return str(min(folders.mode(), default=""))

    @property
    def states_stock(self) -> bool:
        """Shopify leaves it out for a store with several locations."""
        return not self.headers.keys().isdisjoint({"stock", "available"})

    @property
    @abstractmethod
    def references(self) -> dict[str, str]:
        """How a link names each product that shoppers can be sent to, by the product's id."""

    @abstractmethod
    def check(self) -> None:
        """Refuse an export that lacks what is needed to add links and change nothing else."""

    def rows(self, links: pd.DataFrame, top: int | None) -> pd.DataFrame:
        """The import file for links with `source` id, `reference` and `kind`, the best first.

        A product keeps its own links, and new ones fill its list up to `top`. It has a row only
        if it gains one.
        """
        limit = min(top or self.max_links, self.max_links)
        lists = {kind: self._listed(self.link_columns[kind]) for kind in links["kind"].unique()}
        gained: dict[str, set[str]] = {}
        for source, reference, kind in links[["source", "reference", "kind"]].to_numpy():
            listed = lists[kind].setdefault(source, [])
            if len(listed) < limit and reference not in (*listed, self.references.get(source)):
                listed.append(reference)
                gained.setdefault(kind, set()).add(source)
        if not gained:
            raise InputError(f"no product of {self.name} gains a link, so there is nothing to load")
        changed = {kind: lists[kind] for kind in sorted(gained)}
        return self._rows(set[str]().union(*gained.values()), changed).reset_index(drop=True)

    def text(self, column: str) -> pd.Series:
        """Empty if the export has no such column."""
        if column not in self.headers:
            return pd.Series("", self.cells.index, dtype="str")
        return self.cells[self.headers[column]].str.strip()

    def _require(self, *columns: str) -> None:
        for column in columns:
            if column not in self.headers:
                header = self.layout.columns[column][0]
                raise InputError(f"{self.name} has no {header!r} column; export all columns")

    @abstractmethod
    def _listed(self, column: str) -> dict[str, list[str]]:
        """The references that each product has now."""

    @abstractmethod
    def _rows(self, products: set[str], lists: Lists) -> pd.DataFrame:
        """The rows that give these products these lists."""
