"""The report as its reader works it, in Playwright."""

import re
from pathlib import Path
from urllib.parse import urlencode

import pandas as pd

_DRAWN = """() => new Promise((done) => {
  const isBusy = () => document.querySelector("main").ariaBusy !== "false";
  const check = () => (isBusy() ? setTimeout(check) : done());
  requestAnimationFrame(() => setTimeout(check));
})"""


def number_in(text):
    return int(re.search(r"\d[\d,]*", text)[0].replace(",", ""))


class ReportPage:
    def __init__(self, page):
        self.page, self.find = page, page.locator

    def open(self, path, **state):
        self.page.goto(f"{Path(path).resolve().as_uri()}#{urlencode(state)}")
        return self.drawn()

    def go(self, view, **state):
        return self.visit(f"#{urlencode({'view': view, **state})}")

    def visit(self, address):
        self.page.evaluate("address => { location.hash = address }", address)
        return self.drawn()

    def drawn(self):
        self.page.evaluate(_DRAWN)
        return self

    def click(self, selector):
        self.find(selector).first.click()
        return self.drawn()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.drawn()
        return self

    def reload(self):
        self.page.reload()
        return self.drawn()

    def text(self, selector="main"):
        return " ".join(self.find(selector).first.inner_text().split())

    def texts(self, selector):
        return self.find(selector).all_text_contents()

    def total(self):
        """The number of rows that the list on show says it has."""
        return sum(map(number_in, self.texts(".total")))

    def links(self, selector):
        """The text and the address of each."""
        read = "links => links.map((link) => [link.textContent, link.getAttribute('href')])"
        return self.find(selector).evaluate_all(read)

    def download(self, selector):
        with self.page.expect_download() as download:
            self.find(selector).first.click()
        path = Path(download.value.suggested_filename)
        download.value.save_as(path)
        return path

    def rows(self):
        """The list on show, as its CSV. It must be as long as the page says."""
        if not self.total():
            return pd.DataFrame(columns=["id", "rival", "type"])
        path = self.download("[aria-label='Download CSV']")
        rows = pd.read_csv(path, encoding="utf-8-sig", dtype={"id": str})
        assert len(rows) == self.total()
        return rows

    def save_corrections(self):
        path = self.download("button:text('Save corrections')")
        return pd.read_csv(path, encoding="utf-8-sig", dtype=str, keep_default_na=False)
