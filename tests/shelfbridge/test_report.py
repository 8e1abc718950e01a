"""The report in real browsers. The tests share one Chromium, and the demo's shops and page."""

import re
from datetime import timedelta
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import shelfbridge
from dataset.days import today
from shelfbridge import InputError
from shelfbridge.api.demo import store_demo_shops
from shelfbridge.demo.market import SHOPS
from tests.support.browsers import CHROMIUM, FIREFOX, QUIET_CHROMIUM, firefox
from tests.support.commands import until
from tests.support.places import ROOT
from tests.support.report_page import ReportPage, number_in

pytestmark = pytest.mark.xdist_group("report")

OURS, *RIVALS = SHOPS
AXE = ROOT / "node_modules/axe-core/axe.min.js"
VIEWS = ["summary", "range", "stock", "prices", "changes", "review", "look-up"]
KINDS = ["new", "price_cuts", "price_rises", "sold_out", "restocked", "dropped"]
PHONE = {"width": 360, "height": 740}
WEEK_AGO = today() - timedelta(7)
REPORT = "report.html"
report = partial(shelfbridge.report, out=REPORT, jobs=1)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    db, path = folder / "demo.db", folder / "report.html"
    store_demo_shops(db)
    on_shops = {
        name: partial(getattr(shelfbridge, name), *SHOPS, encoder="none", jobs=1, db=db)
        for name in ("report", "mix", "gaps")
    }
    return SimpleNamespace(db=db, path=path, summary=on_shops["report"](out=path), **on_shops)


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=QUIET_CHROMIUM)


@pytest.fixture
def reader(browser):
    """A page with empty storage, which must log no error and fetch nothing."""
    with browser.new_context() as context:
        page, trouble = context.new_page(), []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: dialog.accept())
        context.route(re.compile("^https?:"), lambda r: (trouble.append(r.request.url), r.abort()))
        yield ReportPage(page)
        assert not trouble


@pytest.fixture
def page(reader, demo):
    return reader.open(demo.path)


def shop(*products, **columns):
    """From `id|title|price`."""
    frame = pd.DataFrame([p.split("|") for p in products], columns=["id", "title", "price"])
    return frame.assign(**columns)


MUG, SCARF, LAMP = (
    "1|Aldermere stoneware mug 300|9",
    "2|Corvo wool scarf|30",
    "3|Esker desk lamp|50",
)
BOOTS, KETTLE = "4|Dunlin leather boots|120", "5|Tarn steel kettle|40"


def sheets_of(path):
    book = CalamineWorkbook.from_path(path)
    rows = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }
    return {name: pd.DataFrame(cells[1:], columns=cells[0]) for name, cells in rows.items()}


# Counts


@pytest.mark.parametrize("filters", [{}, {"rival": "Kestrel", "category": "Clothing"}])
def test_each_count_in_the_summary_opens_a_list_of_that_length(page, filters):
    links = page.go("summary", **filters).links("main a[href]:not(.name, h2 a)")
    counts = [(number_in(text), address) for text, address in links if re.search(r"\d", text)]
    assert len(counts) > 15
    assert [page.visit(address).total() for _, address in counts] == [n for n, _ in counts]


@pytest.mark.parametrize("category", ["", "Clothing > Tops"])
def test_the_types_are_those_of_mix(page, demo, category):
    mix = demo.mix(categories=[category] if category else [])
    shown = page.go("range", tab="types", category=category).rows().set_index("type")
    assert set(shown.index) == set(mix["type"])
    for row in mix.itertuples():
        for name, size, median in [
            ("ours", row.ours, row.our_median_price),
            (row.rival, row.theirs, row.their_median_price),
        ]:
            found = shown.loc[row.type, [f"products: {name}", f"median price: {name}"]]
            assert list(found) == pytest.approx([size, median], nan_ok=True)
    assert list(shown["opening"].dropna().index) == list(mix.query("score > 0")["type"].unique())
    if not category:
        assert mix["type"][0] in page.go("summary").text("h2")
        index = mix.query("type == 'Dresses' and rival == 'Kestrel'")["price_index"].item()
        standing = page.go("prices", type="Dresses", rival="Kestrel").text(".indexes b")
        assert float(standing.removesuffix("% above")) == pytest.approx(100 * index - 100, abs=0.5)


