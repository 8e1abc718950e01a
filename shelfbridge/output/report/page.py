"""The report as one file that needs no server."""

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from recsys.assortment.comparison import LinkedComparison
from shelfbridge.output.report.data import rival_data

_SCRIPTS = ("elements", "products", "corrections", "gaps", "prices", "map", "search", "main")


def report_page(
    comparisons: Sequence[LinkedComparison], changes: Sequence[pd.DataFrame | None], note: str
) -> tuple[str, pd.DataFrame]:
    """The page, and the counts of its summary."""
    rivals = [rival_data(*rival) for rival in zip(comparisons, changes, strict=True)]
    folder = files(__package__)
    style = folder.joinpath("style.css").read_text("utf-8")
    script = "\n".join(folder.joinpath("scripts", f"{n}.js").read_text("utf-8") for n in _SCRIPTS)
    # Packed, the shops' text is small and cannot be mistaken for markup.
    data = gzip.compress(json.dumps(rivals, separators=(",", ":")).encode(), 6, mtime=0)
    templates = Environment(
        loader=PackageLoader("shelfbridge.output.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
    )
    page = templates.get_template("page.html").render(
        ours=rivals[0]["ours"]["name"],
        rivals=[rival["theirs"]["name"] for rival in rivals],
        note=note,
        style=style,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=base64.b64encode(data).decode(),
    )
    summary = pd.DataFrame(
        {
            "rival": rival["theirs"]["name"],
            "gaps": len(rival["gaps"]),
            "only_ours": len(rival["onlyOurs"]),
            "overlap": len(rival["overlap"]),
        }
        for rival in rivals
    )
    return page, summary
