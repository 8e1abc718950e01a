"""`changes --ours`: the events of the products that we sell too."""

import logging
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from dataset.catalogue import Catalogue
from dataset.location import Location
from dataset.store import Store
from recsys.assortment.currencies import in_one_currency
from recsys.assortment.prices import price_caveats
from recsys.assortment.undercutting import beside_our_prices
from recsys.matching import match, within
from shelfbridge.api.feedback import verdicts_for
from shelfbridge.api.sources import Source, load, published_range

logger = logging.getLogger(__name__)


def shared_events(
    events: pd.DataFrame,
    shop: str,
    our_source: Source,
    feedback: Source | None,
    currency: str,
    rates: Mapping[str, float | str] | None,
    db: Location,
) -> pd.DataFrame:
    """Those of the stored `shop`'s events, with `our_id`, `our_price` and `undercut`."""
    ours = load(our_source, db, "our shop")
    with Store(db) as store:
        current = store.load(shop).published().ids
        rival = store.load(shop, ids=pd.concat([current, events["id"]]).drop_duplicates())
    (verdicts,) = verdicts_for(feedback, ours, [rival])
    ours = published_range(ours)

    def compared(rows: pd.DataFrame, theirs: Catalogue) -> tuple[pd.DataFrame, list[str]]:
        left, right = in_one_currency([ours, theirs], currency, rates)
        matches = match(left, right, within(verdicts, left, right))
        return beside_our_prices(rows, theirs, matches), list(price_caveats(matches))

    def offering(published: pd.Series | bool) -> Catalogue:
        return replace(rival, products=rival.products.assign(published=published)).published()

    is_current = events["id"].isin(current)
    table, caveats = compared(events[is_current], offering(rival.ids.isin(current)))
    for caveat in caveats:
        logger.warning("%s", caveat)
    if is_current.all():
        return table.reset_index(drop=True)
    # Matched apart, or a dropped listing could take our product from the one that replaced it.
    former, _ = compared(events[~is_current], offering(True))
    return pd.concat([table, former]).sort_index(ignore_index=True)
