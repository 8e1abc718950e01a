"""Stopping when a shop says no."""

from scrapy import Request
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import Response, TextResponse

REFUSING_STATUSES = {401, 403, 429, 430}
MAX_REFUSALS_IN_A_ROW = 3


class RefusalMiddleware:
    """Drops a refused page, and ends the crawl once the shop refuses several in a row."""

    def __init__(self) -> None:
        self._in_a_row = 0

    def process_response(self, request: Request, response: Response) -> Response:
        if request.meta.get("is_robotstxt_request"):
            return response
        if not is_refusal(response):
            self._in_a_row = 0
            return response
        self._in_a_row += 1
        cause = f"the shop denied access (HTTP {response.status})"
        if self._in_a_row >= MAX_REFUSALS_IN_A_ROW:
            raise CloseSpider(cause, error=True)
        raise IgnoreRequest(cause)


def is_refusal(response: Response) -> bool:
    """By status and title alone: ordinary error pages mention "access denied" in their scripts."""
    title = response.css("title::text").get("") if isinstance(response, TextResponse) else ""
    return response.status in REFUSING_STATUSES or title.strip().lower().startswith("access denied")
