"""The built wheel, with nothing from the checkout on the path."""

import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from shelfbridge.demo.server import serving
from tests.support.macys import FixtureShop
from tests.support.places import ROOT


def test_the_wheel_crawls_links_and_experiments():
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", "dist", ROOT],
        check=True,
        capture_output=True,
    )
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    site = Path(sysconfig.get_path("purelib", vars={"base": Path("env").resolve()}))
    zipfile.ZipFile(next(Path("dist").glob("*.whl"))).extractall(site)
    # A folder named in a .pth file lends its packages, but not its own .pth files: no checkout.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    Path("crawler.py").write_text("raise SystemExit('a file in the working folder was imported')")

    def installed(*arguments):
        command = [Path("env/bin/python").absolute(), "-P", "-m", "shelfbridge", *arguments]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    with serving(FixtureShop()) as url:
        assert "products 4" in installed("crawl", "macys", "--base-url", url, "--delay", "0")
    assert "Straight Jeans" in installed("link", "macys", "macys")
    installed("experiment", "macys", "--min-products", "2", "--seeds", "1", "--out", "results")
    assert Path("results/table.md").exists()
