"""Imitations of Shopify's and WooCommerce's JSON, after their makers' documentation."""

from urllib.parse import parse_qsl, urlsplit

import pytest

from shelfbridge.demo.server import Reply
from tests.support.shops import Shop, as_json, redirect, stored, variants_of

STOCK_ROBOTS = "User-agent: *\nDisallow: /recommendations/products"


def parts(path):
    return urlsplit(path).path, dict(parse_qsl(urlsplit(path).query))


def teapot(n):
    variants = [
        {"option1": "1 l", "price": "12.00", "available": False},
        {"option1": "500 ml", "price": "9.50", "compare_at_price": "11.00", "available": True},
        {"option1": "Swatch", "price": "0.00", "available": True},
    ]
    return {"id": 900 + n, "handle": f"pot-{n}", "title": f"Pot {n}", "variants": variants}


class Shopify(Shop):
    def __init__(self, count, last_page=100):
        home = '<script>Shopify.currency = {"active":"SEK"};</script>'
        super().__init__({"/": home, "/robots.txt": STOCK_ROBOTS})
        self.records, self.last_page = [teapot(n) for n in range(count)], last_page
        self.otherwise = self.answer

    def answer(self, address):
        path, query = parts(address)
        if path.endswith("/recommendations/products.json"):
            n = int(query["product_id"]) - 900
            found = {
                "related": [
                    teapot(n + 1),
                    teapot(n + 2) | {"url": "?pr_prod_strat=collection_fallback"},
                ],
                "complementary": [teapot(n + 3)],
            }
            return as_json({"products": found[query["intent"]]})
        if path.endswith("/products.json"):
            page, size = int(query["page"]), int(query["limit"])
            records = self.records[::-2] if "/collections/" in path else self.records
            listed = as_json({"products": records[(page - 1) * size : page * size]})
            return listed if page <= self.last_page else Reply(status=400)
        return Reply(status=404)


def test_shopify_with_its_stock_robots():
    with Shopify(520).served() as shop:
        shop.records[3] = {"id": 1, "variants": 7}
        shop.replies["/products.json?limit=250&page=2"] = as_json(
            {"products": shop.records[250:499]}
        )
        summary = shop.crawl()
    products = stored()
    assert len(products) == 518
    assert products.loc["pot-0", ["price", "currency", "available"]].tolist() == [9.5, "SEK", True]
    assert variants_of("pot-0", "price", "available") == {
        "1 l": [12, False],
        "500 ml": [9.5, True],
        "Swatch": [0, True],
    }
    assert "robots.txt forbids" in summary
    assert "1 × record: not a product" in summary
    assert not any("recommendations" in path for path in shop.paths)
    assert len(shop.paths) == 2 + 4 + 10


def test_shopify_links_with_their_kinds_outlast_a_crawl_that_may_not_ask():
    with Shopify(4).served() as shop:
        shop.replies["/robots.txt"] = ""
        shop.crawl()
        shop.replies["/robots.txt"] = STOCK_ROBOTS
        shop.crawl()
    first = stored().loc["pot-0"]
    assert first.related == ["pot-1", "pot-2", "pot-3"]
    assert first.related_kinds == ["related", "filler", "complementary"]


def test_a_shopify_product_that_the_list_skips_is_asked_for_before_it_is_dropped():
    with Shopify(4).served() as shop:
        shop.crawl()
        shop.replies |= {f"/products/pot-{n}.json": as_json({"product": teapot(n)}) for n in (0, 2)}
        del shop.records[2:]
        assert "dropped 1" in shop.crawl()
    assert list(stored().index) == ["pot-0", "pot-1", "pot-2"]


@pytest.mark.parametrize("argument", ["url={}/en-ca", "categories={}/en-ca/collections/pots/blue"])
def test_a_shopify_market_gives_its_own_prices_in_its_own_currency(argument):
    listed = as_json({"products": [teapot(1) | {"variants": [{"price": "2.00"}]}]})
    with Shopify(4).served() as shop:
        shop.replies["/en-ca"] = (
            'Shopify.currency = {"active":"CAD"}; Shopify.routes.root = "/en-ca/"'
        )
        for collection in ("", "collections/pots/"):
            shop.replies[f"/en-ca/{collection}products.json?limit=250&page=1"] = listed
            shop.replies[f"/en-ca/{collection}products.json?limit=250&page=2"] = listed
        shop.crawl("-a", argument.format(shop.url))
    assert stored()[["price", "currency"]].to_numpy().tolist() == [[2, "CAD"]]
    assert all(path.startswith("/en-ca") for path in shop.paths[1:])


def test_a_shopify_collection_whose_theme_has_the_links_in_the_page():
    with Shopify(4).served() as shop:
        shop.replies["/products/pot-3"] = (
            "<h1>Pot 3</h1><b class=price>$9.50</b><p>4.5 out of 5</p><h2>You may also like</h2>"
            '<a href="/collections/pots/products/pot-1?pr_seq=uniform"><img></a>'
        )
        shop.crawl("-a", "categories=/collections/pots")
    assert stored()["related"].to_dict() == {"pot-1": [], "pot-3": ["pot-1"]}
    assert stored().loc["pot-3", ["rating", "listing_rank"]].tolist() == [4.5, 1]