@pytest.mark.parametrize(("by", "tab"), [("price", "bands"), ("size", "size")])
def test_a_chart_has_the_counts_of_mix_and_its_cells_open_their_products(page, demo, by, tab):
    mix = demo.mix(by=by).query("type == 'Coats' and rival == 'Harbour Row'")
    page.go("range", tab=tab, type="Coats", rival="Harbour Row")
    counts = np.reshape([number_in(text) for text in page.texts(".cell .n")], (-1, 2)).tolist()
    assert sorted(counts) == sorted(mix[["ours", "theirs"]].to_numpy().tolist())
    assert page.find(".cell.opening").count() == (mix["score"] > 0).sum() > 0
    page.click(".cell").click(".gallery:last-of-type h3 a")
    assert len(page.rows()) == counts[0][1]


def test_the_ideas_are_the_gaps_each_once_with_all_who_sell_it(page, demo):
    gaps = demo.gaps()
    assert list(page.go("stock").rows()["id"]) == list(gaps["id"])
    sellers = [cell.count("$") for cell in page.texts("td .sellers")]
    assert sellers == [1 + len(others) for others in gaps["also_at"][: len(sellers)]]
    assert max(sellers) == 2
    brand = gaps["brand"][0]
    assert page.go("stock", brand=brand).total() == (gaps["brand"] == brand).sum()
    for rival in demo.summary.itertuples():
        assert page.go("stock", rival=rival.rival).total() == rival.gaps
        assert page.go("stock", rival=rival.rival, tab="only-ours").total() == rival.only_ours
        assert page.go("prices", rival=rival.rival).total() == rival.overlap


def test_the_prices_are_those_of_gaps_against_the_cheapest_rival(page, demo):
    prices = demo.gaps(view="prices")
    worst = prices.groupby("our_id")["relative_difference"].max()
    for tab, rows in {"dearer": worst > 0, "level": worst == 0, "cheaper": worst < 0}.items():
        shown = page.go("prices", tab=tab).rows().set_index("id")
        assert shown["relative_difference"].to_dict() == worst[rows].to_dict()
    rivals = shown[[f"price: {name}" for name in RIVALS]]
    assert list(shown["cheapest"]) == list(rivals.min(axis=1))
    assert list(shown["average"]) == pytest.approx(list(rivals.mean(axis=1)), abs=0.01)
    assert set(shown["our_place"]) == {1}


def test_the_changes_are_those_of_the_command_week_by_week(page, demo):
    weeks = shelfbridge.changes("Kestrel", by=["week"], db=demo.db)
    page.go("changes", rival="Kestrel")
    assert list(map(number_in, page.texts(".column .n"))) == [*weeks["new"], *weeks["price_cuts"]]
    assert list(map(number_in, page.texts(".tabs .count"))) == list(weeks[KINDS].iloc[-1])
    assert len(page.click(".column >> nth=2").rows()) == weeks["new"][2]

    since = str(today() - timedelta(28))
    page.find("main select").select_option(since)
    events = shelfbridge.changes("Kestrel", since=since, db=demo.db)
    sold_out = page.drawn().click(".tabs a:has-text('Sold out')").rows()
    assert sorted(sold_out["id"]) == sorted(events.query("change == 'sold_out'")["id"].unique())


def test_dropped_products_pass_filters_like_any_other(page, demo):
    since = today() - timedelta(56)
    dropped = shelfbridge.changes("Kestrel", since=since, db=demo.db).query("change == 'dropped'")
    go = partial(page.go, "changes", tab="dropped", rival="Kestrel", since=since)
    brand, category = (dropped[column].mode()[0] for column in ("brand", "category"))
    in_category = dropped["category"] == category
    assert set(go(brand=brand).rows()["id"]) == set(dropped["id"][dropped["brand"] == brand])
    assert set(go(category=category).rows()["id"]) == set(dropped["id"][in_category])
    assert go(type=category.split(" > ")[-1]).total() == in_category.sum() < len(dropped)


def test_a_partial_import_drops_nothing_and_the_page_says_what_narrowed_it(reader):
    rival = shop(MUG, SCARF, LAMP, BOOTS, category=["Home", "Wear", "Home", "Wear"])
    shelfbridge.import_catalogues(rival, shop="rival", at=today() - timedelta(20))
    shelfbridge.import_catalogues(rival[:2].assign(price="5"), shop="rival", at=WEEK_AGO)
    report(shop(MUG, KETTLE), "rival", since="10d", categories=["Home"])
    page = reader.open(REPORT, view="changes")
    assert page.texts(".tabs .count") == ["0", "1", "0", "0"]
    assert "does not state its stock" in page.text()
    assert f"rival: collected {WEEK_AGO.day} {WEEK_AGO:%b}" in page.text("header")
    assert "Narrowed by --category to “Home”" in page.text("header")
    assert "Outside this report's --category" in page.go("look-up", q="boots").text()
    assert "was not crawled or imported" in page.go("changes", since=WEEK_AGO).text()


