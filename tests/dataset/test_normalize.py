import html

import pandas as pd
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from dataset.io.catalogues import catalogue_from_frame
from dataset.normalize import numbers
from dataset.normalize.availability import find_availability, parse_availability
from dataset.normalize.barcodes import barcode_key, find_gtin
from dataset.normalize.text import plain_lines, plain_text

ORDERABLE = "InStock InStoreOnly OnlineOnly LimitedAvailability PreOrder PreSale BackOrder"
AVAILABILITY = dict.fromkeys([*ORDERABLE.split(), "MadeToOrder"], True) | dict.fromkeys(
    ["OutOfStock", "SoldOut", "Discontinued", "Reserved"], False
)
SIGNS = {"zł": "PLN", "₽": "RUB", "gbp": "GBP", "Eur": "EUR", "R$": "BRL", "руб.": "RUB"}
SIGNS |= {"€": "EUR", "CHF": "CHF", "Kč": "CZK", "₴": "UAH", "$": "", "kr.": "", "": ""}


def in_a_file(**cells):
    frame = pd.DataFrame([{"id": "1", "title": "Mug", **cells}])
    return catalogue_from_frame("shop", frame).products.iloc[0]


@seed(1)
@given(
    cents=st.integers(1, 10**10),
    marks=st.sampled_from([",.", ".,", " ,", "\xa0,", "'."]),
    sign=st.sampled_from(sorted(SIGNS)),
    order=st.sampled_from(["{0} {1}", "{0}{1}", "{1} {0}"]),
)
def test_a_price_reads_the_same_in_a_cell_and_on_a_page(cents, marks, sign, order):
    amount = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    text = order.format(amount, sign).strip()
    assert numbers.parse_decimal(text, None) == numbers.find_price(text) == cents / 100
    assert numbers.currency_code(text) == SIGNS[sign]


@pytest.mark.parametrize(
    ("text", "price", "currency"),
    [("12 zł", 12, "PLN"), ("12 ₽", 12, "RUB"), ("319.4 gbp", 319.4, "GBP"), ("$.75", 0.75, "$")],
)
def test_a_file_keeps_the_currency_of_a_price(text, price, currency):
    assert in_a_file(price=text)[["price", "currency"]].tolist() == [price, currency]


def test_a_file_spells_codes_as_a_page_does():
    product = in_a_file(currency="gbp", gtin="4 006381-333931")
    assert product[["currency", "gtin"]].tolist() == ["GBP", "4006381333931"]


@pytest.mark.parametrize("text", ["12 pcs", "5 kg", "12%", "1.2k", "from 5", "3-4", "1,2,3"])
def test_a_unit_is_not_a_currency(text):
    with pytest.raises(ValueError, match="not a number"):
        numbers.parse_decimal(text, ".")


@seed(2)
@given(text=st.from_regex(numbers.PLAIN_DECIMAL, fullmatch=True).filter(lambda t: len(t) < 40))
def test_the_fast_path_agrees_with_the_parser(text):
    assert in_a_file(price=text)["price"] == numbers.parse_decimal(f"${text}", ".")


@seed(3)
@given(count=st.integers(0, numbers.MAX_COUNT), mark=st.sampled_from([",", ".", " ", ""]))
def test_counts_in_any_grouping(count, mark):
    text = f"{count:,}".replace(",", mark)
    assert numbers.parse_count(text) == numbers.find_count(f"({text} reviews)") == count


def test_ratings_are_out_of_five():
    given = [("4,5 of 5", ""), ("4.125", ""), ("90", "100"), ("7", ""), ("0", "")]
    assert [numbers.find_rating(*pair) for pair in given] == [4.5, 4.125, 4.5, None, None]


@pytest.mark.parametrize(("term", "flag"), AVAILABILITY.items())
def test_every_schema_org_availability(term, flag):
    for text in (term, term.upper(), f"https://schema.org/{term}", f"schema:{term}"):
        assert parse_availability(text) is find_availability(text) is flag


@seed(4)
@given(body=st.from_regex(r"[136-8][0-9]{9}0", fullmatch=True))
def test_one_check_digit_fits_a_upc_and_its_ean(body):
    (upc,) = [f"{body}{digit}" for digit in range(10) if barcode_key(f"{body}{digit}")]
    assert barcode_key(upc) == barcode_key(f"0-{upc}")
    assert find_gtin(f"{upc[:6]} {upc[6:]}") == upc


@seed(5)
@given(words=st.lists(st.sampled_from(["<M>", "R&D", "a<b", "é", "5>4", '"x"']), min_size=1))
def test_text_survives_being_put_in_markup(words):
    text = " ".join(words)
    assert plain_text(text) == plain_text(f"<p>{html.escape(text)}</p>") == text


def test_blocks_make_lines():
    assert plain_lines("<p>One\n<b>two</b></p><li>Three") == ["One two", "Three"]
    assert plain_lines("Shirt Size <M> blue\nCotton") == ["Shirt Size <M> blue", "Cotton"]


@seed(6)
@given(text=st.text() | st.text("<>/pb!-&#;1.,e$€ \0\ud800"))
def test_nothing_that_a_shop_writes_raises(text):
    assert "\0" not in plain_text(text).encode().decode()
    assert numbers.find_price(text) is None or numbers.find_price(text) > 0
    assert (numbers.find_count(text) or 0) >= 0
    assert 0 <= (numbers.find_rating(text) or 0) <= 5
    assert len(numbers.currency_code(text)) in (0, 3)
