"""The report as one file that needs no server."""

import base64
import hashlib
import json
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from shelfbridge.output.report.contents import Contents
from shelfbridge.output.report.data import ReportData

_FOLDER = Path(__file__).parent
_STYLES = ("base", "frame", "tables", "charts", "views", "print")
_START = 'import "#main";'


def report_page(contents: Contents, data: ReportData) -> str:
    import_map = _import_map()
    templates = Environment(
        loader=FileSystemLoader(_FOLDER), autoescape=True, undefined=StrictUndefined
    )
    return templates.get_template("page.html").render(
        ours=contents.names[0],
        rivals=contents.names[1:],
        note=contents.note,
        style="\n".join((_FOLDER / "styles" / f"{n}.css").read_text("utf-8") for n in _STYLES),
        import_map=import_map,
        start=_START,
        hashes=[_base64(hashlib.sha256(s.encode()).digest()) for s in (import_map, _START)],
        views=data.views(),
        details=data.details,
    )


def _import_map() -> str:
    """Each script as a data URL under its `#name`, so that modules need no bundler."""
    folder = _FOLDER / "scripts"
    imports = {
        f"#{path.relative_to(folder).with_suffix('').as_posix()}": (
            f"data:text/javascript;base64,{_base64(path.read_bytes())}"
        )
        for path in sorted(folder.rglob("*.js"))
    }
    return json.dumps({"imports": imports})


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
