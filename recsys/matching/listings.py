"""What is matched one to one: a product, or those of its variants that the other shop lists apart.

The left shop's listings come first, then the right shop's, then the parts of either.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats, Ints
from recsys.core.pairs import Pairs
from recsys.matching.options import option_values, read_option
from recsys.matching.ragged import offsets_of
from recsys.matching.tokenized import TokenizedListings

_PLACEHOLDER = r"(?i)\W*(n/?a|none|null|unknown|generic|unbranded|no ?brand|does ?not ?apply|0*)\W*"
_COLUMNS = ["id", "title", "description", "brand", "size", "colour", "model", "price", "currency"]
MAX_VARIANTS = 500
"""Of a product that is split into parts."""


@dataclass(frozen=True)
class Listings:
    table: pd.DataFrame
    """`_COLUMNS`, the `shop` as 0 or 1, the `product`'s row in it, and its variants' `options`."""
    variants: pd.DataFrame
    """Those of each `listing` in turn, with the `variant`'s row in its shop and its `values`."""

    @classmethod
    def of(cls, left: Catalogue, right: Catalogue) -> Self:
        tables, variants = [], []
        for number, shop in enumerate((left, right)):
            tables.append(shop.products[_COLUMNS].assign(shop=number, product=np.arange(len(shop))))
            listing = shop.rows_of(shop.variants["product_id"]) + number * len(left)
            variants.append(shop.variants.assign(listing=listing, variant=np.arange(len(listing))))
        table, members = (pd.concat(part, ignore_index=True) for part in (tables, variants))
        table["title"] = table["title"].str.replace(" + ", " plus ")
        for name in ("brand", "model"):
            table[name] = table[name].mask(table[name].str.fullmatch(_PLACEHOLDER), "")
        described = (members[name].tolist() for name in ("options", "size", "colour"))
        members["values"] = pd.Series(
            list(map(option_values, *described, strict=True)), dtype=object
        )
        options: list[dict[str, None]] = [{} for _ in range(len(table))]
        for listing, values in zip(members["listing"].tolist(), members["values"], strict=True):
            options[listing].update(dict.fromkeys(values))
        return cls(table.assign(options=pd.array(list(map(" / ".join, options)), "str")), members)

    @cached_property
    def tokenized(self) -> TokenizedListings:
        return TokenizedListings(self.table)

    @cached_property
    def starts(self) -> Ints:
        """Where each listing's `variants` start."""
        return offsets_of(self.variants["listing"].to_numpy(), len(self.table))

    def duplicates(self, max_repeats: int) -> Ints:
        """One number for the few listings of a shop that read alike. They do not compete."""
        texts, _ = pd.factorize(self.tokenized.run_together)
        groups = 2 * texts + self.table["shop"].to_numpy()
        few = np.bincount(groups)[groups] <= max_repeats
        return pd.factorize(np.where(few, groups, -1 - np.arange(len(groups))))[0]

    def price_ratios(self, pairs: Pairs) -> Floats:
        """Logarithms; NaN unless both have a price."""
        prices = self.table["price"].to_numpy(float, na_value=np.nan)
        logs = np.log(np.where(prices > 0, prices, np.nan))
        return logs[pairs.rows] - logs[pairs.columns]

    def with_parts(self, pairs: Pairs) -> tuple[Listings, Pairs]:
        """Where one listing names some of the other's variants, the pair is with those alone.

        So "Tee" in black and red meets "Tee, Black" and "Tee, Red" as two listings.
        """
        counts, starts = np.diff(self.starts), self.starts.tolist()
        divisible = (counts > 1) & (counts <= MAX_VARIANTS)
        if not divisible.any():
            return self, pairs
        table, values = self.table, self.variants["values"].tolist()
        labels = (table["title"] + " / " + table["size"] + " / " + table["colour"]).tolist()
        distinct = [options.split(" / ") for options in table["options"].tolist()]
        ends = np.array([pairs.rows, pairs.columns])
        parts: dict[tuple[int, tuple[str, ...]], int] = {}
        for side, (wholes, others) in enumerate((ends.copy(), ends[::-1].copy())):
            for pair in np.flatnonzero(divisible[wholes]).tolist():
                whole = int(wholes[pair])
                if named := _named(distinct[whole], labels[whole], labels[others[pair]]):
                    ends[side, pair] = len(table) + parts.setdefault((whole, named), len(parts))
        if not parts:
            return self, pairs

        chosen, titles = [], []
        for whole, named in parts:
            rows = range(starts[whole], starts[whole + 1])
            detail = [sum(read_option(v).detail for v in values[r] if v in named) for r in rows]
            chosen.append(np.array(rows)[np.equal(detail, max(detail))])
            kept = [value for value in named if any(value in values[row] for row in chosen[-1])]
            titles.append(" ".join([table["title"].iat[whole], *kept]))
        numbers = np.repeat(np.arange(len(parts)) + len(table), list(map(len, chosen)))
        members = self.variants.take(np.concatenate(chosen)).assign(listing=numbers)
        added = table.take([whole for whole, _ in parts]).assign(
            title=titles,
            price=members.groupby("listing")["price"].min().array,
            options=[" / ".join({v: 0 for row in rows for v in values[row]}) for rows in chosen],
        )
        extended = Listings(
            pd.concat([table, added], ignore_index=True),
            pd.concat([self.variants, members], ignore_index=True),
        )
        return extended, Pairs(ends[0], ends[1], pairs.scores)


def _named(values: Sequence[str], own_label: str, other_label: str) -> tuple[str, ...]:
    """The values that the other listing's title, size or colour has, and this one's do not."""
    own, other = read_option(own_label), read_option(other_label)
    return tuple(v for v in values if other.covers(o := read_option(v)) and not own.covers(o))
