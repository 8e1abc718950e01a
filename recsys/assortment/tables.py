"""A comparison as the tables that a merchandiser reads."""

import numpy as np
import pandas as pd

from dataset.columns import TEXT_LIST
from recsys.assortment.comparison import Comparison, Range
from recsys.assortment.demand import demand_signs
from recsys.assortment.gaps import find_gaps
from recsys.matching import SAME

_NEAREST_NAMED = 3
_STRONG, _LOW = 0.75, 0.35
_FEW_ALIKE = 2


def gap_table(comparison: Comparison) -> pd.DataFrame:
    """Their products that we should consider."""
    return _gap_table(comparison.theirs, comparison.ours, "we")


def only_ours_table(comparison: Comparison) -> pd.DataFrame:
    """Our products for which they have no match or substitute."""
    return _gap_table(comparison.ours, comparison.theirs, "they")


def brand_table(comparison: Comparison) -> pd.DataFrame:
    ours, theirs = comparison.ours.shop, comparison.theirs.shop
    spelling = theirs.products["brand"].groupby(theirs.brand_keys).first()
    table = _roll_up(comparison, "brand", ours.brand_keys, theirs.brand_keys)
    table = table[(table["gaps"] > 0) & (table["brand"] != "")].reset_index(drop=True)
    return table.assign(brand=table["brand"].map(spelling))


def cluster_table(comparison: Comparison) -> pd.DataFrame:
    return _roll_up(comparison, "cluster", comparison.ours.clusters, comparison.theirs.clusters)


def overlap_table(comparison: Comparison) -> pd.DataFrame:
    """The products that both sell. Prices are compared only within one currency."""
    links = comparison.links
    wanted = comparison.ours.wanted[links["row"]] & comparison.theirs.wanted[links["column"]]
    same = links[(links["relation"] == SAME) & wanted].reset_index(drop=True)
    ours = comparison.ours.shop.products.iloc[same["row"]].reset_index(drop=True)
    theirs = comparison.theirs.shop.products.iloc[same["column"]].reset_index(drop=True)
    one_currency = ours["currency"].str.upper() == theirs["currency"].str.upper()
    comparable = (
        one_currency & (ours["price"] > 0).fillna(False) & (theirs["price"] > 0).fillna(False)
    )
    difference = (ours["price"] - theirs["price"]).where(comparable)
    return pd.DataFrame(
        {
            "our_id": ours["id"],
            "id": theirs["id"],
            "score": same["score"],
            "our_title": ours["title"],
            "title": theirs["title"],
            "our_price": ours["price"],
            "our_currency": ours["currency"],
            "price": theirs["price"],
            "currency": theirs["currency"],
            "difference": difference.round(2),
            "relative_difference": (difference / theirs["price"]).round(4),
        }
    )


def price_table(comparison: Comparison) -> pd.DataFrame:
    """The overlap whose prices can be compared, with our dearest first."""
    priced = overlap_table(comparison).dropna(subset="difference")
    return priced.sort_values(
        "relative_difference", ascending=False, kind="stable", ignore_index=True
    )


def _gap_table(seller: Range, lacker: Range, who_lacks: str) -> pd.DataFrame:
    gaps, abroad = find_gaps(seller, lacker), seller.nearness.abroad
    products = seller.shop.products.loc[gaps.index]
    nearest = [abroad.rows[row][abroad.likeness[row] > 0][:_NEAREST_NAMED] for row in gaps.index]

    def listed(values: pd.Series, lists: list[np.ndarray]) -> pd.Series:
        cells = values.to_numpy()
        return pd.Series([list(cells[rows]) for rows in lists], gaps.index, dtype=TEXT_LIST)

    return pd.DataFrame(
        {
            "id": products["id"],
            "score": gaps["score"],
            "title": products["title"],
            "reason": pd.Series(_reasons(gaps, seller, who_lacks), gaps.index, dtype="str"),
            "nearest": listed(lacker.shop.products["title"], nearest),
            "nearest_ids": listed(lacker.shop.ids, nearest),
            "variant_ids": listed(seller.shop.ids, list(gaps["variants"])),
            "cluster": seller.clusters.loc[gaps.index],
            **{column: products[column] for column in ("brand", "price", "currency", "url")},
            **{column: gaps[column] for column in ("demand", "novelty", "fit")},
        }
    ).reset_index(drop=True)


def _reasons(gaps: pd.DataFrame, seller: Range, who_lacks: str) -> list[str]:
    signs = demand_signs(seller.shop).loc[gaps.index].to_dict("index")
    reasons = []
    for row, demand, alike, has_its_kind in gaps[
        ["demand", "alike_abroad", "has_its_kind"]
    ].itertuples():
        stock = "no close substitute"
        if alike <= _FEW_ALIKE:
            stock = "far fewer like it" if has_its_kind else "little of its kind"
        level = "Strong" if demand >= _STRONG else "Low" if demand < _LOW else "Moderate"
        evidence = ", ".join(_stated(str(sign), n) for sign, n in signs[row].items() if abs(n) > 0)
        wanted = f"{level} demand ({evidence})" if evidence else "No sign of demand is shown"
        reasons.append(f"{wanted}, and {who_lacks} carry {stock}.")
    return reasons


def _stated(sign: str, value: float) -> str:
    count = f"{abs(value):,.0f}"
    plural = "" if count == "1" else "s"
    return {
        "links": f"shown with {count} product{plural}",
        "reviews": f"{count} review{plural}",
        "listing": f"no. {count} in its listing",
    }[sign]


def _roll_up(comparison: Comparison, name: str, ours: pd.Series, theirs: pd.Series) -> pd.DataFrame:
    """For each brand or cluster: the sum of its gaps' scores, and how many each shop sells."""
    gaps = gap_table(comparison)
    groups = gaps.groupby(theirs.array.take(comparison.theirs.shop.rows_of(gaps["id"])))
    counts = {"gaps": groups.size(), "theirs": theirs.value_counts(), "ours": ours.value_counts()}
    table = pd.DataFrame(counts).fillna(0).astype(int)
    table.insert(0, "score", groups["score"].sum().reindex(table.index, fill_value=0.0))
    table["best_gap"] = groups["title"].first().reindex(table.index, fill_value="")
    table = table.rename_axis(name).reset_index()
    return table.sort_values(["score", name], ascending=[False, True], ignore_index=True)


VIEWS = {
    "products": gap_table,
    "brands": brand_table,
    "clusters": cluster_table,
    "only-ours": only_ours_table,
    "overlap": overlap_table,
    "prices": price_table,
}
