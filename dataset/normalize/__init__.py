"""The one reader of text, numbers, money, availability and barcodes, for pages and files alike."""
