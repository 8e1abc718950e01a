"""Texts to vectors, running the model only for texts that it has not seen."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from dataset.errors import InputError
from recsys.core.arrays import Singles
from recsys.core.parallel import as_completed
from shelfbridge.encoding.cache import opened_cache
from shelfbridge.encoding.files import WAY_OUT, model_files
from shelfbridge.parallel import workers

if TYPE_CHECKING:
    from shelfbridge.encoding.model import SentenceModel

# Small batches of like lengths waste no padding and stay in the processor's cache.
_BATCH_CHARACTERS = 4000
_BATCH_TEXTS = 64


class CachedEncoder:
    def __init__(self, name: str, jobs: int | None = None) -> None:
        self.name, self._jobs = name, jobs
        self._files = model_files(name)

    def __call__(self, texts: Sequence[str]) -> Singles:
        identity = [(f.resolve(), f.stat().st_size, f.stat().st_mtime_ns) for f in self._files]
        with opened_cache(repr(identity)) as cache, workers(self._jobs):
            vectors = cache.get(set(texts))
            if batches := list(_batches(set(texts) - vectors.keys())):
                for number, embedded in as_completed(self._model.embed, batches, label="Embedding"):
                    cache.put(batches[number], embedded)
                    # Read back, so that a first run has the very numbers of every later one.
                    vectors |= cache.get(batches[number])
        return np.array([vectors[text] for text in texts], np.float32)

    @cached_property
    def _model(self) -> "SentenceModel":
        from shelfbridge.encoding.model import SentenceModel

        try:
            model = SentenceModel(*self._files)
            model.embed(["a test"])
        except Exception as error:  # neither library's errors share a base class
            cause = str(error).splitlines()[0]
            raise InputError(f"the encoder {self.name} cannot run ({cause}); {WAY_OUT}") from error
        return model


def _batches(texts: set[str]) -> Iterator[list[str]]:
    longest_first = sorted(texts, key=lambda text: (-len(text), text))
    start = 0
    while start < len(longest_first):
        size = np.clip(_BATCH_CHARACTERS // (len(longest_first[start]) + 1), 1, _BATCH_TEXTS)
        yield longest_first[start : start + size]
        start += size
