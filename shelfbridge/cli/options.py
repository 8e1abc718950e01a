"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from dataset.errors import InputError
from dataset.location import DEFAULT_STORE, STORE_VARIABLE
from shelfbridge.defaults import DEFAULT_ENCODER

_ASSIGNMENTS = {"columns", "parameters", "rates"}

Source = Annotated[str, Argument(help="A stored shop's name, or a catalogue file or its URL.")]
Db = Annotated[
    str | None,
    Option(help=f"The store, as a path or URL.  [default: ${STORE_VARIABLE} or {DEFAULT_STORE}]"),
]
OutFile = Annotated[
    Path | None,
    Option(help="A .csv, .jsonl, .parquet or .xlsx file. Without it, a table is printed."),
]
Seed = Annotated[int, Option(help="Seed of every random choice.")]
Jobs = Annotated[
    int | None, Option(help="How many of this machine's cores to use.", show_default="all")
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Run on the Dask cluster with this scheduler.")
]
Parameters = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="A method's parameter, as beta=0.5; repeatable."),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="NAME=HEADER",
        help="Which of a file's columns to read as NAME, as title=Bezeichnung; repeatable.",
    ),
]
Rates = Annotated[
    list[str] | None,
    Option(
        "--rate", metavar="CODE=RATE", help="A currency's worth in ours, as EUR=1.08; repeatable."
    ),
]
Links = Annotated[
    str | None, Option(help="A file of links: two columns of ids, and perhaps rank and kind.")
]
Encoding = Annotated[str, Option(help="The text encoding of a file, such as windows-1252.")]
Encodings = Annotated[
    str, Option(help="The shops' text encoding, or one for each, as utf-8,windows-1252.")
]
Encoder = Annotated[
    str | None,
    Option(
        help="bridge's sentence encoder: a name on Hugging Face, a folder, or none.",
        show_default=DEFAULT_ENCODER,
    ),
]
Format = Annotated[
    str | None,
    Option(metavar="PLATFORM", help="Write the file that shopify or woocommerce imports."),
]
SoldOut = Annotated[
    bool,
    Option("--sold-out", help="With --format or within one shop, also offer sold-out products."),
]
Catalogue = Annotated[
    str | None,
    Option(metavar="SOURCE", help="The shop's products; for --format, the platform's CSV export."),
]
Ranker = Annotated[Path | None, Option(help="A file from `train`, in place of bridge's own.")]


def options(context: Context) -> dict[str, Any]:
    """A command's options that have a value, as keywords for its Python function."""
    names = {option.name for option in context.command.params if option.param_type_name == "option"}
    return {
        name: named_values(value) if name in _ASSIGNMENTS else value
        for name, value in context.params.items()
        if name in names and value not in (None, ())
    }


def named_values(assignments: list[str] | None) -> dict[str, str]:
    values = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"{assignment!r} must have the form NAME=VALUE")
        values[name.strip()] = value.strip()
    return values
