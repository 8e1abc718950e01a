"""The digest: a shop's changes as a short Markdown page."""
