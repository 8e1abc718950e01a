"""Telling when two shops sell the very same product."""
