"""What the page's scripts are given: the tables of its views, and details to unpack on demand."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dataset.columns import is_filled
from dataset.io.formats import EXTENSIONS
from recsys.assortment.caveats import report_caveats
from recsys.core.parallel import concurrently
from shelfbridge.output.report import tables
from shelfbridge.output.report.contents import Contents
from shelfbridge.output.report.history import change_table, price_history_table
from shelfbridge.output.report.packing import packed, packed_in_blocks
from shelfbridge.output.report.products import (
    category_table,
    product_table,
    usable_splits,
    variant_table,
)

_PRODUCTS_PER_BLOCK = 256
_EXTENSION = re.compile(rf"(?<=.)({'|'.join(map(re.escape, EXTENSIONS))})(\.gz)?$", re.IGNORECASE)


class ReportData:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._splits = usable_splits(contents)
        self._tables, self.details = concurrently(self._view_tables, self._packed_details)

    def _view_tables(self) -> dict[str, pd.DataFrame]:
        contents = self._contents
        products = product_table(contents, self._splits)
        return {
            "products": products,
            "categories": category_table(products),
            "openings": tables.opening_table(contents, self._splits),
            "gaps": tables.gap_table(contents),
            "onlyOurs": tables.only_ours_rows(contents),
            "shared": tables.shared_table(contents),
            "questions": tables.question_table(contents),
            "changes": change_table(contents),
            "corrections": contents.corrections,
        }

    def views(self) -> str:
        contents = self._contents
        return packed(
            self._tables,
            shops=list(self._shops()),
            since=str(contents.since or ""),
            historyStart=str(contents.history_start or ""),
            narrowedTo=list(contents.categories),
            caveats=self.caveats,
            hasBands="band" in self._splits,
            productsPerBlock=_PRODUCTS_PER_BLOCK,
        )

    def _packed_details(self) -> list[str]:
        """For each block of products. Links are most of the file, and few are ever looked at."""
        details = {
            "links": tables.link_table(self._contents),
            "variants": variant_table(self._contents),
            "moves": price_history_table(self._contents),
        }
        blocks = self._contents.product_count // _PRODUCTS_PER_BLOCK + 1
        return packed_in_blocks(details, "product", _PRODUCTS_PER_BLOCK, blocks)

    def summary(self) -> pd.DataFrame:
        """The counts that the page shows for each rival alone."""
        shop_of = self._tables["products"]["shop"].to_numpy()
        offers, shared = self._tables["gaps"]["offers"].explode(), self._tables["shared"]
        shops = {
            "gaps": shop_of[offers.to_numpy(int)],
            "only_ours": self._tables["onlyOurs"]["shop"].to_numpy(int),
            "overlap": shared.assign(shop=shop_of[shared["theirs"]])
            .drop_duplicates(["ours", "shop"])["shop"]
            .to_numpy(int),
        }
        names = self._contents.names
        counts = {name: np.bincount(of, minlength=len(names))[1:] for name, of in shops.items()}
        return pd.DataFrame({"rival": names[1:], **counts})

    @cached_property
    def caveats(self) -> list[str]:
        contents = self._contents
        found = [caveat for c in contents.comparisons for caveat in report_caveats(c)]
        return list(dict.fromkeys(found))

    def _shops(self) -> Iterator[dict[str, Any]]:
        contents = self._contents
        labels = _labels(contents.names)
        for owner, history, label in zip(contents.ranges, contents.histories, labels, strict=True):
            yield {
                "name": owner.shop.name,
                "label": label,
                "currency": owner.currency,
                "dates": [str(day) for day in history.dates] if history else [],
                "hasPrices": bool(owner.prices.notna().any()),
                "hasStock": bool(owner.offers["sold_out"].notna().any()),
                "hasPictures": bool(is_filled(owner.shop.products["image"]).any()),
            }


def _labels(names: list[str]) -> list[str]:
    """Short names for charts: without a file's extension, unless that tells two rivals apart."""
    short = [_EXTENSION.sub("", name) for name in names[1:]]
    return ["Ours", *(short if len(set(short)) == len(short) else names[1:])]
