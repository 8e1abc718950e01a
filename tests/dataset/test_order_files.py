import logging
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dataset.errors import InputError
from shelfbridge.api.orders import load_orders
from tests.support.orders import baskets
from tests.support.places import ROOT, real_data

FIXTURES = ROOT / "fixtures" / "orders"
BASKETS = ["GAS STOVE", "PEGS", "PEGS TENT | GAS", "STOVE TENT"]


def file(*lines):
    Path("orders.csv").write_text("\n".join(lines) + "\n")
    return "orders.csv"


def days(times, **options):
    frame = pd.DataFrame({"customer": [f"c{n}" for n in range(len(times))], "item": "A"})
    moments = load_orders(frame.assign(time=times), **options).moment
    return pytest.approx((moments - moments[0]).tolist(), abs=1e-5)


@pytest.mark.parametrize(
    "name",
    ["plain", "shopify"]
    + [f"woocommerce-{kind}" for kind in ("rows", "items", "numbered", "columns", "packed")],
)
def test_every_export_of_the_same_orders_reads_the_same(name):
    assert baskets(FIXTURES / f"{name}.csv") == BASKETS


def test_woocommerce_analytics_gives_products_by_name():
    assert baskets(FIXTURES / "woocommerce-analytics.csv") == [
        "Gas Canister Pocket Stove",
        "Pegs, steel",
        "Pegs, steel Ridge Tent - Green | Gas Canister",
        "Pocket Stove Ridge Tent - Green",
    ]


def test_a_shopify_line_inherits_from_its_order_and_falls_back_on_its_name():
    orders = file(
        "Name,Email,Financial Status,Created at,Lineitem name,Lineitem sku",
        "#2,a@example.com,paid,2025-01-02 10:00:00 -0500,Mug,M1",
        "#2,,,,Gift card,",
        "#1,b@example.com,refunded,2025-01-01 10:00:00 -0500,Mug,M1",
        "#1,,,,Cap,C1",
    )
    assert baskets(orders) == ["Gift card M1"]


def test_a_spreadsheets_file_reads_as_the_clean_one():
    clean = pd.read_csv(FIXTURES / "plain.csv", parse_dates=["time"])
    saved = clean.assign(time=clean["time"].dt.strftime("%d.%m.%Y %H:%M"))
    saved.columns = ["CUSTOMER ID", "Product ID", "Order Date", "Order No.", "Qty"]
    assert (
        baskets(file("Orders, spring", "", saved.to_csv(sep=";", index=False), ";;;;")) == BASKETS
    )


@pytest.mark.parametrize("guest", ["", "Guest", "NULL", "n/a", "-1", "0", "guest@example.com"])
def test_guests_never_merge(guest):
    rows = [f"{guest},{item},{order}" for order, item in ["1A", "1B", "2C", "3D"]]
    assert baskets(file("customer,item,order", *rows, "ann,E,4")) == ["A B", "C", "D", "E"]
    assert baskets(file("customer,item", f"{guest},A", f"{guest},B", "ann,C")) == ["A", "B", "C"]


def test_customers_may_be_numbered_from_zero():
    frame = pd.DataFrame({"customer": [0, 0, 1, 1], "item": list("ABAC")})
    assert baskets(frame) == baskets(frame.assign(order=range(4))) == ["A | B", "A | C"]


def test_ids_are_text_and_gaps_do_not_make_them_decimals():
    assert baskets(file("customer,item", "007,01", "7,1")) == ["01", "1"]
    frame = pd.DataFrame({"customer": [17850, None], "item": [5, 6]})
    assert load_orders(frame).customers.tolist() == ["17850"]


@pytest.mark.parametrize(
    ("quantities", "purchases"),
    [
        ([2, -2], 0),
        ([2, -1], 1),
        ([-2, 2], 1),
        ([1, 1, -1], 1),
        ([1, 1, -2], 0),
        ([1, -1, 1], 1),
        ([0], 0),
    ],
)
def test_a_return_undoes_the_latest_purchases_before_it(quantities, purchases):
    rows = [f"ann,A,{quantity}" for quantity in quantities]
    assert len(load_orders(file("customer,item,quantity", "bo,A,1", *rows))) == 1 + purchases


