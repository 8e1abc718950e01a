"""The extractor on saved pages: its F1 for each field, and its speed beside extruct's.

python -m benchmarks.extraction FOLDER [--blank-metadata] [--blank-headings] [--panels LABELS.json]

FOLDER holds NAME.gz for each NAME in its expected.json, which gives a page's `url` and the
accepted values of its labelled fields. LABELS.json gives the products in each page's panels.
--blank-metadata scores the pages without their JSON-LD, microdata and Open Graph product tags.
--blank-headings scores how many links of named panels are found once the names are gone.
Scores are given for all pages, and for the third of the hosts that is held out from tuning.
"""

import gzip
import json
import re
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import repeat
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import extruct  # type: ignore[import-untyped]
import typer
from lxml import etree
from parsel import Selector
from w3lib.encoding import html_to_unicode

from crawler.pages import vocabulary
from crawler.pages.dom import UNKNOWN_HOST, Page
from crawler.pages.guards import UnreadableError, parse_html
from crawler.pages.headings import main_heading
from crawler.pages.panels import extract_named_panels, extract_panels
from crawler.pages.product_page import extract_product, parse_product
from crawler.pages.saved import read_page
from crawler.pages.urls import page_key
from dataset.product import Product

_SYNTAXES = ["json-ld", "microdata", "opengraph"]
_TIMED_SECONDS = 12
_METADATA = re.compile(
    rb"""<script[^>]*ld\+json.*?</script>"""
    rb"""|<meta[^>]*["'](?:product:|og:(?:price|brand|availability|type))[^>]*>"""
    rb"""|\sitem(?:scope|type|prop)\b(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+))?""",
    re.IGNORECASE | re.DOTALL,
)
_PANEL_NAMES = re.compile("|".join(name.pattern for name in vocabulary.PANEL_NAMES.values()))


def read(content: bytes) -> Product | None:
    with suppress(UnreadableError):
        return read_page(content)
    return None


def parsed(content: bytes) -> Selector:
    return parse_html(html_to_unicode(None, content)[1])


READERS: dict[str, Callable[[bytes], object]] = {
    "Shelfbridge": read,
    "Shelfbridge, with a copy": lambda content: parse_product(parsed(content), UNKNOWN_HOST),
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
        product = extract_product(Page(parsed(pages[name]), expected[name]["url"]), expected=True)
        found, true = (
            set(map(last_step, product.related if product else ())),
            set(map(last_step, urls)),
        )
        right += len(found & true)
        answered += len(found)
        labelled += len(true)
    return f"{labelled} links: precision {right / answered:.3f}, recall {right / labelled:.3f}"


def without_panel_names(selector: Selector) -> Selector:
    """As if its headings and classes were in a language that the vocabulary lacks."""
    for node in selector.root.iter(etree.Element):
        for key in {"class", "id"}.intersection(node.attrib):
            if _PANEL_NAMES.search(value := node.get(key).lower()):
                node.set(key, _PANEL_NAMES.sub("block", " ".join(value.split())))
    for part in selector.root.xpath("//text()[not(parent::script)][string-length() < 300]"):
        phrase = " ".join(part.lower().replace("’", "'").split()).strip(".:…! ")
        if any(heading.search(phrase) for heading in vocabulary.PANEL_HEADINGS.values()):
            setattr(part.getparent(), "tail" if part.is_tail else "text", "Lorem ipsum")
    return selector


def shape_scores(pages: dict[str, bytes], expected: dict[str, Any]) -> str:
    def links(extract: Callable[..., Iterable[str]], selector: Selector, url: str) -> set[str]:
        page = Page(selector, url)
        return set(map(page_key, extract(page, main_heading(page, []))))

    total = Counter[str]()
    for name, content in pages.items():
        url, blanked = expected[name]["url"], without_panel_names(parsed(content))
        named = links(extract_named_panels, parsed(content), url)
        found = links(extract_panels, blanked, url)
        left = links(extract_named_panels, blanked, url)
        total.update(named=len(named), found=len(found & named), left=len(left & named))
        total.update(others=len(found - named))
    return (
        f"{total['named']} links: recall {total['found'] / total['named']:.3f} "
        f"({total['left'] / total['named']:.3f} without shapes), and {total['others']} other links"
    )


def speed(reader: str, pages: list[bytes]) -> float:
    """Pages a CPU second, in whole passes over the pages."""
    start, passes = time.process_time(), 0
    while (spent := time.process_time() - start) < _TIMED_SECONDS:
        passes += 1
        for content in pages:
            READERS[reader](content)
    return passes * len(pages) / spent


def speeds(pages: list[bytes]) -> dict[str, float]:
    """A process each, so that none collects another's garbage; at once, so that load is alike."""
    with ProcessPoolExecutor(len(READERS)) as pool:
        return dict(zip(READERS, pool.map(speed, READERS, repeat(pages)), strict=True))


def is_held_out(url: str) -> bool:
    return zlib.crc32((urlsplit(url).hostname or "").encode()) % 3 == 0


def main(
    folder: Path,
    panels: Path | None = None,
    blank_metadata: bool = False,
    blank_headings: bool = False,
) -> None:
    expected = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    pages = {name: gzip.decompress((folder / f"{name}.gz").read_bytes()) for name in expected}
    if blank_metadata:
        pages = {name: _METADATA.sub(b"", content) for name, content in pages.items()}
    elif not blank_headings:
        for name, rate in speeds(list(pages.values())).items():
            print(f"{name:24} {rate:6.1f} pages a CPU second")
    held_out = {name: page for name, page in pages.items() if is_held_out(expected[name]["url"])}
    for label, part in (("All", pages), ("Held out", held_out)):
        scores = (shape_scores if blank_headings else field_scores)(part, expected)
        print(f"{label}, {len(part)} pages:", scores)
    if panels:
        labels = json.loads(panels.read_text(encoding="utf-8"))
        print("Panels,", panel_scores(pages, expected, labels))


if __name__ == "__main__":
    typer.run(main)
