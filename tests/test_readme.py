"""The examples in the README, the walk-through and the Python pages, run as they stand.

Only a crawl differs: it goes to a made-up shop on loopback, with no delay.
"""

import logging
import re
import shlex
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
from typer.testing import CliRunner

import shelfbridge
from benchmarks.generated import generated_shop
from dataset.product import Product
from shelfbridge.cli import app
from shelfbridge.demo.plain_site import plain_pages
from tests.support.places import ROOT
from tests.support.shops import Shop, mugs


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def run_commands(block, rival):
    for line in block.replace("https://rival.example", f"{rival.url} --delay 0").splitlines():
        if line.startswith("shelfbridge "):
            done = CliRunner().invoke(app, shlex.split(line, True)[1:], catch_exceptions=False)
            assert done.exit_code == 0, done.output


def run_python(page):
    names = {}
    exec("".join(blocks(page, "python")), names)
    return names


def save_export(products, path="products_export.csv"):
    rows = [f"{p.id},{p.title},{p.brand},{p.price}\n" for p in products]
    Path(path).write_text("".join(["SKU,Name,Vendor,Price\n", *rows]))


def is_whole_page(path):
    return Path(path).read_text(encoding="utf-8").rstrip().endswith("</html>")


def test_the_readme():
    save_export(mugs(2))
    with Shop(plain_pages(mugs(4))).served() as rival:
        run_commands("".join(blocks("README.md", "sh")), rival)
    assert is_whole_page("demo-report.html")
    assert is_whole_page("report.html")
    links = pd.read_csv("links.csv")
    assert list(links.query("relation == 'same'")["right_id"]) == ["M1", "M2"]
    assert len(run_python("README.md")["links"]) == len(links)


def test_the_walkthrough():
    teapot = Product(
        id="T1", title="Glazed teapot", brand="Aldermere", related=("M1", "M2"), price=30
    )
    theirs = [*mugs(4), teapot]
    save_export(replace(mug, price=mug.price + 0.25) for mug in mugs(4))
    Path("corrections.csv").write_text("left_id,right_id,verdict\nM4,M4,reject\n")
    *this_week, next_week = blocks("docs/walkthrough.md", "sh")
    with Shop(plain_pages(theirs)).served() as rival:
        run_commands("".join(this_week), rival)
        prices = pd.read_csv("prices.csv")
        assert dict(prices[["id", "difference"]].to_numpy()) == {"M1": 0.25, "M2": 0.25, "M3": 0.25}
        assert "T1" in set(shelfbridge.export("to-stock.xlsx")["id"])

        Path("report.html").unlink()
        save_export(mugs(4)[1:])
        rival.replies |= plain_pages([*mugs(4), replace(teapot, price=25)])
        run_commands(next_week, rival)
    assert is_whole_page("report.html")
    changes = shelfbridge.status("rival", changes=True)
    assert changes[["id", "change"]].to_numpy().tolist() == [["T1", "repriced"]]
    assert list(shelfbridge.export("ours")["id"]) == ["M2", "M3", "M4"]


def test_the_python_reference(capsys, caplog):
    caplog.set_level(logging.WARNING, "shelfbridge")  # so that the example's level is undone
    save_export(mugs(2))
    save_export(mugs(4), "rival.csv")
    assert list(run_python("docs/python.md")["same"]["right_id"]) == ["M1", "M2"]
    assert "top" in capsys.readouterr().out


def test_a_method_of_ones_own_in_twenty_lines():
    assert len(blocks("docs/own-methods.md", "python")[0].splitlines()) <= 20
    shop = generated_shop(200, seed=0).to_frame().assign(description="")
    for name, products in (("shop", shop), ("ours", shop[:40:2]), ("rival", shop[1:40:2])):
        shelfbridge.export(products, out=f"{name}.csv")
    found = SimpleNamespace(**run_python("docs/own-methods.md"))
    assert found.table["f1"].min() > 0.1
    assert list(found.swept["weight"]) == [0, 1]
    assert len(found.links) == 20 * 5
    pd.testing.assert_frame_equal(found.saved, found.table)
    pd.testing.assert_series_equal(found.again["f1"], found.table["f1"][:1])
    pd.testing.assert_series_equal(found.again["ndcg"], found.table["ndcg"][:1])


def test_the_python_reference_names_every_public_name():
    named = re.findall(r"`(?:shelfbridge\.)?(\w+)`", text_of("docs/python.md"))
    assert set(shelfbridge.__all__) <= set(named)


def test_every_link_in_the_docs_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
            path = page.parent / (target or page.name)
            assert path.exists(), (page.name, target)
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
            assert anchor in anchors, (page.name, target, anchor)