def test_without_times_rows_give_the_order_and_an_order_is_one_basket():
    orders = file("customer,item,order", "a,Z,9", "b,Y,9", "a,X,2", "a,W,9")
    assert baskets(orders) == ["W Z | X", "Y"]
    assert baskets(file("customer,item,time", "a,Z,", "a,X,")) == ["Z | X"]


@pytest.mark.parametrize(
    "times",
    [
        ["2024-01-31 06:00:00", "2024-02-01 18:00:00"],
        ["2024-01-31T06:00:00.250Z", "2024-02-01T19:30:00+01:30"],
        ["2024-01-31 01:00:00 -0500", "2024/2/1 18:00"],
        ["31/01/2024 06:00", "01/02/2024 18:00"],
        ["1/31/24 6:00 AM", "2/1/24 6:00 PM"],
        ["31.1.2024", "1.2.2024, 12:00"],
        ["Jan 31, 2024 12:00 am", "1 February 2024 12:00 pm"],
        ["Wed Jan 31 06:00:00 2024", "01-Feb-24 18:00 CET"],
        ["1706680800", "1706810400"],
        [1706680800000, 1706810400000],
        ["45322.25", "45323,75"],
        ["20240131060000", "20240201180000"],
        pd.to_datetime(["2024-01-31 06:00", "2024-02-01 18:00"]).tz_localize("Europe/Paris"),
    ],
    ids=str,
)
def test_spellings_of_a_time(times):
    assert days(times) == [0, 1.5]


def test_dates_without_a_clock_and_with_one_in_another_column():
    assert days([20240131, 20240201]) == [0, 1]
    assert days([31012024, 1022024]) == [0, 1]
    assert days(["Wed 2024-01-31", "Thu 01/02/2024"], dates="day-first") == [0, 1]
    orders = file("customer,item,date,time", "a,A,2024-01-02,09:00", "a,B,2024-01-02,08:00")
    assert baskets(orders) == ["B | A"]
    orders = file("customer,item,date,time", "a,A,2024-01-03,900", "a,B,2024-01-02,1430")
    assert baskets(orders) == ["B | A"]


def test_an_ambiguous_date_order_is_asked_about():
    times = ["01/01/2024", "01/02/2024"]
    with pytest.raises(
        InputError, match=r"row 2: time '01/02/2024' .* --dates day-first or month-first$"
    ):
        days(times)
    assert days(times, dates="day-first") == [0, 31]
    assert days(times, dates="month-first") == [0, 1]
    with pytest.raises(InputError, match="day-first or year-first"):
        days(["24/01/15", "24/01/16"])


@given(
    st.lists(
        st.dates(pd.Timestamp("1990").date(), pd.Timestamp("2040").date()),
        min_size=2,
        max_size=6,
        unique=True,
    ),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%b %d, %Y"]),
)
def test_dates_are_read_rightly_or_asked_about(dates, spelling):
    texts, right = (
        [day.strftime(spelling) for day in dates],
        [(day - dates[0]).days for day in dates],
    )
    if (
        "b" in spelling
        or any(day.day > 12 for day in dates)
        or all(day.day == day.month for day in dates)
    ):
        assert days(texts) == right
    else:
        with pytest.raises(InputError, match="--dates"):
            days(texts)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            ["customer,item,time", "a,A,13/01/2024", "a,B,01/13/2024"],
            "line 3: time '01/13/2024' is not a date",
        ),
        (["customer,item,time", "a,A,2024-01-01", *["a,B,soon"] * 2], "line 3: time 'soon' is"),
        (["customer,item,time", "a,A,March 5"], "is not a date"),
        (["customer,item,time", "a,A,09:30"], "is not a date"),
        (["customer,item,quantity", "a,A,many"], "line 2: quantity 'many'"),
        (["customer,item,quantity", "a,A,-1"], "no purchases among its rows: 1 returns"),
        (["customer,item"], "has no purchases"),
        (["Kunde,item", "a,A"], "--column customer=HEADER"),
        (["customer,Artikel", "a,A"], "--column item=HEADER"),
        (["order_id,line_items", "1,two hats"], "line 2: 'line_items' does not list products"),
    ],
)
def test_bad_input_names_its_cause(lines, message):
    with pytest.raises(InputError, match=message):
        load_orders(file(*lines))


