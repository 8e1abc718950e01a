import gzip
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from xlsxwriter import Workbook

from dataset.errors import InputError
from dataset.io.catalogues.reading import read_catalogue, read_catalogue_file
from dataset.io.input_file import InputFile
from tests.support.catalogues import catalogue

CLEAN = (
    "id,title,price,review_count,categories,related\n"
    '007,"Mug, café",1299.5,1200,Home > Mugs|Sale,NA|1E5\n'
    "NA,Jug,3,,,\n"
)


def read(content, name="shop.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_catalogue(Path(name)).to_frame()


def test_a_clean_file():
    first, second = read(CLEAN).to_dict("records")
    assert first.items() >= {"id": "007", "title": "Mug, café", "price": 1299.5}.items()
    assert first["categories"] == ["Home > Mugs", "Sale"]
    assert first["related"] == ["NA", "1E5"]
    assert first["related_kinds"] == ["also_shopped"] * 2
    assert (second["id"], second["review_count"], second["related"]) == ("NA", None, [])


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        "Spring range, all shops\n\n" + CLEAN.replace("NA,Jug", ",,,\n\nNA,Jug"),
        CLEAN.replace("id,title,price,review_count", " ID , Title,PRICE,Review Count"),
        CLEAN.replace("1299.5,1200", '"$1,299.50","1,200"').replace("Home > ", "Home>"),
        CLEAN + CLEAN,
        CLEAN.replace(" café", "\xa0cafe\u0301").replace("1299.5", "１２９９．５"),
        CLEAN.replace("review_count", '"Review\ncount"').replace("NA|1E5", "NA 1E5"),
        CLEAN + "Total,,1302.5,1200,,\n",
        CLEAN + ",Grand total:,1302.5\n\nExported on 3 May\n",
        f"```csv\n{CLEAN}```\n",
        CLEAN.replace("NA,Jug,3,,,", "NA, Jug, 3").replace(',"Mug', ', "Mug'),
        CLEAN.replace("\n", ",,\n").replace("007", '="007"'),
        CLEAN.replace("id,title", "Item No.,Product Name").replace("categories", "Category"),
        CLEAN.replace("NA|1E5", '"NA, 1E5"').replace("Mug, café", "<b>Mug</b>, caf&eacute;"),
        CLEAN.replace("NA|1E5", "\"['NA', '1E5']\""),
        gzip.compress(CLEAN.encode(), mtime=0),
        "sep=;\nid;title;price;review_count;categories;related\n"
        "NA;Jug;3,00 kr\n007;Mug, café;1.299,50;1.200;Home > Mugs | Sale;NA|1E5|\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    products = read(content).assign(currency="")  # which a price's sign fills
    pd.testing.assert_frame_equal(products, read(CLEAN))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "is empty"),
        ("a.csv", "id,title\n", "holds no products"),
        ("a.csv", "id,colour\n1,Red\n", "no 'title' column"),
        ("a.csv", "id,title,Title\n1,Mug,Cup\n", "two columns named 'title'"),
        ("a.csv", "id,title\n1,Mug\n,Jug\n", "line 3: the id is empty"),
        ("a.csv", "id,title\n1,Mug\n1,Jug\n", "line 3: id '1' has another title on line 2"),
        ("a.csv", "id,title\n1,Mug, large\n", "line 2: 3 cells under 2"),
        ("a.csv", 'id,title\n1,"Mug\n2,Jug\n', "line 2: broken CSV"),
        ("a.csv", "id,title,price\n1,Mug,cheap\n", "line 2: price 'cheap' is not a number"),
        ("a.csv", "id,title,price\n1,Mug,1e999\n", "is not a number"),
        ("a.csv", "id;title;price\n1;Mug;1.234\n", "could be 1.234 or 1234"),
        ("a.csv", "id,title,review_count\n1,Mug,2.5\n", "not a whole number"),
        ("a.csv", "id,title,related,related_kinds\n1,Mug,2|3,x\n", "1 related_kinds for 2"),
        ("a.csv", "id,title\n1,Café\n".encode("cp1252"), "line 2: not UTF-8"),
        ("a.jsonl", '{"id": 1, "title": "Mug"}\n{"id": 2', "line 2: not valid JSON"),
        ("a.jsonl", '{"id": 1, "title": {"en": "Mug"}}', "no 'title' column .*title.en"),
        ("a.jsonl", "[1]", "a JSON object"),
        ("a.jsonl.gz", gzip.compress(b'{"id": 1}', mtime=0)[:-5], "not a whole gzip"),
        ("a.parquet", "id,title\n", "not a whole Parquet"),
        ("a.csv", 'id,title\n1,"Mug\n2,"Jug"\n', "line 2: broken CSV"),
        ("a.csv", 'id,title,price\n\n,,\n1,"Mug\nblue",2\n,Jug,3\n', "line 6: the id is"),
        ("a.json", '[{"id": 1, "title": "a"},\n{"id": "", "title": "b"}]', "record 2 from line 1"),
        ("a.json", '{"products": []}', "holds no products"),
        ("a.json", '[\n{"id": 1,\n"title" "a"}]', "line 3: not valid JSON"),
        pytest.param("a.json", "[" * 5000 + "]" * 5000, "nested too deeply", id="deep list"),
        pytest.param(
            "a.json", '{"data":\n' * 2000 + "1" + "}" * 2000, "too deeply", id="deep data"
        ),
        ("a.json", "{'asin': open('ran', 'w')}", "line 1: not valid JSON"),
        ("a.json", '{"asin": "B1", "reviewerID": "A1"}', "no 'title' column"),
        ("a.jsonl", '{"id": 1, "title": ["Mug", "Cup"]}', "title is a list"),
        (
            "a.jsonl",
            '{"id":1,"title":"","price":"2,50"}\n{"id":2,"title":"","price":1.234}',
            "or 1234",
        ),
        ("a.xml", "<rss><item><id>1</id></rss>", "broken XML"),
        ("a.xml", "<a>" * 5000, "broken XML"),
        ("a.xlsx", "id,title\n", "not a whole workbook"),
        ("a.csv", "id,title,price\n" + "1,Mug,5\n" * 30 + "2,Ju", "line 32: the file ends within"),
        ("a.xml", "<rss><item><id>&nbsp;</id></item></rss>", "'nbsp' not defined, line 1"),
        ("a.pdf", "id,title\n", "must end in one of"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)
    assert list(Path().iterdir()) == [Path(name)]


