"""The report in a real Chromium."""

import csv
import shutil
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest

import shelfbridge
from tests.support.commands import succeeds
from tests.support.demo_shops import OURS, THEIRS

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@contextmanager
def opened(path, width=1280):
    """The page, which must log no error and fetch nothing."""
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": width, "height": 800})
        trouble = []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.route("http*://**", lambda route: (trouble.append(route.request.url), route.abort()))
        page.goto(Path(path).resolve().as_uri())
        page.wait_for_selector("main[aria-busy=false]")
        yield page
        assert not trouble


def downloaded(page, button):
    with page.expect_download() as download:
        page.locator(button).click()
    path = Path(download.value.suggested_filename)
    download.value.save_as(path)
    return path


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_demo_can_be_read_filtered_and_downloaded():
    succeeds("demo")
    assert [path.name for path in Path().iterdir()] == ["demo-report.html"]
    with opened("demo-report.html") as page:
        expect(page.locator("header")).to_contain_text("made up")
        expect(page.locator("#summary")).to_contain_text("The largest openings")
        page.get_by_role("button", name="Repriced").click()
        expect(page.locator("#changes tbody tr").first).to_contain_text("%")

        page.select_option("[name=category]", "Women > Dresses")
        dresses = rows_of(downloaded(page, "#gaps button.last"))
        assert dresses
        assert all(row["title"].endswith("Dress") for row in dresses)
        page.select_option("[name=brand]", label=dresses[0]["brand"])
        shared = rows_of(downloaded(page, "#prices button.last"))
        assert {row["brand"] for row in shared} <= {dresses[0]["brand"]}

        page.get_by_role("button", name="Show everything").click()
        expect(page.locator("#gaps .card")).to_have_count(12)
        tile = page.locator("#map .tile").first
        tile.click()
        expect(page.locator("#gaps .card").first).to_contain_text(tile.locator("b").inner_text())


def test_a_link_is_found_and_rejected_by_keyboard_and_stays_rejected():
    ours, theirs = OURS.head(150), THEIRS.head(150)
    shelfbridge.report(ours, theirs, out="report.html")
    twin = ours["id"][ours["id"].isin(theirs["id"])].iloc[0]
    with opened("report.html", width=390) as page:
        page.focus("#query")
        page.keyboard.type(twin)
        page.keyboard.press("Enter")
        card = page.locator("#found li.card").first
        expect(card).to_contain_text("Same product")
        for _ in range(4):  # our product's name, theirs, Accept, Reject
            page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(card.get_by_role("button", name="Reject")).to_have_attribute("aria-pressed", "true")
        corrections = downloaded(page, "#corrections button")
        assert page.evaluate("document.documentElement.scrollWidth") == 390

    links = shelfbridge.link(ours, theirs, top=3, feedback=corrections)
    assert not ((links["left_id"] == twin) & (links["right_id"] == twin)).any()
    shelfbridge.report(ours, theirs, out="report.html", feedback=corrections)
    with opened("report.html") as page:
        page.fill("#query", twin)
        page.press("#query", "Enter")
        expect(page.locator("#found .card.reject")).to_contain_text("You rejected this link")


def test_shops_text_stays_text_in_the_page_and_its_csv():
    hostile = {
        "title": "=cmd() <script>console.error(1)</script> " + THEIRS["title"],
        "brand": "</script><img src=x onerror=console.error(2)>",
        "url": "javascript:console.error(3)",
        "image": "javascript:console.error(4)",
    }
    shelfbridge.import_catalogues(THEIRS.assign(**hostile).head(120), shop="<b>rival")
    shelfbridge.report(OURS.head(120), "<b>rival", out="report.html", note="<i>note")
    with opened("report.html") as page:
        expect(page.locator("header")).to_contain_text("<b>rival")
        expect(page.locator("#gaps .card").first).to_contain_text("=cmd() <script>")
        expect(
            page.locator("main img, main script, header b, header i, a[href^=javascript]")
        ).to_have_count(0)
        assert rows_of(downloaded(page, "#gaps button.last"))[0]["title"].startswith("'=cmd()")


def test_bare_titles_work_and_the_report_says_what_it_could_not_tell():
    ours = pd.DataFrame({"id": [1, 2], "title": ["Wool scarf", "Leather boots"]})
    theirs = pd.DataFrame({"id": [1, 2], "title": ["Wool scarf", "Leather gloves"]})
    shelfbridge.report(ours, theirs, theirs.head(1), out="report.html")
    with opened("report.html") as page:
        for missing in ("demand is unknown", "no prices", "pictures", "Neither shop shows links"):
            expect(page.locator("#summary")).to_contain_text(missing)
        page.select_option("#rival", "the rival 2")
        expect(page.locator("#summary")).to_contain_text("they list 1.")
