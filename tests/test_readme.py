"""The README's examples, run as they stand but for the rival's address."""

import re
import shlex
from pathlib import Path

import pandas as pd

from shelfbridge.demo.plain_site import plain_pages
from tests.support.commands import succeeds
from tests.support.places import ROOT
from tests.support.shops import Shop, mugs

README = (ROOT / "README.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", README, re.DOTALL)


def test_the_examples_run():
    rows = [f"{mug.id},{mug.title},{mug.brand}\n" for mug in mugs(2)]
    Path("products_export.csv").write_text("".join(["SKU,Name,Vendor\n", *rows]))
    lines = "".join(blocks("sh")).splitlines()
    with Shop(plain_pages(mugs(4))).served() as rival:
        for line in (line for line in lines if line.startswith("shelfbridge ")):
            succeeds(*shlex.split(line.replace("https://rival.example", rival.url), True)[1:])
    for name in ("demo-report.html", "report.html"):
        assert Path(name).read_text(encoding="utf-8").rstrip().endswith("</html>")
    assert list(pd.read_csv("links.csv").query("relation == 'same'")["right_id"]) == ["M1", "M2"]

    names = {}
    exec("".join(blocks("python")), names)
    assert len(names["links"]) == len(pd.read_csv("links.csv"))


def test_every_link_in_the_docs_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
            path = page.parent / (target or page.name)
            assert path.exists(), (page.name, target)
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
            assert anchor in anchors, (page.name, target, anchor)
