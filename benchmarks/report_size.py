"""The report on two large made-up shops: its size, and how fast Chromium opens and searches it.

python -m benchmarks.report_size [PRODUCTS_A_SIDE]
"""

import shutil
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import shelfbridge
from benchmarks.generated import generated_shop

_KEYSTROKE = """(text) => {
  const start = performance.now();
  const query = document.querySelector("#query");
  query.value = text;
  query.dispatchEvent(new Event("input"));
  document.body.offsetHeight;
  return performance.now() - start;
}"""


def main(size: int) -> None:
    whole = generated_shop(size * 3 // 2, seed=0).to_frame().sample(frac=1, random_state=0)
    whole["url"] = "https://shop.example/products/" + whole["title"].str.replace(" ", "-")
    with TemporaryDirectory() as folder, sync_playwright() as driver:
        path, start = Path(folder, "report.html"), time.perf_counter()
        shelfbridge.report(whole.head(size), whole.tail(size), out=path, encoder="none")
        print(f"written in {time.perf_counter() - start:.0f} s, {path.stat().st_size / 1e6:.1f} MB")
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page, start = browser.new_page(), time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("main[aria-busy=false]")
        print(f"opened in {time.perf_counter() - start:.1f} s")
        title = whole["title"].iloc[0]
        slowest = max(page.evaluate(_KEYSTROKE, title[:typed]) for typed in range(1, len(title)))
        print(f"slowest keystroke {slowest:.0f} ms")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20_000)
