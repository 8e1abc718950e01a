"""The `shelfbridge` command. Each subcommand calls its Python function and shows the result."""

import logging
import sys

import typer

from dataset.errors import InputError
from shelfbridge.cli import assortment, catalogues, crawling, linking, purchases, research

app = typer.Typer(
    help="Connect two retailers' catalogues through their public recommendation links.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for commands in (assortment, crawling, catalogues, linking, purchases, research):
    app.add_typer(commands.app)


def main() -> None:
    notices = logging.getLogger("shelfbridge")
    notices.addHandler(logging.StreamHandler())
    notices.setLevel(logging.INFO)
    try:
        app(prog_name="shelfbridge")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
