"""Pages with which a shop, or its guard, says no."""

import re

_TITLE = re.compile(r"<title[^>]{0,200}>([^<]{0,200})", re.IGNORECASE)
_SELLS_SOMETHING = re.compile(r'"@type":\s*"Product|schema\.org/Product|content="product"')
_REFUSING = re.compile(
    r"(access denied|access to this page has been denied|just a moment|attention required"
    r"|pardon our interruption|robot or human|robot check|403 forbidden)([\s.!?…]*$|[.!?]* [-|–:] )"
)


def is_refusal(html: str) -> bool:
    """By title: ordinary error pages mention "access denied" in their scripts."""
    title = _TITLE.search(html)
    is_titled_so = title and _REFUSING.match(" ".join(title[1].lower().split()))
    return bool(is_titled_so) and not _SELLS_SOMETHING.search(html)
