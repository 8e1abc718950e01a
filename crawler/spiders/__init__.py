"""Spiders decide which pages to fetch. Reading a page is left to `crawler.pages`."""