def test_skipped_rows_are_counted_by_reason():
    Path("a.csv").write_text(f"{CLEAN},,,,,\n{CLEAN}Prices include tax\nTotal,,9,,,\n")
    assert read_catalogue_file(InputFile.of("a.csv")).skipped == {
        "empty": 1,
        "the header again": 1,
        "a repeat": 2,
        "a note, not a row": 1,
        "a total": 1,
    }


def test_a_product_may_be_called_total():
    assert read("id,title,price\n1,Mug,2\n2,Total,3\n")["title"].tolist() == ["Mug", "Total"]


def test_json_numbers_keep_their_spelling_and_nested_fields_are_columns():
    products = read(
        '{"data": [{"ID": 1E5, "name": "Mug", "brand": {"name": "A"}, "related": [1.10, 7]},\n'
        '{"id": 12345678901234567890123, "name": "Jug", "categories": [{"name": "Home"}]}]}',
        "shop.json",
    )
    assert products[["id", "brand", "related", "categories"]].to_dict("split")["data"] == [
        ["12345678901234567890123", "", [], ["Home"]],
        ["1E5", "A", ["1.10", "7"], []],
    ]


def test_ids_that_a_frame_holds_as_floats_are_whole_numbers():
    shop = catalogue({"id": 8312929616172.0, "gtin": 4012345678901}, {"id": 7.0})
    assert shop.products[["id", "gtin"]].to_numpy().tolist() == [
        ["7", ""],
        ["8312929616172", "4012345678901"],
    ]


def test_rows_with_one_id_fold_when_they_are_said_to_be_variants():
    Path("a.csv").write_text("style,title,price\n1,Mug S,4\n1,Mug L,3\n")
    shop = read_catalogue("a.csv", {"id": "style", "variant_of": "style"})
    assert shop.products[["id", "title", "price"]].to_numpy().tolist() == [["1", "Mug", 3]]


def test_a_workbook_with_a_cover_sheet_a_title_and_a_total():
    with Workbook("shop.xlsx") as workbook:
        workbook.add_worksheet("Cover").write("A1", "Spring range")
        sheet = workbook.add_worksheet("Range")
        rows = [
            ["Spring"],
            [],
            ["SKU", "Name", "Price"],
            ["007", "Mug", 1.234],
            [8, "Jug"],
            ["Total", None, 1.234],
        ]
        for number, row in enumerate(rows, start=1):
            sheet.write_row(number, 1, row)
    products = read_catalogue("shop.xlsx").products[["id", "title", "price"]]
    assert products.to_dict("list") == {
        "id": ["007", "8"],
        "title": ["Mug", "Jug"],
        "price": [1.234, None],
    }


def test_a_stray_cell_in_a_workbooks_far_corner_is_refused():
    with Workbook("shop.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row("A1", ["id", "title"])
        sheet.write("XFD7000", "x")
    with pytest.raises(InputError, match="reaches XFD7000"):
        read_catalogue("shop.xlsx")


@pytest.mark.parametrize("entity", ['"many"', 'SYSTEM "private.txt"'])
def test_xml_entities_are_not_read(entity):
    Path("private.txt").write_text("private")
    feed = (
        f"<!DOCTYPE rss [<!ENTITY e {entity}>]><rss><item><id>1</id><title>&e;</title></item></rss>"
    )
    with pytest.raises(InputError, match="declares XML entities"):
        read(feed, "feed.xml")


def test_a_gzip_bomb_is_refused():
    with pytest.raises(InputError, match="unpacks to more than 250 times"):
        read(gzip.compress(b" " * 2**24) * 100, "shop.jsonl.gz")


def test_records_may_change_shape_from_batch_to_batch():
    early = "".join(f'{{"id": {n}, "title": "a", "related": "x|y"}}\n' for n in range(600))
    late = "".join(
        f'{{"Id": "z{n}", "title": "b", "related": [1], "price": 2}}\n' for n in range(600)
    )
    products = read(early + late, "shop.jsonl")[["related", "price"]].iloc[[0, -1]]
    assert products.to_dict("split")["data"] == [[["x", "y"], None], [["1"], 2]]


def test_a_file_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr("dataset.io.input_file.MAX_BYTES_AT_ONCE", 1000)
    with pytest.raises(InputError, match="holds more than"):
        read(gzip.compress(b"id,title\n" * 1000), "shop.csv.gz")


def test_a_plain_file_loads_no_parser_that_it_does_not_need():
    Path("p.jsonl").write_text('{"id": "a", "title": "A", "list_price": 5, "currency": "USD"}\n')
    code = (
        "import sys; from dataset.io.catalogues.reading import read_catalogue; "
        "read_catalogue('p.jsonl'); "
        "print(*{'lxml', 'price_parser', 'python_calamine'} & {*sys.modules})"
    )
    assert not subprocess.check_output([sys.executable, "-c", code]).strip()
