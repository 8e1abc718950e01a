"""Results for reading on a terminal."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    import pandas as pd

MAX_ROWS = 50
_PIPE_WIDTH = 240


def show(table: pd.DataFrame, out: Path | None = None, max_rows: int = MAX_ROWS) -> None:
    """Say where the table was written or, if it was not, print its first rows."""
    if out:
        print(f"Wrote {len(table):,} {'row' if len(table) == 1 else 'rows'} to {out}")
        return
    shown = table.head(max_rows)
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, column in shown.items():
        justify = "right" if column.dtype.kind in "iuf" else "left"
        grid.add_column(str(name), justify=justify, overflow="fold")  # type: ignore[arg-type]
    for row in shown.astype(object).where(shown.notna(), "").itertuples(index=False):
        grid.add_row(*map(_cell, row))
    console = Console()
    (console if console.is_terminal else Console(width=_PIPE_WIDTH)).print(grid)
    if len(table) > max_rows:
        print(f"… and {len(table) - max_rows:,} more rows; --out writes them all")


def printable(text: str) -> str:
    """A shop's text without the control characters that could drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def _cell(value: object) -> Text:
    if isinstance(value, float):
        return Text(f"{value:,.3f}")
    return Text(f"{value:,}" if type(value) is int else printable(str(value)))