@pytest.mark.parametrize("since", ["last week", today() + timedelta(1)])
def test_a_bad_since_is_refused(since):
    with pytest.raises(InputError, match="--since"):
        report(shop(MUG), shop(MUG), since=since)


# Getting about


def test_the_state_is_in_the_address_and_the_keyboard_reaches_it(page):
    page.press(*["Tab"] * 4, "Enter", *["Tab"] * 5, "Enter")  # Prices, and the filter of types
    page.page.keyboard.type("dres")
    page.press("Enter")
    page.find("tbody .name").first.focus()
    title = page.text("tbody .name")
    assert page.press("Enter").reload().text("#product h2") == title
    assert page.find("#product .history .series").count() > 1
    page.page.go_back()
    assert not page.drawn().find("#product").is_visible()
    assert "Type: Dresses" in page.text("#filters")

    page.find("tbody .name").first.focus()
    assert page.press("Enter", "Escape").text(":focus") == title
    for _ in range(3):
        page.page.go_back()
    assert "Dresses" not in page.drawn().text("#filters")


def test_middle_levels_of_categories_are_offered_and_brands_narrow(page):
    assert "Clothing > Tops" in page.click("[data-key=category]").texts("#picker a")
    page.press("Escape").go("range", tab="products", category="Shoes > Boots", rival="Harbour Row")
    brands = page.click(".gallery:last-of-type h3 a").rows()["brand"]
    assert page.click("[data-key=brand]").texts("#picker a") == sorted(set(brands))
    assert brands.nunique() < page.press("Escape").go("stock", tab="brands").total()


def test_a_table_sorts_by_money_and_so_does_its_download(page):
    page.go("prices").click("th a:text('Difference')")
    differences = list(page.rows()["difference"].dropna())
    assert differences == sorted(differences, reverse=True)
    shown = page.click("th a:text('Difference')").texts("td[data-label=Difference]")
    assert shown[0] == f"−${-min(differences):.2f}"
    assert page.click("text=Show more").find("tbody tr").count() == 2 * len(shown)


def test_a_product_outside_the_filters_is_found_and_said_to_be(page):
    page.go("look-up", type="Coats").page.keyboard.type("jumpsuit")
    assert page.total() > 20
    assert "Outside your filters" in page.text(".found li")
    assert "Jumpsuit" in page.reload().press("Enter").text("#product h2")
    assert not page.click("#product .close").find("#product").is_visible()


@pytest.mark.parametrize(
    "address", ["view=no&rival=no&open=9:", "view=changes&since=x&tab=__proto__"]
)
def test_a_mistyped_address_still_shows_a_view(page, address):
    assert page.visit(f"#{address}").find("main h2").count() == 1


@pytest.mark.skipif(not AXE.exists(), reason="needs axe-core, which `make lint` installs")
@pytest.mark.parametrize("size", [{"width": 1280, "height": 720}, PHONE])
def test_every_view_fits_keeps_its_bar_in_sight_and_passes_axe(page, size):
    page.page.set_viewport_size(size)
    page.page.evaluate(AXE.read_text(encoding="utf-8"))
    page.go("review").press("n")
    screens = [
        *({"view": view, "q": "coat"} for view in VIEWS),
        *({"view": "range", "tab": tab} for tab in ("ladders", "colour", "products")),
        {"view": "review", "open": "0:00002"},
    ]
    for screen in screens:
        page.go(**screen, type="" if screen["view"] == "review" else "Coats")
        found = page.page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        assert not [(v["id"], v["nodes"][0]["html"]) for v in found], screen
        assert page.page.evaluate("document.documentElement.scrollWidth") == size["width"], screen
        page.page.evaluate("scrollTo(0, 1e5)")
        assert page.find("#views").bounding_box()["y"] >= 0


# Corrections


def test_questions_are_answered_by_one_key_and_outlast_a_reload(page):
    page.go("review")
    assert page.find(".pair mark").count()
    questions = number_in(page.text(".tabs .count"))
    page.press("s", "g", "n", "n", "u").reload()
    assert page.texts(".tabs .count") == [str(questions - 3), "3"]
    assert "3 corrections, not saved" in page.text("#corrections")
    saved = page.save_corrections()[["relation", "verdict"]].to_numpy().tolist()
    assert saved == [["same", "accept"], ["related", "accept"], ["", "reject"]]
    assert "3 corrections, saved" in page.reload().text("#corrections")


