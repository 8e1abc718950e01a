"""The fixture shop, with a log of what it was asked."""

import json
import time
from typing import NamedTuple

from shelfbridge.demo.server import Reply
from tests.support.places import ROOT

FOLDER = ROOT / "fixtures" / "macys"


class Visit(NamedTuple):
    path: str
    agent: str
    at: float


class FixtureShop:
    """`replies` may be changed; a reply may be a function of the request's headers."""

    def __init__(self):
        routes = json.loads((FOLDER / "routes.json").read_text())
        self.replies = {path: Reply((FOLDER / name).read_bytes()) for path, name in routes.items()}
        self.visits = []

    def __call__(self, path, headers):
        self.visits.append(Visit(path, headers["User-Agent"], time.monotonic()))
        reply = self.replies.get(path, Reply(status=404))
        return reply(headers) if callable(reply) else reply

    @property
    def paths(self):
        return [visit.path for visit in self.visits]