def test_past_shopifys_last_page_the_sitemap_takes_over():
    with Shopify(251, last_page=1).served() as shop:
        shop.replies |= {
            "/sitemap.xml": "<urlset><loc>/products/pot-0</loc><loc>/products/pot-250</urlset>",
            "/products/pot-250.json": as_json({"product": teapot(250)}),
        }
        shop.crawl()
    assert len(stored()) == 251


def test_one_failed_page_of_json_costs_only_itself_and_removes_nothing():
    with Shopify(510).served() as shop:
        shop.crawl()
        shop.replies["/products.json?limit=250&page=2"] = "<html>Something went wrong"
        assert "Crawled   260 products" in shop.crawl()
    assert len(stored()) == 510


@pytest.mark.parametrize("reply", [Reply(status=403), "<h1>Home</h1>"])
def test_a_shop_that_has_turned_its_json_off_is_read_by_its_pages(shop, reply):
    shop.replies["/products.json?limit=250&page=1"] = reply
    shop.crawl()
    assert len(stored()) == 6


@pytest.mark.parametrize(
    ("path", "reply", "cause"),
    [
        ("/", redirect("/password"), "asks for a password"),
        ("/products.json?limit=250&page=1", Reply(status=430), "denied access (HTTP 430)"),
    ],
)
def test_shopifys_refusals(path, reply, cause):
    with Shopify(3).served() as shop:
        shop.replies |= {"/password": "<h1>Opening soon</h1>", path: reply}
        assert cause in shop.crawl(exit_code=1)
    assert shop.paths[-1] in (path, "/password")


def hat(n, links):
    prices = {"price": "1850", "currency_code": "GBP", "currency_minor_unit": 2}
    return {"id": n, "name": f"Hat {n}", "permalink": "", "prices": prices, "_links": links}


@pytest.mark.parametrize("api", ["/wp-json/", "/blog/?rest_route=/"])
def test_woocommerce(api):
    offered = {"upsells": [{"href": "?include=3"}], "related": [{"href": "?related=1"}]}
    records = [hat(1, offered), *(hat(n, {}) for n in range(2, 131))]

    def answer(address):
        path, query = parts(address)
        if path + query.get("rest_route", "/")[1:] != f"{parts(api)[0]}wc/store/v1/products":
            return Reply(status=404)
        if "related" in query:
            return as_json([records[2], records[3]])
        start = (int(query["page"]) - 1) * 100
        return as_json(records[start : start + 100], **{"X-WP-TotalPages": "2"})

    with Shop({"/": f'<link rel="https://api.w.org/" href="{api}">'}).served() as shop:
        shop.otherwise = answer
        shop.crawl()
    products = stored()
    assert len(products) == 130
    assert products.loc["1", "price"] == 18.5
    assert products.loc["1", ["related", "related_kinds"]].tolist() == [
        ["3", "4"],
        ["upsell", "filler"],
    ]
    assert sum("related=" in path for path in shop.paths) == 1


class OldWooCommerce(Shop):
    """Before 10.6, with plain permalinks: two hats, of which the first has variations."""

    TERMS = (
        {"id": 7, "name": "Clothing", "slug": "clothing", "parent": 0},
        {"id": 8, "name": "Hats", "slug": "2024", "parent": 7},
    )

    def __init__(self):
        super().__init__({"/": '<link rel="https://api.w.org/" href="/?rest_route=/">'})
        self.otherwise = self.answer

    def answer(self, address):
        query = parts(address)[1]
        if "p" in query:
            panel = '<h2>You may also like</h2><a href="/?p=1"><img></a>' * (query["p"] == "2")
            return f"<h1>Hat {query['p']}</h1><b class=price>£18.50</b>{panel}"
        sizes = {11: "S", 12: "L"}
        variations = [
            hat(n, {}) | {"type": "variation", "prices": {"price": f"{n}00"}} for n in sizes
        ]
        hats = [
            hat(n, {}) | {"permalink": f"{self.url}/?p={n}", "categories": [self.TERMS[1]]}
            for n in (1, 2)
        ]
        hats[0]["variations"] = [
            {"id": n, "attributes": [{"name": "Size", "value": size}]} for n, size in sizes.items()
        ]
        listed = variations[:1] if query.get("type") == "variation" else hats
        found = {
            "": listed if query.get("category", "8") == "8" else [],
            "/categories": self.TERMS,
            "/12": variations[1],
        }.get(query.get("rest_route", "?").removeprefix("/wc/store/v1/products"))
        return Reply(status=404) if found is None else as_json(found, **{"X-WP-TotalPages": "1"})


@pytest.mark.parametrize("category", ["clothing", "/?product_cat=2024"])
def test_an_old_woocommerces_variations_parent_categories_and_links(category):
    with OldWooCommerce().served() as shop:
        shop.crawl("-a", f"categories={category}")
    assert variants_of("1", "size", "price") == {"11": ["S", 11], "12": ["L", 12]}
    assert stored()["categories"].tolist() == [["Clothing > Hats"]] * 2
    assert stored()["related"].to_dict() == {"1": [], "2": ["1"]}
