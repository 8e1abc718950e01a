"""The `shelfbridge` command. Each subcommand calls its Python function and shows the result."""

import gc
import logging
import sys
from io import TextIOWrapper
from itertools import chain
from typing import Any

import typer
from typer.core import TyperGroup

from dataset.errors import InputError
from shelfbridge.cli import (
    classifying,
    collecting,
    comparing,
    matching,
    purchases,
    reporting,
    research,
)

_SECTIONS = {
    "Compare with rivals": [reporting, comparing, matching, classifying],
    "Collect catalogues": [collecting],
    "Learn from your own orders": [purchases],
    "Research": [research],
}


class _GroupedHelp(TyperGroup):
    """Typer's own panels need Rich's Markdown, whose import would slow `--help`."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, modules in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(
                    [
                        (f"{name:10}", command.help)
                        for name, command in self.commands.items()
                        if command.callback.__module__ in [module.__name__ for module in modules]
                    ]
                )


app = typer.Typer(
    cls=_GroupedHelp,
    help="Connect two retailers' catalogues through their public recommendation links.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in chain.from_iterable(_SECTIONS.values()):
    app.add_typer(commands.app)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)  # which a progress display may have replaced


def main() -> None:
    gc.set_threshold(100_000)  # at the default of 700, collecting slows every start
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            # Windows redirects in a legacy code page, which cannot hold every shop's text.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    notices = logging.getLogger("shelfbridge")
    notices.addHandler(_Notices())
    notices.setLevel(logging.INFO)
    try:
        app(prog_name="shelfbridge")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()  # spares the last collection, of everything
