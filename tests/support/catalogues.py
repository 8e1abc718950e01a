"""Made-up catalogues."""

from pathlib import Path

import numpy as np
import pandas as pd
from hypothesis import strategies as st

from dataset.io.catalogues import catalogue_from_frame
from dataset.io.catalogues.reading import read_catalogue_file
from dataset.io.input_file import InputFile
from recsys.evaluation.partition import Partition

WORDS = [f"w{number}" for number in range(60)]


def catalogue(*products, name="shop"):
    """From dicts of catalogue columns; a title is optional."""
    return catalogue_from_frame(name, pd.DataFrame([{"title": "", **p} for p in products]))


def random_catalogue(size, seed, *, links=3, prefix="p"):
    """Connected, with no two products alike, so that no ranking has ties."""
    rng = np.random.default_rng(seed)
    ids = [f"{prefix}{row:05}" for row in range(size)]
    frequency = 1 / np.arange(1, len(WORDS) + 1)
    return catalogue(
        *(
            {
                "id": ids[row],
                "title": " ".join(rng.choice(WORDS, 4)),
                "description": " ".join(rng.choice(WORDS, 25, p=frequency / frequency.sum())),
                "brand": f"brand {rng.integers(12)}",
                "related": [ids[row - 1], *(ids[i] for i in rng.integers(size, size=links - 1))],
            }
            for row in range(size)
        )
    )


@st.composite
def awkward_catalogues(draw, min_size=1):
    """Tiny, with repeated or missing text and brands, self-links and links to unknown ids."""
    ids = [str(row) for row in range(draw(st.integers(min_size, 14)))]
    return catalogue(
        *(
            {
                "id": product_id,
                "title": " ".join(draw(st.lists(st.sampled_from(WORDS[:5]), max_size=3))),
                "brand": draw(st.sampled_from(["", "A", "a®", "B", "C"])),
                "related": draw(st.lists(st.sampled_from([*ids, "unknown"]), max_size=3)),
            }
            for product_id in ids
        )
    )


@st.composite
def awkward_partitions(draw):
    whole = draw(awkward_catalogues(min_size=2))
    others = draw(st.lists(st.booleans(), min_size=len(whole) - 2, max_size=len(whole) - 2))
    return Partition(whole, np.array([False, True, *others]))


def read_text(text, name="shop.csv", **options):
    """A file with this text, in the working folder, as it is read."""
    Path(name).write_text(text, encoding="utf-8")
    return read_catalogue_file(InputFile.of(name), **options)


def cells_of(frame, columns):
    """The rows of some columns, named with spaces between them; None for a missing value."""
    return frame[columns.split()].to_dict("split")["data"]
