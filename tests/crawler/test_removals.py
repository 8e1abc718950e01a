"""What it takes for a stored product to count as gone, in a shop of 40."""

import pytest

from crawler.exceptions import Cause, Dropped
from crawler.pages.guards import parse_html
from crawler.pages.notices import is_maintenance_page, is_soft_404
from crawler.removals import gone_products
from crawler.state import CrawlState, StoredProduct
from dataset.catalogue import Catalogue
from dataset.product import Product
from dataset.store import RunState, Store

FEW, SEVERAL, MOST = 2, 5, 30


def crawled(missing, cause, *, listed, **more):
    ids = [str(n) for n in range(40)]
    state = CrawlState(previous=dict.fromkeys(ids, StoredProduct()), **more)
    for product_id in ids[missing:]:
        state.index.add(product_id, "", "")
    state.unlisted = set() if listed else set(ids[:missing])
    state.answers = {i: Dropped("", cause, landing="/") for i in ids[:missing] if cause}
    return state


@pytest.mark.parametrize(
    ("cause", "if_listed", "if_unlisted"),
    [
        (Cause.GONE, MOST, MOST),
        (Cause.SOFT_404, SEVERAL, MOST),
        (Cause.REDIRECTED, FEW, MOST),
        (Cause.EMPTY, 0, MOST),
        (Cause.FAILED, 0, SEVERAL),
        (Cause.DISALLOWED, 0, SEVERAL),
        (None, 0, SEVERAL),
    ],
)
@pytest.mark.parametrize("missing", [FEW, SEVERAL, MOST])
def test_the_weaker_the_evidence_the_fewer_it_can_drop(cause, if_listed, if_unlisted, missing):
    for most, state in (
        (if_listed, crawled(missing, cause, listed=True)),
        (if_unlisted, crawled(missing, cause, listed=False)),
        (if_listed, crawled(missing, cause, listed=False, omissions={"a lost sitemap": None})),
    ):
        assert len(gone_products(state)) == (missing if missing <= most else 0)


def test_a_failure_is_no_evidence_while_listed_pages_fail_too():
    assert not gone_products(crawled(FEW, Cause.FAILED, listed=False, broken={"/alias"}))


def test_links_that_have_lost_most_of_a_shop_are_no_evidence():
    assert not gone_products(crawled(MOST, Cause.REDIRECTED, listed=False, follows_links=True))


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<h1>This item is no longer available</h1>", (True, False)),
        ("<title>Seite nicht gefunden</title>", (True, False)),
        ("<h1>We’ll be back soon</h1>", (False, True)),
        ("<title>Down for maintenance</title>", (False, True)),
        ("<h1>Bike maintenance</h1><p>Not found what you need?</p>", (False, False)),
    ],
)
def test_notices(html, expected):
    page = parse_html(html)
    assert (is_soft_404(page, ""), is_maintenance_page(page, "")) == expected


@pytest.mark.parametrize(("complete", "gone"), [(True, set()), (False, {"a", "b"})])
def test_the_store_drops_only_unseen_products_that_a_crawl_names(location, complete, gone):
    products = [Product(name, name) for name in "abc"]
    with Store(location, create=True) as store:
        for seen in (products, products[:1]):
            run = store.start_run("shop", "crawl")
            store.save(run, Catalogue.from_products("shop", seen))
            store.finish_run(run, RunState.FINISHED, complete=complete, gone=gone)
        assert set(store.load("shop").ids) == {"a", "b", "c"} - (gone - {"a"})
