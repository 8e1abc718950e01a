"""Parsers: pure functions from a page to what it says."""
