"""Texts to vectors, running the model only for texts that it has not seen."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cached_property

import numpy as np

from dataset.errors import InputError
from recsys.core.arrays import Singles
from recsys.core.parallel import as_completed
from shelfbridge.defaults import cache_folder
from shelfbridge.encoding.model import WAY_OUT, SentenceModel, model_files
from shelfbridge.parallel import workers

# Small batches of similar lengths waste no padding and stay in the processor's cache.
_BATCH_CHARACTERS = 4000
_BATCH_TEXTS = 64
_KEYS_IN_A_QUERY = 999


class CachedEncoder:
    def __init__(self, name: str, jobs: int | None = None) -> None:
        self.name, self._jobs = name, jobs
        self._files = model_files(name)

    def __call__(self, texts: Sequence[str]) -> Singles:
        model = self._files.fingerprint()
        keys = {text: _digest(f"{model}\0{text}") for text in texts}
        with _cache() as cache:
            stored = _stored(cache, list(keys.values()))
            if batches := list(_batches({text for text in keys if keys[text] not in stored})):
                with workers(self._jobs):
                    embedded = as_completed(self._model.embed, batches, label="Embedding")
                    for number, vectors in embedded:
                        # Rounded at once, so that a first run has the numbers of every later one.
                        blobs = map(bytes, vectors.astype("<f2"))
                        rows = list(zip(map(keys.__getitem__, batches[number]), blobs, strict=True))
                        cache.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", rows)
                        cache.commit()
                        stored.update(rows)
        return np.array([np.frombuffer(stored[keys[text]], "<f2") for text in texts], np.float32)

    @cached_property
    def _model(self) -> SentenceModel:
        try:
            model = SentenceModel(self._files)
            model.embed(["a test"])
        except Exception as error:  # neither library's errors share a base class
            cause = str(error).splitlines()[0]
            raise InputError(f"the encoder {self.name} cannot run ({cause}); {WAY_OUT}") from error
        return model


@contextmanager
def _cache() -> Iterator[sqlite3.Connection]:
    """Holds hashes of the texts, never the texts."""
    path = cache_folder() / "embeddings.db"
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, vector BLOB NOT NULL)"
            )
            yield database
    except sqlite3.Error as error:
        raise InputError(f"the cache {path} cannot be used ({error}); it may be deleted") from error


def _stored(cache: sqlite3.Connection, keys: list[bytes]) -> dict[bytes, bytes]:
    found: dict[bytes, bytes] = {}
    for start in range(0, len(keys), _KEYS_IN_A_QUERY):
        some = keys[start : start + _KEYS_IN_A_QUERY]
        query = f"SELECT key, vector FROM embeddings WHERE key IN ({','.join('?' * len(some))})"
        found.update(cache.execute(query, some))
    return found


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=16).digest()


def _batches(texts: set[str]) -> Iterator[list[str]]:
    longest_first = sorted(texts, key=lambda text: (-len(text), text))
    start = 0
    while start < len(longest_first):
        size = np.clip(_BATCH_CHARACTERS // (len(longest_first[start]) + 1), 1, _BATCH_TEXTS)
        yield longest_first[start : start + size]
        start += size
