"""Markdown pages from templates, with shops' text kept as text."""

import re
from collections.abc import Callable
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, Template


def template(package: str, name: str, **filters: Callable[..., Any]) -> Template:
    environment = Environment(
        loader=PackageLoader(package, "."),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"literal": literal, **filters}
    return environment.get_template(name)


def literal(text: str) -> str:
    """A shop's text with nothing left that Markdown or HTML would act on."""
    return re.sub(r"[\\`*_\[\]<|&#!~$]", r"\\\g<0>", " ".join(text.split()))
