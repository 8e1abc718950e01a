"""The extractor on saved pages: its F1 for each field, and its speed beside extruct's.

python -m benchmarks.extraction FOLDER [--panels LABELS.json]

FOLDER holds NAME.gz for each NAME in its expected.json, which gives a page's `url` and the
accepted values of its labelled fields. LABELS.json gives the products in each page's panels.
"""

import gzip
import json
import re
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import extruct  # type: ignore[import-untyped]
import typer
from w3lib.encoding import html_to_unicode

from crawler.pages.dom import Page
from crawler.pages.guards import UnreadableError, parse_html
from crawler.pages.product_page import extract_product
from crawler.pages.saved import read_page
from dataset.product import Product

_SYNTAXES = ["json-ld", "microdata", "opengraph"]


def read(content: bytes) -> Product | None:
    with suppress(UnreadableError):
        return read_page(content)
    return None


READERS: dict[str, Callable[[bytes], object]] = {
    "Shelfbridge": read,
    "extruct": lambda content: extruct.extract(content, errors="ignore"),
    "extruct, three syntaxes": lambda content: extruct.extract(
        content, errors="ignore", syntaxes=_SYNTAXES
    ),
}


def field_scores(pages: dict[str, bytes], expected: dict[str, Any]) -> dict[str, float]:
    def comparable(field: str, value: Any) -> object:
        return round(float(value), 2) if field == "price" else re.sub(r"\W", "", value).casefold()

    right, total = Counter[str](), Counter[str]()
    for name, content in pages.items():
        product = read(content)
        for field in expected[name].keys() - {"url"}:
            accepted = {comparable(field, value) for value in expected[name][field]}
            found = getattr(product, field, None)
            total[field] += bool(accepted) + bool(found)
            right[field] += bool(found) and comparable(field, found) in accepted
    return {field: round(2 * right[field] / total[field], 3) for field in sorted(total)}


def panel_scores(
    pages: dict[str, bytes], expected: dict[str, Any], labels: dict[str, list[str]]
) -> str:
    def last_step(url: str) -> str:
        """One product's URLs differ in the words before its id, and the tracking after it."""
        return unquote(urlsplit(url).path).partition("/ref=")[0].rstrip("/").rpartition("/")[2]

    right = answered = labelled = 0
    for name, urls in labels.items():
        selector = parse_html(html_to_unicode(None, pages[name])[1])
        product = extract_product(Page(selector, expected[name]["url"]), expected=True)
        found, true = (
            set(map(last_step, product.related if product else ())),
            set(map(last_step, urls)),
        )
        right += len(found & true)
        answered += len(found)
        labelled += len(true)
    return f"{labelled} links: precision {right / answered:.3f}, recall {right / labelled:.3f}"


def main(folder: Path, panels: Path | None = None) -> None:
    expected = json.loads((folder / "expected.json").read_text())
    pages = {name: gzip.decompress((folder / f"{name}.gz").read_bytes()) for name in expected}
    seconds = dict.fromkeys(READERS, 0.0)
    for content in pages.values():
        for name, reader in READERS.items():
            start = time.process_time()
            reader(content)
            seconds[name] += time.process_time() - start
    for name, spent in seconds.items():
        print(f"{name:24} {len(pages) / spent:6.1f} pages a CPU second")
    print("F1", field_scores(pages, expected))
    if panels:
        print("Panels,", panel_scores(pages, expected, json.loads(panels.read_text())))


if __name__ == "__main__":
    typer.run(main)
