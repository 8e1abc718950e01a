import gzip
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

import shelfbridge
from shelfbridge import InputError
from tests.support.commands import error_of, succeeds
from tests.support.places import ROOT

SHOP = "id,title,price\na,Mug,5\nb,Jug,9\nc,Bowl,3\n"


def file(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding=encoding)
    return name


def related(source, **options):
    return shelfbridge.export(source, **options).set_index("id")["related"].to_dict()


@pytest.fixture
def served(tmp_path):
    class Files(SimpleHTTPRequestHandler):
        def guess_type(self, path):
            return "text/csv" if path.endswith("feed") else super().guess_type(path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Files, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


def test_the_command_says_what_it_took_and_left():
    rows = "SKU;Bezeichnung;Vendor;Lager\n007;Süßes;A;1,50\n;;;\n"
    arguments = ["import", file("a.csv", rows, "cp1252"), "--shop", "s"]
    assert "line 2: not UTF-8" in error_of(*arguments)
    done = succeeds(*arguments, "--encoding", "cp1252", "--column", "title=Bezeichnung")
    assert done.stdout.splitlines() == [
        "a.csv (CSV): products 1, links 0",
        "  columns id='SKU', title='Bezeichnung', brand='Vendor', sku",
        "  not read (see --column): 'Lager'",
        "  skipped 1: empty",
        "s: added 1, changed 0, dropped 0",
    ]
    assert shelfbridge.export("s")["title"].item() == "Süßes"


@pytest.mark.parametrize(
    ("columns", "cause"),
    [({"brand": "Marke"}, "no table has a column"), ({"brnd": "x"}, "choose from")],
)
def test_a_mistyped_column_is_refused(columns, cause):
    with pytest.raises(InputError, match=cause):
        shelfbridge.import_catalogues(file("a.csv", SHOP), shop="s", columns=columns)
    with pytest.raises(InputError, match=cause):
        shelfbridge.export("a.csv", columns=columns)


def test_a_column_can_be_left_out():
    shop = file("a.csv", "id,title,availability\n1,Mug,in 3 days\n")
    assert len(shelfbridge.export(shop, columns={"available": ""})) == 1


def test_one_bad_file_leaves_the_store_as_it_was():
    shelfbridge.import_catalogues(file("a.csv", SHOP), shop="s")
    before = Path("shelfbridge.db").read_bytes()
    with pytest.raises(InputError, match=r"c\.csv, line 2"):
        shelfbridge.import_catalogues(
            file("b.csv", "id,title\nd,Cup"), file("c.csv", "id,title\n,x"), shop="s"
        )
    assert Path("shelfbridge.db").read_bytes() == before


def test_status_shows_what_changed():
    shelfbridge.import_catalogues(file("a.csv", SHOP), shop="s")
    later = file("b.csv", "id,title,price\na,Mug,4\nb,Jug,9\nd,Cup,2\n")
    shelfbridge.import_catalogues(later, shop="s", replace=True)
    shown = succeeds("status").stdout
    assert "Changed   1 new, 1 dropped, 1 repriced" in shown
    assert ["s", "a", "Mug", "repriced", "5.000", "4.000"] in map(str.split, shown.splitlines())
    assert shelfbridge.status("s", changes=True)["id"].tolist() == ["c", "d", "a"]
    assert shelfbridge.export("s")["id"].tolist() == ["a", "b", "d"]


@pytest.mark.parametrize(
    "links",
    [
        "source,target\na,c\na,b\nb,a\ngone,a\na,c\n",
        "a\tc\na\tb\nb\ta\n",
        "Artikel;Empfehlung\na;c\na;b\nb;a\n",
        "Product ID,Related ID,Rank\na,b,10\nb,a,1\na,c,2\n",
    ],
)
def test_links_from_a_second_file(links):
    expected = {"a": ["c", "b"], "b": ["a"], "c": []}
    assert related(file("a.csv", SHOP), links=file("links.csv", links)) == expected
    shelfbridge.import_catalogues("a.csv", shop="s", links="links.csv")
    assert related("s") == expected


def test_a_file_of_links_is_recognised_and_may_come_later():
    shelfbridge.import_catalogues(file("a.csv", SHOP), shop="s")
    read = shelfbridge.import_catalogues(file("links.csv", "from,to\na,b\ngone,a\n"), shop="s")
    assert read[["links", "skipped"]].to_numpy().tolist() == [[1, 1]]
    assert related("s") == {"a": ["b"], "b": [], "c": []}
    with pytest.raises(InputError, match="none of the links"):
        shelfbridge.import_catalogues(file("links.csv", "from,to\nx,y\n"), shop="s")


def test_saved_pages():
    Path("pages").mkdir()
    Path("pages/a.html").write_bytes((ROOT / "fixtures/macys/product-2017.html").read_bytes())
    file("pages/b.html", "<p>Nothing for sale</p>")
    read = shelfbridge.import_catalogues("pages", shop="s")
    assert read[["format", "products", "skipped"]].to_numpy().tolist() == [["saved pages", 1, 1]]


def test_a_url_is_a_source_and_its_secrets_are_not_kept(served):
    Path("shop.csv.gz").write_bytes(gzip.compress(SHOP.encode()))
    assert len(shelfbridge.export(f"http://{served}/{file('feed', SHOP)}")) == 3
    shelfbridge.import_catalogues(f"http://ann:secret@{served}/shop.csv.gz?key=secret", shop="s")
    assert shelfbridge.status()["last_run"].item() == f"import http://{served}/shop.csv.gz"


@pytest.mark.parametrize(("path", "cause"), [("gone.csv", "answered 404"), ("", "is a web page")])
def test_a_url_that_gives_no_file(served, path, cause):
    with pytest.raises(InputError, match=cause):
        shelfbridge.export(f"http://{served}/{path}")


def test_a_download_past_the_limit_is_refused(served, monkeypatch):
    monkeypatch.setattr("dataset.io.input_file.MAX_BYTES_AT_ONCE", 10)
    with pytest.raises(InputError, match="download it first"):
        shelfbridge.export(f"http://{served}/{file('a.csv', SHOP)}")


def imported(*files, **options):
    done = shelfbridge.import_catalogues(*files, shop="s", **options)
    return done.loc[0, ["added", "changed", "dropped"]].tolist()


def test_import_counts_what_it_did():
    assert imported(file("a.csv", SHOP)) == [3, 0, 0]
    assert imported("a.csv") == [0, 0, 0]
    later = file("b.csv", "id,title,price\na,Big mug,5\nb,Jug,9\nd,Cup,2\n")
    assert imported(later, replace=True) == [1, 1, 1]
    assert imported("a.csv") == [1, 1, 0]


def test_replace_drops_most_of_a_shop_only_by_force():
    imported(file("a.csv", SHOP))
    with pytest.raises(InputError, match=r"drop 2 of the 3 products.*--force"):
        imported(file("cut.csv", "id,title,price\na,Mug,1\n"), replace=True)
    assert shelfbridge.export("s")["price"].tolist() == [5, 9, 3]
    assert imported("cut.csv", replace=True, force=True) == [0, 1, 2]


def test_two_files_may_repeat_or_complete_a_product_but_not_contradict_each_other():
    with pytest.raises(InputError, match=r"a\.csv and b\.csv give the same id 'b' another price"):
        imported(file("a.csv", SHOP), file("b.csv", "id,title,price\nb,Jug,8\n"))
    assert imported("a.csv", file("c.csv", "id,title,brand\nb,Jug,Acme\n")) == [3, 0, 0]
    assert shelfbridge.export("s").loc[1, ["price", "brand"]].tolist() == [9, "Acme"]


@pytest.mark.parametrize("beside", [[], ["prices.csv"]])
def test_a_file_of_links_changes_only_the_links_that_it_names(beside):
    imported(file("a.csv", "id,title,related\na,Mug,b\nb,Jug,c\nc,Bowl,\n"))
    file("prices.csv", "id,title\na,Mug\nb,Jug\n")
    links = file("links.csv", "source,target\na,c\nc,a\n")
    assert imported(*beside, links=links) == [0, 2, 0]
    assert imported(*beside, links=links) == [0, 0, 0]
    assert related("s") == {"a": ["b", "c"], "b": ["c"], "c": ["a"]}
    assert shelfbridge.status(changes=True).empty


def test_links_beside_the_whole_shop_are_all_its_links():
    imported(file("a.csv", SHOP), links=file("links.csv", "source,target\na,c\n"))
    imported("a.csv", links=file("links.csv", "source,target\nb,c\n"), replace=True)
    assert related("s") == {"a": [], "b": ["c"], "c": []}


def test_status_lists_categories():
    imported(file("a.csv", "id,title,categories\na,Mug,Cups|Sale\nb,Jug,Sale\n"))
    listed = shelfbridge.status(categories=True)
    assert listed.to_numpy().tolist() == [["s", "Sale", 2], ["s", "Cups", 1]]


@pytest.mark.parametrize("shop", ["rival.json", "feeds/rival.csv.gz"])
def test_a_shop_named_like_a_file_is_read_back(shop):
    shelfbridge.import_catalogues(file("a.csv", SHOP), shop=shop)
    assert len(shelfbridge.export(shop)) == 3


@pytest.mark.parametrize(
    ("name", "write"), [("store.json", shelfbridge.export), ("store.md", shelfbridge.changes)]
)
def test_no_output_overwrites_the_store(name, write):
    db = f"sqlite:///{name}"
    imported(file("a.csv", SHOP), db=db)
    with pytest.raises(InputError, match="is a database"):
        write("s", out=name, db=db)
    assert len(shelfbridge.export("s", db=db)) == 3