@pytest.mark.parametrize("bad", ["#VALUE!", "soon", "2024-13-45", "45/45/2024"])
def test_one_unreadable_cell_costs_no_purchase(bad, caplog):
    rows = [f"c{n},A,2024-01-{n:02},1" for n in range(1, 9)]
    orders = load_orders(file("customer,item,time,qty", *rows, f"z,B,{bad},#DIV/0!"))
    assert (len(orders), np.ptp(orders.moment)) == (9, 7)
    assert "in time: 1, the first on line 10" in caplog.text
    assert "in quantity: 1, the first on line 10" in caplog.text


def test_etsy_items_are_listings_whatever_they_are_called_and_its_dates_are_month_first():
    orders = file(
        "Sale Date,Item Name,Buyer,Quantity,Transaction ID,Listing ID,Order ID,SKU",
        '02/01/24,"Gull Brooch, Pewter",Ann (ann),1,903,11,3,',
        "01/02/24,Sea Glass,Ann (ann),1,902,12,2,",
        "01/02/24,Gull Brooch,Bo (bo),2,901,11,1,",
    )
    assert baskets(orders) == ["11", "12 | 11"]


@pytest.mark.parametrize("header", ["item_id", "Item #"])
@pytest.mark.parametrize("lines", [range(501, 507), [1, 2, 1, 2, 1, 2]], ids=["serial", "position"])
def test_a_lines_number_is_not_its_product(header, lines):
    rows = map("{},{},{}".format, "112233", lines, "ABBCCA", strict=False)
    assert baskets(file(f"order_id,{header},product_id", *rows)) == ["A B", "A C", "B C"]


def test_item_ids_stay_the_items_if_they_do_not_number_lines():
    rows = map("{},{},{}".format, "112233", "122331", "ABBCCA", strict=False)
    assert baskets(file("order_id,item_id,sku", *rows)) == ["1 2", "1 3", "2 3"]


def test_a_product_id_in_place_of_a_sku_is_not_another_products_sku():
    lines = "name:Cap|product_id:7|sku:;name:Belt|product_id:8|sku:7;name:Pin|product_id:9|sku:"
    assert baskets(file("order_id,line_items", f"1,{lines}")) == ["7 9 id:7"]


def test_charges_are_no_products(caplog):
    caplog.set_level(logging.INFO)
    charges = ["POSTAGE", "Express Shipping", "Versandkosten", "Bank charges", "P&P", "Tip"]
    charges += ["Shipping (UK)", "Delivery charge - Zone 1"]
    products = ["Shipping box", "Postage stamp album", "Baby carriage", "Fence post", "Porto"]
    rows = [f"ann,{n},{name}" for n, name in enumerate([*products, *charges], start=10)]
    assert load_orders(file("customer,sku,title", *rows)).titles.tolist() == products
    assert "8 charges (POSTAGE, Express Shipping" in caplog.text
    assert baskets(file("customer,item", "ann,POST", "ann,POSTER")) == ["POSTER"]


def test_columns_can_be_chosen_and_items_ignored():
    orders = file("Kunde,Artikel,order", "a,A,1", "a,Porto,1", "a,B,2")
    columns = {"customer": "Kunde", "item": "Artikel"}
    assert baskets(orders, columns=columns, ignore=["Porto"]) == ["A | B"]
    with pytest.raises(InputError, match="no 'Käufer' column"):
        load_orders(orders, columns | {"customer": "Käufer"})


def test_what_was_left_out_is_reported_without_naming_a_customer(caplog):
    caplog.set_level(logging.INFO)
    load_orders(FIXTURES / "shopify.csv")
    assert "2 customers, 2 guest orders" in caplog.text
    assert "2 cancelled or refunded" in caplog.text
    assert "@" not in caplog.text


def test_online_retail_reads_as_it_is():
    orders = load_orders(real_data("purchases/online-retail.csv.gz"))
    assert 520_000 < len(orders) < 531_286
    assert np.bincount(orders.customer)[len(orders.customers) :].max() <= 1_114
    assert orders.titles[orders.items.get_loc("85123A")] == "WHITE HANGING HEART T-LIGHT HOLDER"
