from parsel import Selector

from crawler.pages.macys import parse_category, parse_product
from dataset.product import Product
from tests.support.macys import FOLDER
from tests.support.places import real_data

BASE = "https://shop.example"


def page(path, url):
    return Selector(path.read_text(encoding="utf-8", errors="replace")), url


def product(path, product_id):
    return parse_product(*page(path, f"{BASE}/shop/product/x?ID={product_id}&CategoryID=5"))


def test_the_2025_layout():
    assert product(FOLDER / "product-2025.html", 101) == Product(
        id="101",
        title="Straight Jeans",
        description="Rigid denim with a straight leg.\nFive pockets",
        brand="Aldermere",
        categories=("Men > Jeans",),
        related=("103", "102", "777"),
        related_kinds=("also_shopped",) * 3,
        price=1059.5,
        currency="USD",
        url=f"{BASE}/shop/product/x?ID=101",
        image="https://images.example/101.jpg",
        rating=4.125,
        review_count=1204,
        available=True,
    )


def test_the_2017_layout_leaves_entities_in_its_json():
    found = product(FOLDER / "product-2017.html", 102)
    assert (found.title, found.brand) == ("Rider's Denim Jacket", "Corvo & Holt")
    assert found.description == "Cropped & faded.\nButton front"
    assert (found.categories, found.available) == (("Women > Coats & Jackets",), False)


def test_the_2015_layout_has_only_microdata():
    found = product(FOLDER / "product-2015.html", 103)
    assert (found.price, found.rating, found.review_count) == (1045.0, None, None)
    assert found.image == f"{BASE}/images/103.jpg"


def test_the_2014_layout_has_its_links_in_the_page():
    assert product(FOLDER / "product-2014.html", 104).related == ("102", "101")


def test_another_page_is_no_product():
    assert product(FOLDER / "men.html", 1) is None


def test_the_real_category_page():
    url = f"{BASE}/shop/mens-clothing/shop-all-mens-shoes/mens-sneakers?id=55642"
    found = parse_category(*page(real_data("macys/category-2025-02-mens-sneakers.html"), url))
    assert len(found.entries) == 60
    assert len(found.path) == 3
    assert "/Pageindex/2?" in found.next_page


def test_the_real_product_pages():
    older = product(real_data("macys/product-2015-2544700.html"), 2544700)
    newer = product(real_data("macys/product-2017-1591625.html"), 1591625)
    assert (older.price, newer.rating, newer.review_count) == (550, 3.3, 37)
    for found in (older, newer):
        assert all([found.title, found.image, found.categories])
        assert found.description.count("\n") > 4
        assert "Web ID" not in found.description
    assert [(v.colour, v.gtin, v.price) for v in older.variants] == [
        ("Black Antique Nickle/Gunmetal", "889532064014", 550)
    ]
    assert {v.size for v in newer.variants} == {"S/M", "M/L"}
    assert len({v.gtin for v in newer.variants}) == len(newer.variants) > 5
    assert (newer.price, newer.list_price) == (99.99, 200)
