"""What can be known only once the pages are in: where links lead, and who stands on which shelf."""

from collections import defaultdict
from collections.abc import Iterator

from crawler.ledger import Ledger, Stored
from crawler.pages.identities import Identities, is_address, links_of, with_links
from dataset.product import Product

_LEAST_SHARE_OF_PRODUCTS = 0.25
_MAX_SHARE_FAILED = 0.01


def former_identities(ledger: Ledger) -> Identities:
    identities = Identities()
    for product_id, stored in ledger.former.items():
        identities.note(product_id, "", stored.url)
    return identities


def unconfirmed(ledger: Ledger) -> set[str]:
    """Stored products whose pages failed. They have not been seen to vanish."""
    former = former_identities(ledger) if ledger.failed else Identities()
    ids = (former.id_at(key) if is_address(key) else key for key in ledger.failed)
    return {i for i in ids if i is not None and i in former and i not in ledger.identities}


def is_complete(ledger: Ledger) -> bool:
    return not ledger.gaps and len(unconfirmed(ledger)) <= _MAX_SHARE_FAILED * len(
        ledger.identities
    )


def settled_links(ledger: Ledger, *, walked: bool) -> Iterator[Product]:
    """An address that is still unknown is no product, unless the crawl has yet to get there."""
    former = former_identities(ledger) if ledger.unresolved else Identities()
    for pending in ledger.unresolved.values():
        product = former.resolved(ledger.identities.resolved(pending))
        if walked:
            links = links_of(product).items()
            kept = {t: kind for t, kind in links if not is_address(t) or t in ledger.identities}
            ledger.drops["link: its target is no product"] += len(product.related) - len(kept)
            product = with_links(product, kept)
        if product != pending:
            yield product
    if ledger.pages_show_links and walked:
        yield from (Product(i, "") for i in ledger.without_panel if i in ledger.former)


def settled_places(
    ledger: Ledger, saved: dict[str, Stored], *, complete: bool
) -> Iterator[Product]:
    """The products whose categories or listing position differ from what was `saved`."""
    positions = _positions(ledger)
    for product_id, stored in saved.items():
        found = positions.get(product_id, {})
        categories, rank = stored.categories, min(found.values(), default=None)
        if found and (product_id in ledger.shelved_only or not categories):
            categories = tuple(sorted({*found, *(() if complete else categories)}))
        if not complete:
            rank = min(filter(None, (rank, stored.listing_rank)), default=None)
        if (categories, rank) != (stored.categories, stored.listing_rank):
            yield Product(product_id, "", categories=categories, listing_rank=rank)


def _positions(ledger: Ledger) -> dict[str, dict[str, int]]:
    positions: dict[str, dict[str, int]] = defaultdict(dict)
    for category, entries in ledger.shelves.items():
        ids = (ledger.identities.id_at(e) if is_address(e) else e for e in entries)
        products = list(dict.fromkeys(filter(None, ids)))
        # An article that mentions a product is no shelf.
        if len(products) >= _LEAST_SHARE_OF_PRODUCTS * len(entries):
            for position, product_id in enumerate(products, start=1):
                positions[product_id][category] = position
    return positions
