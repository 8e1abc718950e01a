"""Products as a website with Macy's addresses and page structure."""

from collections import defaultdict
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from slugify import slugify

from crawler.spiders.macys import DEPARTMENTS
from dataset.product import CATEGORY_SEPARATOR, Product

_PER_PAGE = 60
TEMPLATES = Environment(
    loader=PackageLoader("shelfbridge.demo"), autoescape=True, undefined=StrictUndefined
)


def site_pages(products: Sequence[Product]) -> dict[str, str]:
    """Every page, by its path and query."""
    pages = {"/robots.txt": "User-agent: *\nDisallow: /bag\n"}
    listed: dict[str, list[Product]] = defaultdict(list)
    for product in products:
        pages[_product_path(product)] = TEMPLATES.get_template("product.html").render(p=product)
        for category in product.categories:
            listed[category].append(product)

    menus: dict[str, dict[str, str]] = defaultdict(dict)
    for number, (category, members) in enumerate(listed.items(), start=1000):
        department, name = category.split(CATEGORY_SEPARATOR)
        path = f"{DEPARTMENTS[department.lower()].split('?')[0]}/{slugify(name)}"
        menus[department][name] = f"{path}?id={number}"
        pages |= _category_pages(name, path, number, members)
    for department, menu in menus.items():
        page = TEMPLATES.get_template("department.html").render(name=department, menu=menu)
        pages[DEPARTMENTS[department.lower()]] = page
    return pages


def _category_pages(name: str, path: str, number: int, members: list[Product]) -> dict[str, str]:
    members = sorted(members, key=lambda product: -(product.review_count or 0))
    batches = [members[start : start + _PER_PAGE] for start in range(0, len(members), _PER_PAGE)]
    later = [f"{path}/Pageindex/{page}?id={number}" for page in range(2, len(batches) + 1)]
    template = TEMPLATES.get_template("category.html")
    return {
        url: template.render(name=name, state=_state(batch), next_url=next_url)
        for url, next_url, batch in zip(
            [f"{path}?id={number}", *later], [*later, None], batches, strict=True
        )
    }


def _state(products: list[Product]) -> dict[str, object]:
    tiles = [{"product": {"identifier": {"productUrl": _product_path(p)}}} for p in products]
    zones = [
        {"facets": {"meta": {"productIds": [int(product.id) for product in products]}}},
        {"sortableGrid": {"collection": tiles}},
    ]
    return {"pageData": {"body": {"canvas": {"rows": [{"rowSortableGrid": {"zones": zones}}]}}}}


def _product_path(product: Product) -> str:
    return f"/shop/product/{slugify(product.title)}?ID={product.id}"
