"""What a crawl needs to know of the store before it starts."""

from functools import cache

from crawler.layout import WATCHED
from crawler.ledger import Ledger, Stored
from dataset.columns import is_filled
from dataset.store import Store


def recall(store: Store, shop: str, run: int, ledger: Ledger) -> None:
    """Enter the shop's stored products, and what this run did before it was interrupted."""
    if not store.status(shop)["products"].item():
        return
    products = store.load(shop, computed=False).to_frame()
    done = store.stored_in(run)
    filled = zip(*(is_filled(products[name]).tolist() for name in WATCHED), strict=True)
    columns = ("id", "url", "categories", "listing_rank")
    values = products[list(columns)].astype({"listing_rank": object}).fillna({"listing_rank": 0})
    for (product_id, url, paths, rank), flags in zip(
        values.itertuples(index=False), filled, strict=True
    ):
        ledger.former[product_id] = Stored(url, tuple(paths), rank or None, _names(flags))

    resumed = products.loc[products["id"].isin(done), ["id", "title", "related", "related_kinds"]]
    for product_id, title, targets, kinds in resumed.itertuples(index=False):
        ledger.identities.note(product_id, title, done[product_id])
        ledger.note_links(product_id, tuple(targets), tuple(kinds))
    ledger.resumed = len(resumed)


@cache
def _names(flags: tuple[bool, ...]) -> frozenset[str]:
    return frozenset(name for name, flag in zip(WATCHED, flags, strict=True) if flag)
