"""Guards against pages that are too large, too slow to read, or only a block notice."""

import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree
from parsel import Selector

MAX_TAGS = 400_000
MAX_NESTING = 2000
MAX_CPU_SECONDS = 10.0

# lxml, unlike a browser, ends at a stray </html>. Styles and icons only cost time.
_SKIPPED = re.compile(
    rb"<(?:/(?i:body|html)\s*>|svg\b(?:[^<]++|<(?!/?svg))*+</svg>|style\b[^<]*+</style>)"
)
_PARSER = etree.HTMLParser(
    encoding="utf-8",
    huge_tree=True,
    collect_ids=False,
    remove_blank_text=True,
    remove_comments=True,
)
_BODY_CLASSES = re.compile(r"""<body\s[^<>]{0,500}?class=["']([\w \n-]*)""")
_TITLE = re.compile(r"<title[^>]{0,200}>([^<]{0,200})", re.IGNORECASE)
_SELLS_SOMETHING = re.compile(r'"@type":\s*"Product|schema\.org/Product|content="product"')
_REFUSING = re.compile(
    r"(access denied|access to this page has been denied|just a moment|attention required"
    r"|pardon our interruption|robot or human|robot check|403 forbidden)([\s.!?…]*$|[.!?]* [-|–:] )"
)


class UnreadableError(ValueError):
    """A page or a response that is not what it should be."""


def parse_html(html: str) -> Selector:
    """As `Selector(html)`, within the limits and closer to what a browser makes of bad markup."""
    content = html.encode(errors="replace")
    if len(content) > len(b"<b>") * MAX_TAGS and content.count(b"<") > MAX_TAGS:
        raise UnreadableError(f"more than {MAX_TAGS:,} tags")
    root = etree.HTML(_SKIPPED.sub(b"", content), _PARSER)
    if root is None:
        return Selector("", type="html")
    body = root.find("body")  # lxml forgets the attributes of one that comes late
    if body is not None and not body.attrib and (classes := _BODY_CLASSES.search(html)):
        body.set("class", classes[1])
    return Selector(root=root, type="html")


def check_nesting(selector: Selector) -> None:
    """lxml silently stops at a depth of 2,048, which leaves the last element that deep."""
    node, depth = selector.root, 0
    while len(node):
        node, depth = node[-1], depth + 1
    if depth > MAX_NESTING:
        raise UnreadableError(f"tags nested more than {MAX_NESTING:,} deep")


class _Timeout(BaseException):
    """Not an `Exception`, which a forgiving parser on the way would swallow."""


def _raise_timeout(*_signal: object) -> None:
    raise _Timeout


@contextmanager
def cpu_time_limit() -> Iterator[None]:
    """For code that does not await. Only a Unix process's main thread can be interrupted."""
    if (
        not hasattr(signal, "setitimer")
        or threading.current_thread() is not threading.main_thread()
    ):
        yield
        return
    previous = signal.signal(signal.SIGVTALRM, _raise_timeout)
    signal.setitimer(signal.ITIMER_VIRTUAL, MAX_CPU_SECONDS)
    try:
        yield
    except _Timeout:
        raise UnreadableError(f"takes more than {MAX_CPU_SECONDS:g} seconds to read") from None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def is_block_page(html: str) -> bool:
    """By title: ordinary error pages mention "access denied" in their scripts."""
    title = _TITLE.search(html)
    is_titled_so = title and _REFUSING.match(" ".join(title[1].lower().split()))
    return bool(is_titled_so) and not _SELLS_SOMETHING.search(html)
