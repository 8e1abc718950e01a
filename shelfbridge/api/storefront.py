"""`--format`: which products a shop can show, and the file that loads links into it."""

import logging
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.io.catalogues.reading import read_catalogue_file
from dataset.io.importers import ADD_ON, IMPORTERS, LOOK_ALIKE, Importer
from dataset.io.input_file import InputFile
from dataset.io.writing import verbatim_csv, write_bytes
from dataset.location import Location
from dataset.lookup import same_products
from shelfbridge.api.sources import Source, is_stored

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class ProductExport:
    """Products that are known to be in the shop."""

    file: InputFile
    importer: Importer

    @cached_property
    def catalogue(self) -> Catalogue:
        return read_catalogue_file(self.file).catalogue

    def published_ids(self, shop: Catalogue) -> pd.Series:
        """By the ids of any catalogue, those of its products that are published here."""
        rows = same_products(shop, self.catalogue)
        if (rows < 0).all():
            raise InputError(
                f"no product of {shop.name} is in {self.catalogue.name}, and a shop links only its "
                "own: add them to the shop, export all products, and give that as --catalogue"
            )
        if missing := (rows < 0).sum():
            counted = f"{missing:,} products of {shop.name}"
            logger.warning("Left out: %s that are not in %s", counted, self.catalogue.name)
        ids = self.catalogue.ids.iloc[rows[rows >= 0]].set_axis(shop.ids[rows >= 0])
        return ids[ids.isin(self.catalogue.published().ids)]


@dataclass(frozen=True, eq=False)
class Storefront:
    """The shop that links are loaded into."""

    pages: ProductExport
    """The products that links start at."""
    targets: ProductExport
    """Those that they may lead to: the same export, or another of the same store."""
    sold_out: bool
    """Whether sold-out products are offered too."""
    out: Path | None

    def offered(self, shop: Catalogue) -> Catalogue:
        """The part of a catalogue that links may lead to."""
        offers = self._references(shop)
        if offers.empty:
            raise InputError(f"every product of {shop.name} is hidden or sold out; see --sold-out")
        return shop.subset(shop.ids.isin(offers.index).to_numpy())

    def import_file(
        self,
        links: pd.DataFrame,
        ours: Catalogue,
        offered: Catalogue,
        is_add_on: bool | pd.Series,
        top: int | None,
    ) -> pd.DataFrame:
        """Write and return the rows that load links with `left_id` and `right_id`, best first."""
        importer = self.pages.importer
        loaded = pd.DataFrame(
            {
                "source": links["left_id"].map(self.pages.published_ids(ours)),
                "reference": links["right_id"].map(self._references(offered)),
                "kind": pd.Series(is_add_on, links.index).map({True: ADD_ON, False: LOOK_ALIKE}),
            }
        )
        rows = importer.rows(loaded.dropna(), top)
        if self.out:
            content = verbatim_csv(rows)
            write_bytes(content, self.out)
            logger.info("Load it in %s under %s", importer.layout.name, importer.instruction)
            if len(content) > importer.max_bytes:
                limit = importer.max_bytes // 10**6
                logger.warning("It takes %d MB at once: split the file between products", limit)
        return rows

    def _references(self, shop: Catalogue) -> pd.Series:
        """How a link names each product that is offered, by its id in `shop`."""
        ids, products = self.targets.published_ids(shop), self.targets.catalogue.products
        if not self.sold_out:
            ids = ids[~ids.isin(products["id"][~products["available"].fillna(True).astype(bool)])]
        return ids.map(self.targets.importer.references).dropna()


def open_storefront(
    platform: str | None,
    left: Source | None = None,
    right: Source | None = None,
    *,
    catalogue: Source | None,
    sold_out: bool,
    encoding: str,
    out: Path | None,
    db: Location,
) -> Storefront | None:
    """None without a `platform`. The shop's export is `catalogue`, or else `left`.

    `encoding` is one for all files, or that and `right`'s with a comma between them.
    """
    if platform is None:
        if left is not None and catalogue is not None:
            raise InputError("--catalogue goes with --format")
        if sold_out:
            raise InputError(
                "--sold-out goes with --format; a plain table has such products anyway"
            )
        return None
    if (importer := IMPORTERS.get(platform.lower())) is None:
        raise InputError(f"{platform!r} is not a format; choose from {', '.join(IMPORTERS)}")
    if out and out.suffix.lower() != ".csv":
        raise InputError(f"{out}: {importer.layout.name} imports only a .csv file")
    encodings = [name.strip() for name in encoding.split(",")]
    pages = _export(importer, left if catalogue is None else catalogue, encodings[0], db)
    if pages is None:
        raise InputError(
            f"--format needs the CSV file of your products as {importer.layout.name} exports it, "
            "so that loading changes nothing but the links; name it with --catalogue"
        )
    pages.importer.check()
    targets = _export(importer, right, encodings[-1], db) if pages.importer.store else None
    if targets is None or targets.importer.store != pages.importer.store:
        targets = pages
    if not sold_out and not targets.importer.states_stock:
        logger.warning(
            "%s does not state the stock, so sold-out products may be offered",
            targets.importer.name,
        )
    return Storefront(pages, targets, sold_out, out)


def _export(
    platform: type[Importer], source: Source | None, encoding: str, db: Location
) -> ProductExport | None:
    if not isinstance(source, str | os.PathLike) or is_stored(source, db):
        return None
    file = InputFile.of(source, encoding)
    importer = platform.of(file)
    return ProductExport(file, importer) if importer else None
