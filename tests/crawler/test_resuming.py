"""Faults, pauses, limits and kills."""

import os
import pty
import random
import sqlite3
import subprocess
import time
from contextlib import closing
from email.utils import formatdate

import pandas as pd
import pytest

from shelfbridge.demo.plain_site import plain_pages
from shelfbridge.demo.server import Reply
from tests.support.commands import BIN, until
from tests.support.forked import running
from tests.support.places import ROOT
from tests.support.shops import Shop, in_turn, mug_path, mugs, stored

QUICK = ["-s", "DOWNLOAD_TIMEOUT=0.4", "-s", "AUTOTHROTTLE_ENABLED=0"]


def times_of(shop, path):
    return [request.at for request in shop.requests if request.path == path]


class FaultyShop(Shop):
    share, chance = 0, random.Random(4)

    def __call__(self, path, headers):
        reply = super().__call__(path, headers)
        if self.chance.random() >= self.share:
            return reply
        fault = self.chance.choice([429, 500, "slow", "cut"])
        if fault == "slow":
            time.sleep(0.6)
            return reply
        if fault == "cut":
            whole = {"Content-Length": str(len(reply.body) + 1), "Connection": "close"}
            return Reply(reply.body[: len(reply.body) // 2], reply.status, whole)
        return Reply(status=fault)


@pytest.mark.parametrize("route", ["sitemap", "links"])
def test_faults_and_three_kills_leave_the_store_of_a_clean_crawl(route, tmp_path, monkeypatch):
    with FaultyShop(plain_pages(mugs(60), per_page=10)).served() as shop:
        if route == "links":
            del shop.replies["/sitemap.xml"]
        shop.crawl()
        clean = stored()
        monkeypatch.setenv("SHELFBRIDGE_DB", str(tmp_path / "faulty.db"))
        for outage in (0, 1.3, 0):
            shop.requests.clear()
            shop.share = 0.1
            with running("scrapy", *shop.command(*QUICK), cwd=ROOT):
                until(lambda: sum("/product/" in path for path in shop.paths) >= 15)
                shop.share = 1
                time.sleep(outage)
        shop.share = 0.1
        saved = {url.removeprefix(shop.url) for url in stored()["url"]}
        assert f"({len(saved)} of them before an interruption)" in shop.crawl(*QUICK)
    assert saved.isdisjoint(shop.paths)
    pd.testing.assert_frame_equal(stored(), clean)


def test_killing_the_shelfbridge_command_ends_its_spider(shop):
    command = [BIN / "shelfbridge", "crawl", shop.url, "--delay", "0.2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as crawl:
        until(lambda: shop.requests)
        crawl.kill()
        assert crawl.stdout.read() == b""
    assert len(shop.requests) < 5


def test_the_crawl_waits_as_long_as_it_is_asked_to_and_ever_longer(shop):
    def busy_until_later(headers):
        shop.replies[mug_path(2)] = pages[2]
        return Reply(status=503, headers={"Retry-After": formatdate(time.time() + 2, usegmt=True)})

    pages = {n: shop.replies[mug_path(n)] for n in range(1, 5)}
    no_length = {"Content-Length": None, "Connection": "close"}
    shop.replies |= {
        mug_path(1): in_turn(Reply(status=429, headers={"Retry-After": "1"}), pages[1]),
        mug_path(2): busy_until_later,
        mug_path(3): in_turn(*[Reply(status=500)] * 4, pages[3]),
        mug_path(4): in_turn(Reply(pages[4][:-150].encode(), headers=no_length), pages[4]),
    }
    shop.crawl()
    assert [len(links) for links in stored()["related"]] == [2] * 6
    for n, least in ((1, 1), (2, 1), (3, 0.4)):
        *_, failed, answered = times_of(shop, mug_path(n))
        assert answered - failed >= least


def backdate_runs(days):
    with closing(sqlite3.connect(os.environ["SHELFBRIDGE_DB"])) as store, store:
        store.execute("UPDATE runs SET started_at = datetime(started_at, ?)", [f"-{days} days"])


def test_only_the_same_limited_crawl_trusts_what_is_over_a_week_old(shop):
    shop.crawl("-a", "max_pages=11")
    backdate_runs(days=8)
    assert "before an interruption" not in shop.crawl()


def test_a_limited_crawl_carries_on_until_it_has_reached_the_end(shop, tmp_path):
    shop.replies["/sitemap.xml"] = shop.replies["/sitemap.xml"].replace(
        "<urlset>", "<urlset>" + "".join(f"<loc>/news/{n}</loc>" for n in range(10))
    )
    shop.replies |= {f"/news/{n}": "<h1>News</h1>" for n in range(0, 10, 2)}
    asked = []
    for exit_code, outcome in ((1, "no products found"), (0, "limit of 11 pages"), (0, "finished")):
        assert outcome in shop.crawl("-a", "max_pages=11", exit_code=exit_code)
        assert len(shop.paths) <= 1 + 11
        asked += shop.paths[2:]
        backdate_runs(days=8)
    assert len(asked) == len(set(asked))
    assert stored()["related"].to_dict() == {mug.id: list(mug.related) for mug in mugs(6)}
    assert stored()["listing_rank"].tolist() == [1, 1, 2, 2, 3, 3]
    assert not list(tmp_path.glob("cache/crawl-*"))


def test_a_time_limit_cuts_a_long_pause_short(shop):
    shop.replies[mug_path(3)] = Reply(status=429, headers={"Retry-After": "3000"})
    assert "limit of 0.03 minutes" in shop.crawl("-a", "max_minutes=0.03")
    assert list(stored().index) == ["M1", "M2"]


def test_progress_shows_on_a_terminal_and_ctrl_c_keeps_what_is_there(shop):
    shop.replies[mug_path(3)] = Reply(status=429, headers={"Retry-After": "3000"})
    screen, terminal = pty.openpty()
    options = {"stderr": terminal, "stdout": subprocess.PIPE, "env": os.environ | {"TERM": "xterm"}}
    with subprocess.Popen([BIN / "scrapy", *shop.command()], cwd=ROOT, **options) as crawl:
        os.close(terminal)
        shown = b""
        while b"2 of about 8 products" not in shown:
            shown += os.read(screen, 1000)
        crawl.send_signal(2)
        assert b"carries on from here" in crawl.stdout.read()
    os.close(screen)
    assert len(stored()) == 2
