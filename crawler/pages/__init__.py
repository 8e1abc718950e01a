"""Parsers: pure functions from a parsel selector and its URL to what the page says."""