def test_a_rejected_match_reads_as_rejected_and_is_kept_while_its_product_is_absent(reader):
    def rebuilt(*theirs, feedback="corrections.csv"):
        report(shop(MUG, SCARF, LAMP), shop(*theirs), feedback=feedback)
        return reader.open(REPORT, view="prices", open="0:1").reload()

    page = rebuilt(MUG, SCARF, BOOTS, feedback=None)
    assert "Same product" in page.text("#product .link")
    page.click("#product .link button:text-is('No')")
    assert "You rejected this" in page.text("#product .link")
    assert "Same product" not in page.text("#product .link")
    assert list(page.press("Escape").save_corrections()["right_id"]) == ["1"]

    page = rebuilt(SCARF, BOOTS).go("prices", open="0:2")
    page.click("#product .link button:text-is('Same')").press("Escape")
    assert list(page.save_corrections()["right_id"]) == ["1", "2"]

    page = rebuilt(MUG, SCARF, BOOTS)
    assert "You rejected this" in page.text("#product")
    assert not page.find("#corrections").is_visible()
    page.go("review", tab="answered").click("[aria-pressed=true]").click("[aria-pressed=true]")
    assert "0 corrections, not saved" in page.text("#corrections")
    assert page.save_corrections().empty
    assert rebuilt(MUG, SCARF, BOOTS).total() == 2


def test_a_gap_that_we_carry_moves_to_the_shared_products(reader):
    ours, theirs = shop(MUG, SCARF, "9|Hot water maker|35"), shop(MUG, SCARF, KETTLE)
    theirs["related"] = ["5", "5", "1|2"]
    report(ours, theirs)
    page = reader.open(REPORT, view="stock").click("text=We carry this")
    page.find("#product input").fill("water")
    page.click("text=This one").press("Escape")
    assert "You said: we carry this" in page.text()
    page.save_corrections()

    report(ours, theirs, feedback="corrections.csv")
    assert page.reload().total() == 0
    assert list(page.go("prices", tab="cheaper").rows()["id"]) == ["9"]


def test_corrections_of_the_first_release_are_shown_and_saved_again(reader):
    Path("old.csv").write_text(
        '\ufeff"left_shop","right_shop","left_id","right_id","relation","verdict"\r\n'
        '"our shop","the rival","1","1","same","reject"\r\n'
        '"our shop","the rival","2","4","related","accept"\r\n',
        encoding="utf-8",
    )
    report(shop(MUG, SCARF), shop(MUG, BOOTS), feedback="old.csv")
    page = reader.open(REPORT, view="review", tab="answered")
    assert page.texts("[aria-pressed=true]") == ["Goes with it", "No"]
    assert list(page.save_corrections()["verdict"]) == ["reject", "accept"]


def test_without_storage_corrections_work_and_the_page_says_so(reader, demo):
    blocked = "{ get() { throw new DOMException('denied', 'SecurityError') } }"
    reader.page.add_init_script(f"Object.defineProperty(window, 'localStorage', {blocked})")
    page = reader.open(demo.path, view="review").press("s")
    assert "blocks storage" in page.text("#corrections")
    assert len(page.save_corrections()) == 1


# Downloads, and what shops send


def test_the_workbook_holds_every_list_and_downloads_are_named(page):
    page.go("stock", rival="Kestrel", type="Dresses", category="Clothing")
    path, ideas = page.download("[aria-label='Download CSV']"), page.rows()
    assert path.name == f"what-to-stock_kestrel_clothing_dresses_{today()}.csv"
    assert set(ideas["rival"] + ideas["type"] + ideas["category"]) == {
        "KestrelDressesClothing > Dresses"
    }
    sheets = sheets_of(page.go("summary").download("text=Excel workbook"))
    assert len(sheets["Changes"]) == sum(map(number_in, page.go("changes").texts(".tabs .count")))
    assert list(sheets["What to stock"]["id"]) == list(page.go("stock").rows()["id"])
    prices = page.go("prices").rows()
    assert list(sheets["Prices"]["id"]) == list(prices["id"])
    assert list(sheets["Prices"]["our_price"]) == list(prices["our_price"])
    assert all(re.fullmatch(r"00\d\d\d", product) for product in sheets["Prices"]["id"])


