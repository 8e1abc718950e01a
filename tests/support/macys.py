"""The imitation of Macy's in `fixtures`."""

import json

from shelfbridge.demo.server import Reply
from tests.support.places import ROOT
from tests.support.shops import Shop

FOLDER = ROOT / "fixtures" / "macys"


class FixtureShop(Shop):
    def __init__(self):
        routes = json.loads((FOLDER / "routes.json").read_text())
        super().__init__(
            {path: Reply((FOLDER / name).read_bytes()) for path, name in routes.items()}
        )

    def command(self, *arguments):
        return [
            "crawl",
            "macys",
            "-a",
            f"base_url={self.url}",
            "-s",
            "DOWNLOAD_DELAY=0",
            *arguments,
        ]
