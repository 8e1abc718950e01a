"""Pages that stand in for another, although their status is 200."""

import re

from parsel import Selector

from crawler.pages import vocabulary

_WITHDRAWN = re.compile(
    r"no longer (available|sold|exists)|discontinued|does(n.t| not) exist"
    r"|nicht mehr (verfügbar|erhältlich)|n.(est|existe) plus"
)
_MAINTENANCE = re.compile(
    r"(for|under|scheduled|site|en) maintenance|maintenance (mode|in progress)|^maintenance\b\W*$"
    r"|be (right )?back\b|back (soon|shortly)|(temporarily|service) unavailable|waiting room"
    r"|wartungs(arbeiten|modus)|en mantenimiento|in manutenzione|em manutenção"
)


def is_soft_404(selector: Selector, url: str) -> bool:
    headlines = _headlines(selector)
    return any(vocabulary.NOT_FOUND.search(h) or _WITHDRAWN.search(h) for h in headlines)


def is_maintenance_page(selector: Selector, url: str) -> bool:
    return any(map(_MAINTENANCE.search, _headlines(selector)))


def _headlines(selector: Selector) -> list[str]:
    return [line.lower() for line in selector.css("title, h1").xpath("normalize-space()").getall()]
