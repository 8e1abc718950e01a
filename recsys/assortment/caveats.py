"""What a comparison could not tell, and why."""

from collections.abc import Iterator

from recsys.assortment.comparison import Comparison
from recsys.assortment.demand import demand_signs
from recsys.assortment.tables import overlap_table

_SIGNS = {"reviews": "review counts", "listing": "listing positions"}


def caveats(comparison: Comparison) -> Iterator[str]:
    ours, theirs = comparison.ours.shop, comparison.theirs.shop
    signs = demand_signs(theirs).columns
    if signs.empty:
        yield (
            f"{theirs.name} shows no links, review counts or listing positions, so demand is "
            "unknown. Its products are ranked only by how well they would extend our range."
        )
    elif not theirs.adjacency.nnz:
        others = " and ".join(_SIGNS[sign] for sign in signs)
        yield f"{theirs.name} shows no links between its products, so demand rests on {others}."
    if not ours.adjacency.nnz and not theirs.adjacency.nnz:
        yield "Neither shop shows links, so a link's confidence is a rough guide, from text alone."

    overlap = overlap_table(comparison)
    priced = overlap.dropna(subset=["our_price", "price"])
    unpriced = [shop.name for shop in (ours, theirs) if shop.products["price"].isna().all()]
    if unpriced:
        yield f"There are no prices for {' or '.join(unpriced)}, so none could be compared."
    elif mixed := (priced["our_currency"].str.upper() != priced["currency"].str.upper()).sum():
        yield (
            f"Prices that are not stated in the same currency were not compared ({mixed:,} of the "
            "products that both sell). If a file names no currency, give it with --currency."
        )
    elif len(priced) and (priced["currency"] == "").all():
        yield "Neither shop names its currency. Prices are compared as if it were the same."