def test_the_summary_prints_on_one_page(page):
    assert len(re.findall(rb"/Type /Page\b", page.page.pdf(format="A4"))) == 1


def test_shops_text_stays_text_everywhere(reader):
    markup = "</script><img src=x onerror=console.error(1)>&#"
    rival = shop(MUG, SCARF, BOOTS, brand=f"=1+1 {markup}", category=f"@A {markup} > B&view=x")
    rival = rival.assign(id="=" + rival["id"] + "#&%", title=rival["title"] + " _x0041_")
    rival = rival.assign(url="javascript:console.error(2)", image="javascript:console.error(3)")
    shelfbridge.import_catalogues(rival, shop=f"../{markup}", at=WEEK_AGO)
    shelfbridge.import_catalogues(rival.assign(price="7"), shop=f"../{markup}")
    stored = shelfbridge.export(f"../{markup}").iloc[0]
    report(shop(MUG, SCARF), f"../{markup}", note="<i>note")
    page = reader.open(REPORT)
    assert markup in page.text("header")
    for view in VIEWS:
        page.go(view, tab="price_cuts", open=f"1:{stored['id']}")
        assert not page.find("img, main script, i, a[href^=javascript]").count()
    assert page.text("#product h2") == stored["title"]

    page.go("changes", tab="price_cuts", sort="title")
    page.click("[data-key=category]").click("#picker a >> nth=-1").reload()
    assert stored["categories"][0] in page.text("#filters")
    assert page.rows()[["id", "brand"]].iloc[0].tolist() == [
        "'" + stored["id"],
        "'" + stored["brand"],
    ]
    path = page.download("[aria-label='Download Excel']")
    assert re.fullmatch(r"[\w-]+\.xlsx", path.name)
    (sheet,) = sheets_of(path).values()
    columns = ["id", "title", "brand"]
    assert sheet[columns].iloc[0].tolist() == stored[columns].tolist()


def test_bare_titles_work_and_the_page_says_what_is_missing(reader):
    ours, theirs = (shop(*products)[["id", "title"]] for products in [(MUG, LAMP), (MUG, BOOTS)])
    report(ours, theirs, theirs[:1])
    page = reader.open(REPORT)
    for missing in (
        "demand is unknown",
        "no prices",
        "no pictures",
        "no history",
        "do not say when",
    ):
        assert missing in page.text("body")
    for view, tab, missing in [
        ("range", "bands", "no price bands"),
        ("range", "ladders", "no prices"),
        ("range", "colour", "None of these products states its colour"),
        ("prices", "all", "no prices"),
        ("changes", "new", "no history"),
    ]:
        assert missing in page.go(view, tab=tab).text()
    assert "Who sells it" in page.go("look-up", open="0:1").text("#product")


def test_prices_in_two_currencies_are_not_drawn_on_one_scale(reader):
    report(shop(MUG, LAMP, currency="USD"), shop(MUG, currency="JPY"))
    page = reader.open(REPORT, view="range", tab="ladders")
    assert "different currencies" in page.text()
    assert page.go("prices", tab="unknown").total() == 1


def test_shops_that_share_nothing_are_priced_by_type(reader):
    boots = partial(shop, category="Boots", currency="USD")
    report(boots(BOOTS), boots("7|Larkvale suede ankle boots|60", "8|Tarn hiking boots|80"))
    assert reader.open(REPORT).texts(".medians .n") == ["$70", "$120"]


@pytest.mark.skipif(not FIREFOX, reason="needs Firefox")
def test_firefox_shows_every_view_keeps_a_correction_and_writes_the_workbook(demo, tmp_path):
    with firefox(tmp_path / "profile") as send:

        def element(selector):
            (reference,) = send("FindElement", using="css selector", value=selector).values()
            return reference

        def click(selector):
            send("ElementClick", id=element(selector))

        send("Navigate", url=demo.path.as_uri())
        click("button.download")
        shown = [".cell", ".sellers", ".sign1", ".column", ".pair", "main input"]
        for view, selector in zip(VIEWS[1:], shown, strict=True):
            click(f"#views [href*={view}]")
            element(selector)
        click("#views [href*=review]")
        click("[data-key=s]")
        send("Refresh")
        assert "1 correction" in send("GetElementText", id=element("#corrections span"))
        click(".pair .name")
        element("#product .history")
        until(lambda: any(path.stat().st_size for path in tmp_path.glob("comparison*[0-9].xlsx")))
    assert len(sheets_of(next(tmp_path.glob("*.xlsx")))["What to stock"]) > 20
