"""The two trained parts of `bridge`: a sentence encoder by name, and a ranker by path."""

import os
from collections.abc import Mapping
from pathlib import Path
from zipfile import BadZipFile

from dataset.catalogue import Catalogue
from dataset.errors import InputError
from recsys.core.corpus import Encoder
from recsys.core.parameters import Parameters
from recsys.core.recommender import Recommender
from recsys.methods.bridge import Bridge, Ranker
from shelfbridge.api.sources import PathLike
from shelfbridge.defaults import DEFAULT_ENCODER, DEFAULT_METHOD, ENCODER_VARIABLE
from shelfbridge.encoding.encoder import CachedEncoder


def with_models[Method: Parameters](
    methods: Mapping[str, Method],
    encoder: str | None,
    ranker: PathLike | None,
    jobs: int | None = None,
) -> dict[str, Method]:
    """The methods, with `bridge` given its models. No other method makes them load."""
    return {
        name: method.model_copy(
            update={"encoder": open_encoder(encoder, jobs), "ranker": _ranker(ranker)}
        )
        if isinstance(method, Bridge)
        else method
        for name, method in methods.items()
    }


def check_signals(shop: Catalogue, recommender: Recommender, method: str) -> None:
    if recommender.needs_text and (shop.text.str.strip() == "").all():
        raise InputError(f"{method} needs text, and {shop.name} has no titles or descriptions")
    if recommender.needs_links and not shop.adjacency.nnz:
        raise InputError(
            f"{method} needs links, and {shop.name} has none between its products; "
            f"{DEFAULT_METHOD} works without them"
        )


def open_encoder(name: str | None, jobs: int | None = None) -> Encoder | None:
    name = name or os.environ.get(ENCODER_VARIABLE) or DEFAULT_ENCODER
    return None if name.lower() == "none" else CachedEncoder(name, jobs)


def _ranker(path: PathLike | None) -> Ranker:
    if path is None:
        return Bridge().ranker
    try:
        return Ranker.from_bytes(Path(path).expanduser().read_bytes())
    except (ValueError, LookupError, EOFError, BadZipFile) as error:
        raise InputError(f"{path} is not a ranker that `shelfbridge train` wrote") from error
