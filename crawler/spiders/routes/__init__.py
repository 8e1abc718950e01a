"""Ways through a shop: its platform's JSON, its sitemaps, its links."""
