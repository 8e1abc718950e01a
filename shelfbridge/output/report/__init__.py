"""The HTML report: its data, its page, and the scripts that draw one from the other."""
