"""Products as an ordinary shop's website: listings, product pages with a panel, and a sitemap."""

from collections import defaultdict
from collections.abc import Sequence

from slugify import slugify

from dataset.product import CATEGORY_SEPARATOR, Product
from shelfbridge.demo.macys_site import TEMPLATES


def plain_pages(products: Sequence[Product], per_page: int = 60) -> dict[str, str]:
    """Every page, by its path and query."""
    paths = {p.id: f"/product/{slugify(p.title)}-{p.id}" for p in products}
    titles = {p.id: p.title for p in products}
    shelves: dict[str, list[str]] = defaultdict(list)
    pages = {}
    for product in products:
        pages[paths[product.id]] = TEMPLATES.get_template("plain_product.html").render(
            p=product, paths=paths, titles=titles
        )
        for category in product.categories:
            shelves[category].append(product.id)

    listing = TEMPLATES.get_template("plain_listing.html")
    menu = {f"/category/{slugify(category)}": category for category in shelves}
    for path, category in menu.items():
        ids = shelves[category]
        for number, start in enumerate(range(0, len(ids), per_page), start=1):
            pages[path if number == 1 else f"{path}?page={number}"] = listing.render(
                name=category.split(CATEGORY_SEPARATOR)[-1],
                links={paths[i]: titles[i] for i in ids[start : start + per_page]},
                next_url=f"{path}?page={number + 1}" if start + per_page < len(ids) else None,
            )
    pages["/"] = listing.render(name="A made-up shop", links=menu, next_url=None)
    entries = "".join(f"<url><loc>{path}</loc></url>\n" for path in (*menu, *paths.values()))
    pages["/sitemap.xml"] = f"<urlset>\n{entries}</urlset>"
    return pages
