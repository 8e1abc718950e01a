"""robots.txt, including the two rules that Scrapy leaves out."""

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.robotstxt import RobotsTxtMiddleware
from scrapy.exceptions import CloseSpider
from scrapy.extensions.throttle import AutoThrottle
from scrapy.http import Response
from scrapy.robotstxt import RobotParser
from scrapy.utils.httpobj import urlparse_cached


class StrictRobotsMiddleware(RobotsTxtMiddleware):
    """Also honours Crawl-delay, and takes an unreachable robots.txt as a no (RFC 9309, 2.3.1.4)."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._unanswered: set[RobotParser] = set()
        crawler.signals.connect(self._robots_parsed, signals.robots_parsed)

    async def robot_parser(self, request: Request) -> RobotParser:
        rules = await super().robot_parser(request)
        if rules is None or rules in self._unanswered:
            host = urlparse_cached(request).netloc
            raise CloseSpider(f"{host} cannot be reached for its robots.txt", error=True)
        return rules

    def _robots_parsed(self, robotparser: RobotParser, response: Response) -> None:
        if response.status >= 500 or response.status == 429:
            self._unanswered.add(robotparser)
        elif delay := robotparser.crawl_delay(self.crawler.settings["ROBOTSTXT_USER_AGENT"]):
            for slot in self.crawler.engine.downloader.slots.values():
                slot.delay = max(slot.delay, delay)
            if throttle := self.crawler.get_extension(AutoThrottle):
                throttle.mindelay = max(throttle.mindelay, delay)
                throttle.maxdelay = max(throttle.maxdelay, delay)
