"""Small models of the two platforms' importers. Each takes an export and a file to load, and gives
the next export; it fails wherever the real one would refuse a row or make a product.

WooCommerce's follows `WC_Product_CSV_Importer`, and Shopify's its help page on product CSV files.
"""

import csv
import re
from itertools import groupby
from pathlib import Path


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(rows, path):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, dict.fromkeys(name for row in rows for name in row))
        writer.writeheader()
        writer.writerows(rows)
    return path


def into_woocommerce(export, loaded):
    """With "Update existing products". Every column is saved, also where its cell is empty."""
    shop = rows_of(export)
    by_id = {row["ID"]: row for row in shop}
    by_sku = {row["SKU"].removeprefix("'").lower(): row for row in reversed(shop) if row["SKU"]}

    def exported(reference):
        found = re.fullmatch(r"id:(\d+)", reference)
        product = by_id.get(found[1]) if found else by_sku.get(reference.lower())
        assert product, f"{reference} would be a placeholder, or lead nowhere"
        return product["SKU"].removeprefix("'").replace(",", r"\,") or f"id:{product['ID']}"

    for row in rows_of(loaded):
        product = by_id.get(row.pop("ID", "")) or by_sku[row["SKU"].lower()]
        for column, cell in row.items():
            if column in ("Upsells", "Cross-sells"):
                items = (item.strip().replace(r"\,", ",") for item in re.split(r"(?<!\\),", cell))
                product[column] = ", ".join(map(exported, filter(None, items)))
            else:
                product[column] = " ".join(re.sub(r"<.*?>|%[0-9a-f]{2}", "", cell).split())
    return shop


def into_shopify(export, loaded):
    """With "Overwrite products with matching handles". A product's fields are in its first row."""
    shop, rows = rows_of(export), rows_of(loaded)
    handle = "Handle" if "Handle" in shop[0] else "URL handle"
    handles = {row[handle] for row in shop}
    options = [name for name in shop[0] if re.fullmatch(r"Option\d [Vv]alue", name)]
    assert {handle, "Title", options[0]} <= rows[0].keys()
    for name, group in groupby(rows, lambda row: row[handle]):
        first, *others = group
        held = [row for row in shop if row[handle] == name]
        assert held, f"{name} would be a new product"
        variants, stated = (
            [[row.get(option, "") for option in options] for row in part]
            for part in ([row for row in held if row[options[0]]], [first, *others])
        )
        assert stated == variants, f"{name} would lose or gain variants"
        for column in (c for c in first if "product_recommendation" in c and first[c]):
            targets = first[column].split("; ")
            assert len(set(targets)) == len(targets) <= 10
            assert set(targets) <= handles
        held[0] |= {"Status": "active"} if "Status" in held[0] else {}
        held[0] |= first
    return shop
