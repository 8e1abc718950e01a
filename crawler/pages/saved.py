"""Products from pages that were saved as files."""

import gzip
import os
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from urllib.parse import quote, unquote

from w3lib.encoding import html_to_unicode

from crawler.pages import macys
from crawler.pages.deduplication import ProductIndex
from crawler.pages.dom import UNKNOWN_HOST, Page
from crawler.pages.guards import UnreadableError, is_block_page, parse_html
from crawler.pages.product_page import extract_product
from crawler.pages.urls import web_url
from crawler.pages.variants import cheapest_first, variant_fields
from crawler.variant_pages import base_title, merge_pages
from dataset.errors import InputError
from dataset.product import Product, Variant

MAX_PAGE_BYTES = 32 * 2**20

_ON_DISK = f"{UNKNOWN_HOST}/on-disk"
_PAGE_NAME = re.compile(r"[^.].*\.x?html?(\.gz)?", re.IGNORECASE)
_OWN_URL = {".//link[@rel='canonical']": "href", ".//meta[@property='og:url']": "content"}
_BROWSERS_NOTE = re.compile(r"<!--\s*(?:saved from url=\(\d+\)|Page saved with .*\s*url: )(\S+)")


@dataclass
class SavedPages:
    products: dict[Path, Product] = field(default_factory=dict)
    skipped: dict[Path, str] = field(default_factory=dict)
    """Why each of the other files gave no product."""


def is_saved_page(path: Path) -> bool:
    return bool(_PAGE_NAME.fullmatch(path.name))


def read_saved_pages(paths: Iterable[Path]) -> SavedPages:
    """From files and folders. Each id comes once, and links between the pages become ids."""
    pages, index = SavedPages(), ProductIndex()
    read: dict[Path, Product] = {}
    files = page_files(paths)
    for path in files:
        try:
            read[path] = read_page(_content(path), _file_url(path))
        except UnreadableError as problem:
            pages.skipped[path] = str(problem)
    other_pages: dict[str | None, dict[str, Product]] = defaultdict(dict)
    kept: dict[Path, Product] = {}
    # By id, so that of a product's variant pages the same one always lends it its id.
    for path, product in sorted(read.items(), key=lambda pair: pair[1].id):
        file_url = _file_url(path)
        if product.id in ("", file_url):
            name = os.fsencode(path.name).decode(errors="replace")
            product = replace(product, id=file_url if name in index else name)
        if unique := index.deduplicate(replace(product, title=base_title(product.title)), file_url):
            kept[path] = replace(unique, title=product.title)
        else:
            pages.skipped[path] = "the same product as another page"
            other_pages[index.id_at(file_url)][file_url] = product
    for path in filter(kept.__contains__, files):
        whole = _merged(kept[path], other_pages[kept[path].id])
        pages.products[path] = _without_placeholders(index.resolved(whole))
    if not pages.products:
        cause = next((f"{path}: {why}" for path, why in pages.skipped.items()), "no .html files")
        raise InputError(f"no page gave a product ({cause})")
    return pages


def read_page(content: bytes, file_url: str = UNKNOWN_HOST) -> Product:
    """`file_url` counts only if neither the page nor the browser that saved it gives one."""
    html = html_to_unicode(None, content)[1]
    if is_block_page(html):
        raise UnreadableError("the shop denied access to this page")
    note = _BROWSERS_NOTE.search(html, endpos=3000)
    selector = parse_html(html)
    declared = (n.get(key) for path, key in _OWN_URL.items() for n in selector.root.iterfind(path))
    hrefs = chain([note and note[1]], declared)
    url = next(filter(None, (web_url("", href) for href in hrefs)), file_url)
    if macys.is_macys(selector, url):
        product = macys.parse_product(selector, url)
    else:
        product = extract_product(Page(selector, url, copy=False, menus=False), expected=True)
    if product is None:
        raise UnreadableError("no product on this page")
    return product


def _merged(own: Product, other_pages: dict[str, Product]) -> Product:
    """As in a crawl, but a file's path is no lasting id, so variants are named by their options."""
    merged = merge_pages(other_pages | {own.url: own})
    if merged.variants == own.variants:
        return own
    named = cheapest_first(replace(v, id=_option_values(v)) for v in merged.variants)
    variants = tuple({variant.id: variant for variant in named}.values())
    return replace(own, **variant_fields(variants)) if len(variants) > 1 else own


def _option_values(variant: Variant) -> str:
    values = (option.split(": ", 1)[-1] for option in variant.options.split("; "))
    name = variant.id.partition("#")[2] or " / ".join(values)
    return name if variant.colour in name else f"{variant.colour} / {name}"


def _file_url(path: Path) -> str:
    return _ON_DISK + quote(os.fsencode(path.absolute()))


def _without_placeholders(product: Product) -> Product:
    def as_written(url: str) -> str:
        path = url.removeprefix(_ON_DISK).removeprefix(UNKNOWN_HOST)
        return url if path == url else unquote(path)

    return replace(
        product,
        id=as_written(product.id),
        related=tuple(map(as_written, product.related)),
        url="" if product.url.startswith(UNKNOWN_HOST) else product.url,
        image=as_written(product.image),
    )


def page_files(paths: Iterable[Path]) -> list[Path]:
    """The files, and the pages in the folders, each once."""
    return list(dict.fromkeys(file for path in paths for file in _files(path)))


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if not path.is_dir():
        return [path]
    files = sorted(file for file in path.rglob("*") if is_saved_page(file) and file.is_file())
    # Browsers put a page's frames and advertisements in a folder named after it.
    return [file for file in files if not file.relative_to(path).parent.name.endswith("_files")]


def _content(path: Path) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MAX_PAGE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableError(f"cannot be read: {error}") from error
    if len(content) > MAX_PAGE_BYTES:
        raise UnreadableError(f"larger than {MAX_PAGE_BYTES // 2**20} MB")
    return content
