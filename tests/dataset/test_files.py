import gzip
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from dataset.files.catalogues import read_catalogue
from dataset.files.csv_cells import join_list, split_list
from dataset.files.writing import write_table
from tests.support.catalogues import catalogue
from tests.support.products import product_lists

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
        "sep=;\nid;title;price;review_count;categories;related\n"
        "NA;Jug;3,00 kr\n007;Mug, café;1.299,50;1.200;Home > Mugs | Sale;NA|1E5|\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(content):
    pd.testing.assert_frame_equal(read(content), read(CLEAN))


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
        ("a.pdf", "id,title\n", "must end in one of"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


def test_a_file_past_the_size_limit_is_refused(monkeypatch):
    monkeypatch.setattr("dataset.files.origin.MAX_BYTES_AT_ONCE", 1000)
    with pytest.raises(InputError, match="holds more than"):
        read(gzip.compress(b"id,title\n" * 1000), "shop.csv.gz")


@pytest.mark.parametrize("suffix", [".csv", ".csv.gz", ".jsonl", ".jsonl.gz", ".parquet"])
@given(products=product_lists)
def test_what_is_written_reads_back(suffix, products):
    written = Catalogue.from_products("shop", products).to_frame()
    with TemporaryDirectory() as folder:
        path = Path(folder, f"shop{suffix}")
        write_table(written, path)
        pd.testing.assert_frame_equal(read_catalogue(path).to_frame(), written, check_exact=True)


@given(st.lists(st.text("a|\\"), min_size=1))
def test_bars_and_backslashes_survive_a_list_cell(items):
    assert split_list(join_list(items)) == items


def test_text_is_guarded_against_spreadsheets_and_numbers_are_not():
    write_table(pd.DataFrame({"title": ["=cmd()", "@x"], "score": [-0.5, 1.0]}), Path("out.csv"))
    assert Path("out.csv").read_text() == "title,score\n'=cmd(),-0.5\n'@x,1\n"


def test_pandas_reads_the_parquet():
    write_table(catalogue({"id": "1", "related": ["2"]}).to_frame(), Path("shop.parquet"))
    assert list(pd.read_parquet("shop.parquet")["related"].item()) == ["2"]
