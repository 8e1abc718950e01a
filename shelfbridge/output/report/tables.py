"""The tables of `mix`, `gaps` and `match`, with the page's numbers in the place of ids."""

from collections.abc import Callable
from functools import partial
from textwrap import shorten

import numpy as np
import pandas as pd

from dataset.columns import flatten
from recsys.assortment.comparison import LinkedComparison
from recsys.assortment.mix import mix_table
from recsys.assortment.prices import overlap_table
from recsys.assortment.rivals import merged_gaps
from recsys.assortment.segments import UNSPLIT, Split
from recsys.assortment.tables import only_ours_table, selected_pairs
from recsys.core.topk import rank_in_groups
from recsys.matching import SAME
from shelfbridge.output.report.contents import Contents
from shelfbridge.output.report.packing import by_row

_QUESTIONS_PER_RIVAL = 50
_MIN_UNCERTAINTY = 0.05
"""A pair is not worth a person's time if the matcher is wrong about it less often."""
_LINKS_PER_SHOP = 4
_DESCRIPTION_CHARACTERS = 240


def opening_table(contents: Contents, splits: dict[str, Split]) -> pd.DataFrame:
    """The rows of `mix` that are openings: of whole types, where `by` is empty, and of segments."""
    tables = []
    for name, split in {"": UNSPLIT, **splits}.items():
        rows = mix_table(contents.comparisons, split).query("score > 0")
        tables.append(
            rows[["type", "score", "reason"]].assign(
                by=name, segment=rows.get(split.column, ""), shop=_shops(contents, rows["rival"])
            )
        )
    return pd.concat(tables)


def gap_table(contents: Contents) -> pd.DataFrame:
    """`offers` are the gap itself, and then the same product at other rivals."""
    gaps = merged_gaps(contents.comparisons)
    shops = _shops(contents, gaps["rival"])
    offers = pd.concat(
        [
            _numbers(contents, shops, gaps["id"]),
            _numbers(
                contents, _shops(contents, flatten(gaps["also_at"])), flatten(gaps["also_at_ids"])
            ),
        ]
    )
    similar, nearest = flatten(gaps["variant_ids"]), flatten(gaps["nearest_ids"])
    return gaps[["reason"]].assign(
        score=gaps["score"].round(4),
        offers=by_row(offers, len(gaps)),
        similar=by_row(_numbers(contents, shops[similar.index], similar), len(gaps)),
        nearest=by_row(pd.Series(contents.numbers(0, nearest), nearest.index), len(gaps)),
    )


def only_ours_rows(contents: Contents) -> pd.DataFrame:
    def rows(shop: int, comparison: LinkedComparison) -> pd.DataFrame:
        table = only_ours_table(comparison)
        return table[["reason"]].assign(
            product=contents.numbers(0, table["id"]), shop=shop, score=table["score"].round(4)
        )

    return _for_each_rival(contents, rows)


def shared_table(contents: Contents) -> pd.DataFrame:
    """A row for each variant that we surely share with a rival. `price` is for our quantity."""

    def rows(shop: int, c: LinkedComparison) -> pd.DataFrame:
        pairs = selected_pairs(
            overlap_table(c.matches), c.matches, c.ours.selected, c.theirs.selected
        )
        pairs = pairs[pairs["relation"] == SAME]
        return pd.DataFrame(
            {
                "ours": contents.numbers(0, pairs["our_id"]),
                "theirs": contents.numbers(shop, pairs["id"]),
                "variant": pairs["our_options"],
                "unit": pairs["unit"],
                "ourPrice": pairs["our_price"],
                "price": (pairs["our_price"] - pairs["difference"]).round(2),
                "difference": pairs["difference"],
                "relative": pairs["relative_difference"],
            }
        )

    return _for_each_rival(contents, rows)


def question_table(contents: Contents) -> pd.DataFrame:
    """The pairs of `match --ask`, the rivals taking turns, with the facts that tell them apart."""

    def facts(shop: int, rows: np.ndarray) -> list[tuple[str, ...]]:
        products = contents.ranges[shop].shop.products.iloc[rows]
        shown = products[["model", "gtin", "size", "colour"]].assign(
            description=products["description"].map(
                partial(shorten, width=_DESCRIPTION_CHARACTERS, placeholder=" …")
            )
        )
        return list(shown.itertuples(index=False, name=None))

    def rows(shop: int, c: LinkedComparison) -> pd.DataFrame:
        asked = c.matches.questions
        asked = asked[np.minimum(asked.scores, 1 - asked.scores) >= _MIN_UNCERTAINTY]
        asked = asked[c.ours.selected[asked.rows] | c.theirs.selected[asked.columns]]
        asked = asked[np.arange(len(asked.rows)) < _QUESTIONS_PER_RIVAL]
        ids = asked.to_frame(c.ours.shop, c.theirs.shop)
        return pd.DataFrame(
            {
                "ours": contents.numbers(0, ids["left_id"]),
                "theirs": contents.numbers(shop, ids["right_id"]),
                "score": asked.scores.round(3),
                "ourFacts": facts(0, asked.rows),
                "theirFacts": facts(shop, asked.columns),
            }
        )

    return _for_each_rival(contents, rows).sort_index(kind="stable")


def link_table(contents: Contents) -> pd.DataFrame:
    """For each product, its match and its best few links in each shop of the other side."""

    def rows(shop: int, comparison: LinkedComparison) -> pd.DataFrame:
        links = comparison.links
        ends = contents.numbers(0, links["left_id"]), contents.numbers(shop, links["right_id"])
        described = links[["relation", "reason"]].assign(score=links["score"].round(2))
        priority = links["score"].to_numpy(float) + (links["relation"] == SAME).to_numpy(bool)

        def best(product: np.ndarray, other: np.ndarray) -> pd.DataFrame:
            order, ranks = rank_in_groups(product, priority, other)
            return described.assign(product=product, other=other).iloc[
                order[ranks < _LINKS_PER_SHOP]
            ]

        return pd.concat([best(*ends), best(*ends[::-1])])

    return _for_each_rival(contents, rows)


def _for_each_rival(
    contents: Contents, rows: Callable[[int, LinkedComparison], pd.DataFrame]
) -> pd.DataFrame:
    return pd.concat(rows(shop, c) for shop, c in enumerate(contents.comparisons, start=1))


def _shops(contents: Contents, rivals: pd.Series) -> pd.Series:
    return rivals.map({name: shop for shop, name in enumerate(contents.names) if shop}).astype(int)


def _numbers(contents: Contents, shops: pd.Series, ids: pd.Series) -> pd.Series:
    numbers = np.zeros(len(ids), np.int64)
    for shop in shops.unique():
        of_shop = (shops == shop).to_numpy()
        numbers[of_shop] = contents.numbers(shop, ids[of_shop])
    return pd.Series(numbers, ids.index)
