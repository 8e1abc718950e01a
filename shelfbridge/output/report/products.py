"""Every shop's products in one table, with the segments in which `mix` counts them."""

from contextlib import suppress

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from dataset.columns import flatten
from dataset.errors import InputError
from dataset.product import CATEGORY_SEPARATOR
from recsys.assortment.categories import labels_by_name
from recsys.assortment.ranges import Range
from recsys.assortment.segments import SPLITS, UNSPLIT, Split
from recsys.core.similarity import InnerProducts
from recsys.core.text import Tokens, cosine_tf_idf
from shelfbridge.output.report.contents import Contents
from shelfbridge.output.report.packing import by_row

_BLOCK_ROWS = 500


def usable_splits(contents: Contents) -> dict[str, Split]:
    """By the name of the page's filter. Prices in several currencies have no bands."""
    splits = {"colour": SPLITS["colour"], "size": SPLITS["size"]}
    with suppress(InputError):
        SPLITS["price"].values(contents.ranges)
        splits["band"] = SPLITS["price"]
    return splits


def product_table(contents: Contents, splits: dict[str, Split]) -> pd.DataFrame:
    """In the order of `Contents.numbers`."""
    every_split = {"band": UNSPLIT} | splits
    segments = {name: split.segments(contents.ranges) for name, split in every_split.items()}
    parts = []
    for shop, (owner, history) in enumerate(zip(contents.ranges, contents.histories, strict=True)):
        offers = owner.offers.groupby(owner.variant_rows)
        listed = _described(owner.shop, shop).assign(
            type=owner.types,
            selected=owner.selected,
            dropped=False,
            markedDown=offers["marked_down"].max().astype("Int64"),
            soldOut=offers["sold_out"].min().astype("Int64"),
            **{name: _by_product(of[shop], len(owner.shop)) for name, of in segments.items()},
        )
        parts.append(listed)
        if history and len(history.dropped):
            alike = listed.iloc[_most_alike(history.dropped, owner)]
            dropped = _described(history.dropped, shop).assign(
                **{name: alike[name].array for name in ("type", "selected")},
                **{name: by_row(pd.Series(), len(alike)) for name in segments},
                dropped=True,
            )
            parts.append(dropped)
    products = pd.concat(parts, ignore_index=True)
    keys = products.pop("brand_key")
    return products.assign(
        brand=products["brand"].mask(keys == "", "").groupby(keys).transform("first")
    )


def category_table(products: pd.DataFrame) -> pd.DataFrame:
    """Each level of each path, with the categories and types that `--category` takes for it."""

    def levels(paths: pd.Series) -> list[str]:
        steps = [path.split(CATEGORY_SEPARATOR) for path in paths.explode().dropna().unique()]
        return sorted({CATEGORY_SEPARATOR.join(s[: n + 1]) for s in steps for n in range(len(s))})

    labels = pd.concat([products["categories"].explode().dropna(), products["type"]]).unique()
    named = labels_by_name(levels(products["categories"][products["selected"]]), list(labels))
    return pd.DataFrame({"name": list(named), "labels": [tuple(sorted(v)) for v in named.values()]})


def variant_table(contents: Contents) -> pd.DataFrame:
    shown = {"options": "options", "price": "price", "list_price": "listPrice"}
    variants = (owner.shop.variants.query("id != ''") for owner in contents.ranges)
    return pd.concat(
        of_shop[[*shown, "available"]]
        .rename(columns=shown)
        .assign(product=contents.numbers(shop, of_shop["product_id"]))
        for shop, of_shop in enumerate(variants)
    )


def _described(catalogue: Catalogue, shop: int) -> pd.DataFrame:
    products = catalogue.products
    return products[["id", "title", "brand", "currency", "url", "image"]].assign(
        shop=shop,
        price=products["price"].where(products["price"] > 0),
        categories=by_row(flatten(products["categories"]), len(products)),
        brand_key=catalogue.brand_keys,
    )


def _by_product(segments: pd.DataFrame, size: int) -> pd.Series:
    known = segments.loc[segments["segment"] != "", ["row", "segment"]].drop_duplicates()
    return by_row(known.set_index("row")["segment"], size)


def _most_alike(dropped: Catalogue, owner: Range) -> list[int]:
    """The row of the nearest product in the range, by title and categories.

    A dropped product takes its type from that one. Classifying it with the others would change
    their types, and so the counts of `mix`.
    """

    def text(shop: Catalogue) -> pd.Series:
        paths = flatten(shop.products["categories"]).groupby(level=0).first()
        return shop.products["title"] + " " + paths.reindex(shop.products.index, fill_value="")

    texts = pd.concat([text(dropped), text(owner.shop)])
    terms = cosine_tf_idf(Tokens.words(texts, stem=True, drop_stop_words=True).counts())
    cosines = InnerProducts(terms[: len(dropped)], terms[len(dropped) :])
    starts = range(0, len(dropped), _BLOCK_ROWS)
    return np.concatenate([cosines(slice(s, s + _BLOCK_ROWS)).argmax(1) for s in starts]).tolist()
