import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from dataset.catalogue import Catalogue
from dataset.io.catalogues import read_catalogue
from dataset.io.cells import join_list, split_list
from dataset.io.writing import WRITERS, write_table
from tests.support.catalogues import catalogue
from tests.support.products import products_with_variants


@settings(max_examples=20)
@given(
    products=products_with_variants(),
    by_variant=st.booleans(),
    compressed=st.sampled_from([".csv.gz", ".parquet.gz", ".xlsx.gz"]),
)
def test_what_is_written_reads_back(products, by_variant, compressed):
    shop = Catalogue.from_products("shop", products)
    variants = shop.to_variant_frame()
    table = variants if by_variant else shop.to_frame()
    for suffix in (*WRITERS, compressed):
        with TemporaryDirectory() as folder:
            path = Path(folder, f"shop{suffix}")
            write_table(table, path)
            read_back = read_catalogue(path).to_variant_frame()
        rtol = 1e-15 if ".xlsx" in suffix else 0  # a workbook keeps 16 digits of a number
        pd.testing.assert_frame_equal(read_back, variants, rtol=rtol, atol=0, obj=suffix)


@given(st.lists(st.text("a|\\"), min_size=1))
def test_bars_and_backslashes_survive_a_list_cell(items):
    assert split_list(join_list(items)) == items


def test_a_long_run_of_backslashes_is_no_burden():
    items = ["\\" * 200_000 + "x", "y"]
    assert split_list(join_list(items)) == items


def test_text_is_guarded_against_spreadsheets_and_numbers_are_not():
    write_table(
        pd.DataFrame({"title": ["=a()", "@x", "+1", "-1;=a"], "score": [-0.5, 1, 2, 3]}),
        Path("out.csv"),
    )
    assert Path("out.csv").read_text() == "title,score\n'=a(),-0.5\n'@x,1\n'+1,2\n\"'-1;=a\",3\n"


def test_a_workbook_holds_no_formula_and_no_link():
    titles = ["=1+1", "{=A1}", "+1", "-1", "@A1", "https://shop.example/"]
    write_table(pd.DataFrame({"id": titles, "title": ""}), Path("out.xlsx"))
    sheet = zipfile.Path("out.xlsx", "xl/worksheets/sheet1.xml").read_text()
    assert sheet.count('t="s"') == len(titles) + 2
    assert "<f" not in sheet
    assert "hyperlink" not in sheet


def test_pandas_reads_the_parquet():
    write_table(catalogue({"id": "1", "related": ["2"]}).to_frame(), Path("shop.parquet"))
    assert list(pd.read_parquet("shop.parquet")["related"].item()) == ["2"]
