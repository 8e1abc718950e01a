"""The one reader of text, numbers, money, availability and barcodes, for pages and files alike.

`parse_*` reads a whole cell, and raises ValueError with what is wrong, for the user to mend.
`find_*` reads what a shop wrote, by the same rules, and gives None if it holds no such value.
"""
