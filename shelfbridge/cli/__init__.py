"""The `shelfbridge` command. Each subcommand calls its Python function and shows the result."""

import gc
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


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(self.format(record), file=sys.stderr)  # which a progress display may have replaced


def main() -> None:
    gc.set_threshold(100_000)  # at the default of 700, collecting slows every start
    notices = logging.getLogger("shelfbridge")
    notices.addHandler(_Notices())
    notices.setLevel(logging.INFO)
    try:
        app(prog_name="shelfbridge")
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
    finally:
        gc.freeze()  # spares the last collection, of everything
