"""Panels rendered by scripts, in a real Chromium."""

import shutil

import pytest

import shelfbridge
from shelfbridge.demo.server import Reply
from tests.support.shops import as_json, mug_path, redirect, stored

pytest.importorskip("scrapy_playwright")
pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")

PANEL = """
const panel = document.querySelector("section");
new IntersectionObserver(async ([seen], observer) => {
  if (!seen.isIntersecting) return;
  observer.disconnect();
  const urls = await (await fetch("/panel" + location.pathname)).json();
  panel.innerHTML = "<h2>You may also like</h2>" + urls.map(u => `<a href="${u}"><img></a>`);
}).observe(panel);
"""


def with_rendered_panels(shop, script_url="/panel.js", more=""):
    shop.replies["/sitemap.xml"] = f"<urlset><loc>{mug_path(1)}</loc></urlset>"
    shop.replies["/panel.js"] = Reply(PANEL.encode(), headers={"Content-Type": "text/javascript"})
    for n, other in ((1, 2), (2, 1)):
        shop.replies[f"/panel{mug_path(n)}"] = as_json([mug_path(other)])
        shop.replies[mug_path(n)] = (
            f"{shop.replies[mug_path(n)].partition('<section>')[0]}<p style='height: 3000px'></p>"
            f'<section>…</section><script src="{script_url}"></script>{more}'
        )


def test_a_panel_far_down_the_page_is_rendered_and_the_browser_stays_within_bounds(shop, stranger):
    astray = f"""
    <img src="{stranger.url}/img"><iframe src="{stranger.url}/frame"></iframe>
    <link rel=prefetch href="{stranger.url}/prefetch"><script src="{stranger.url}/js"></script>
    <script>
      for (const url of ["{stranger.url}/fetch", "/hop", "/private", "/to-private", "/cart/add"])
        fetch(url);
      new WebSocket("{stranger.url}/socket".replace("http", "ws"));
      navigator.sendBeacon("/private"); window.open("/private");
    </script>"""
    with_rendered_panels(shop, more=astray)
    shop.replies |= {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/hop": redirect(f"{stranger.url}/hop"),
        "/to-private": redirect("/private"),
    }
    shop.crawl("-a", "render=true")
    assert stored()["related"].to_dict() == {"M1": ["M2"], "M2": ["M1"]}
    assert not stranger.paths
    assert {"/private", "/cart/add"}.isdisjoint(shop.paths)
    assert (shop.paths.count("/panel.js"), shop.paths.count(mug_path(1))) == (1, 1)
    assert all(request.agent.startswith("Shelfbridge/") for request in shop.requests)


def test_a_panel_that_robots_forbids_stays_empty_and_the_summary_says_so(shop, stranger, capfd):
    with_rendered_panels(shop, f"{stranger.url}/panel.js")
    stranger.replies["/panel.js"] = shop.replies["/panel.js"]
    shop.replies["/robots.txt"] = "User-agent: *\nDisallow: /panel/"
    shelfbridge.crawl(shop.url, shop="shop", render=True, hosts=[stranger.url], delay=0)
    assert "robots.txt forbids" in capfd.readouterr().out
    assert stored()["related"].to_dict() == {"M1": []}
    assert stranger.paths == ["/robots.txt", "/panel.js"]
    assert not any(path.startswith("/panel/") for path in shop.paths)
