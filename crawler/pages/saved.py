"""Products from pages that were saved as files."""

import gzip
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote, unquote

from w3lib.encoding import html_to_unicode

from crawler.pages.identities import Identities
from crawler.pages.macys import product as macys
from crawler.pages.markup import NOWHERE, Page, UnreadableError
from crawler.pages.product import parse_product
from crawler.pages.refusal import is_refusal
from crawler.pages.urls import web_url
from dataset.errors import InputError
from dataset.product import Product

MAX_PAGE_BYTES = 32 * 2**20

_ON_DISK = f"{NOWHERE}/on-disk"
_PAGE_NAME = re.compile(r"[^.].*\.x?html?(\.gz)?", re.IGNORECASE)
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
    pages, identities = SavedPages(), Identities()
    for path in page_files(paths):
        address = _ON_DISK + quote(os.fsencode(path.absolute()))
        try:
            product = read_page(_content(path), address)
        except UnreadableError as problem:
            pages.skipped[path] = str(problem)
            continue
        if product.id in ("", address):
            name = os.fsencode(path.name).decode(errors="replace")
            product = replace(product, id=address if name in identities else name)
        if admitted := identities.admit(product, address):
            pages.products[path] = admitted
        else:
            pages.skipped[path] = "the same product as an earlier page"
    if not pages.products:
        cause = next((f"{path}: {why}" for path, why in pages.skipped.items()), "no .html files")
        raise InputError(f"no page gave a product ({cause})")
    for path, product in pages.products.items():
        pages.products[path] = _without_stand_ins(identities.resolved(product))
    return pages


def read_page(content: bytes, address: str = NOWHERE) -> Product:
    """`address` counts only if neither the page nor the browser that saved it gives one."""
    html = html_to_unicode(None, content)[1]
    if is_refusal(html):
        raise UnreadableError("the shop denied access to this page")
    note = _BROWSERS_NOTE.search(html, endpos=3000)
    page = Page(html, web_url("", note[1]) if note else "", otherwise=address)
    product = (
        macys.parse_product(page) if macys.is_macys(page) else parse_product(page, expected=True)
    )
    if product is None:
        raise UnreadableError("no product on this page")
    return product


def _without_stand_ins(product: Product) -> Product:
    def as_written(url: str) -> str:
        return (
            unquote(url.removeprefix(_ON_DISK).removeprefix(NOWHERE))
            if url.startswith(NOWHERE)
            else url
        )

    return replace(
        product,
        id=as_written(product.id),
        related=tuple(map(as_written, product.related)),
        url="" if product.url.startswith(NOWHERE) else product.url,
        image=as_written(product.image),
    )


def page_files(paths: Iterable[Path]) -> list[Path]:
    """The files, and the pages in the folders, each once."""
    return list(dict.fromkeys(_files(paths)))


def _files(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        if not path.is_dir():
            yield path
            continue
        for file in sorted(filter(is_saved_page, path.rglob("*"))):
            # Browsers put a page's frames and advertisements in a folder named after it.
            if file.is_file() and not file.relative_to(path).parent.name.endswith("_files"):
                yield file


def _content(path: Path) -> bytes:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MAX_PAGE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableError(f"cannot be read: {error}") from error
    if len(content) > MAX_PAGE_BYTES:
        raise UnreadableError(f"larger than {MAX_PAGE_BYTES // 2**20} MB")
    return content
