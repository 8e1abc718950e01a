"""`shelfbridge extract`."""

import gzip
from pathlib import Path

import pandas as pd
import pytest

import shelfbridge
from tests.support.commands import error_of, succeeds
from tests.support.macys import FOLDER
from tests.support.places import real_data
from tests.support.shops import mug_pages, mug_path, mugs


def saved(name, html, url="", encoding="utf-8"):
    note = f"<!-- saved from url=(0040){url} -->" if url else ""
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    content = (note + html).encode(encoding)
    path.write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return name


def test_a_folder_of_pages_with_links_between_them():
    pages = mug_pages(mugs(3))
    for n, name in ((1, "1.html"), (2, "more/2.HTM"), (3, "3.html.gz"), (1, "again.html")):
        saved(f"pages/{name}", pages[mug_path(n)], f"https://shop.example{mug_path(n)}")
    saved("pages/1_files/frame.html", "<h1>Advert</h1><b>$1</b>")
    saved("pages/about.html", "<h1>About us</h1>")
    Path("pages/empty.html").touch()
    Path("pages/torn.html.gz").write_bytes(b"\x1f\x8b")

    done = succeeds("extract", "pages", "--out", "found.jsonl")
    found = pd.read_json("found.jsonl", lines=True).set_index("id")
    assert found["related"].to_dict() == {mug.id: list(mug.related) for mug in mugs(3)}
    assert found.loc["M2", "file"] == "pages/more/2.HTM"
    for name in ("again.html", "about.html", "empty.html", "torn.html.gz"):
        assert name in done.stderr


def test_an_id_is_the_pages_own_or_its_url_or_its_files_name():
    stool = "<h1>{}</h1><p class=price>€ 5</p>"
    same_sku = '<meta property="product:retailer_item_id" content="1">'
    files = [
        saved("a.html", same_sku + stool.format("Stool")),
        saved(
            "b.html",
            '<link rel=canonical href="https://a.example/b">' + same_sku + stool.format("Rug"),
        ),
        saved("c.html", stool.format("Bench")),
        saved("other/c.html", stool.format("Bench")),
    ]
    found = shelfbridge.extract(*files)
    assert found["id"].tolist() == [
        "1",
        "https://a.example/b",
        "c.html",
        f"{Path.cwd()}/other/c.html",
    ]


@pytest.mark.parametrize(
    ("encoding", "declared"), [("cp1251", "windows-1251"), ("utf-16", ""), ("utf-8", "")]
)
def test_any_encoding(encoding, declared):
    page = saved("a.html", f'<meta charset="{declared}"><h1>Стул</h1><b>500 EUR</b>', "", encoding)
    assert shelfbridge.extract(page)["title"].item() == "Стул"


def test_it_fails_only_if_no_page_gives_a_product():
    denied = saved("denied.html", "<title>Access Denied</title><h1>Access Denied</h1>")
    assert "denied access" in error_of("extract", denied)
    with pytest.raises(shelfbridge.InputError, match="does not exist"):
        shelfbridge.extract("missing.html")


def test_macys_pages_are_read_by_the_macys_parser():
    found = shelfbridge.extract(*sorted(FOLDER.glob("product-*.html")))
    assert found[["id", "related"]].iloc[-1].tolist() == ["101", ["103", "102", "777"]]
    assert not found["description"].str.contains("Web ID").any()


def test_the_real_macys_pages():
    assert shelfbridge.extract(real_data("macys"))["id"].tolist() == ["2544700", "1591625"]


def test_pages_that_give_no_url_link_to_each_other_by_file():
    page = (
        "<h1>{}</h1><b>$5</b><h2>You may also like</h2><a href={}><img></a><a href=/rug><img></a>"
    )
    saved("pages/a.html", page.format("Stool", "b.html"))
    saved("pages/b.html", page.format("Bench", "https://shop.example/lamp"))
    found = shelfbridge.extract("pages")
    assert found["related"].tolist() == [["b.html", "/rug"], ["https://shop.example/lamp", "/rug"]]
    assert found["url"].tolist() == ["", ""]


def test_two_shops_may_sell_one_product_at_one_path():
    page = mug_pages(mugs(3))[mug_path(1)]
    files = [saved(f"{s}.html", page, f"https://{s}.example{mug_path(1)}") for s in "ab"]
    assert shelfbridge.extract(*files)["id"].tolist() == ["M1", f"https://b.example{mug_path(1)}"]
