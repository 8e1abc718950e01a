"""Embeddings on disk, by model and text."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager

import numpy as np
from numpy.typing import NDArray

from dataset.errors import InputError
from recsys.core.arrays import Singles
from shelfbridge.defaults import cache_folder


@contextmanager
def opened_cache(model_identity: str) -> Iterator["EmbeddingCache"]:
    path = cache_folder() / "embeddings.db"
    try:
        with closing(sqlite3.connect(path, timeout=60)) as database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, vector BLOB NOT NULL)"
            )
            yield EmbeddingCache(database, model_identity)
    except sqlite3.Error as error:
        raise InputError(f"the cache {path} cannot be used ({error}); it may be deleted") from error


class EmbeddingCache:
    """Holds hashes of the texts, never the texts."""

    def __init__(self, database: sqlite3.Connection, model_identity: str) -> None:
        self._database, self._model_identity = database, model_identity

    def get(self, texts: Iterable[str]) -> dict[str, NDArray[np.float16]]:
        query = "SELECT vector FROM embeddings WHERE key = ?"
        return {
            text: np.frombuffer(vector, "<f2")
            for text in texts
            for (vector,) in self._database.execute(query, [self._key(text)])
        }

    def put(self, texts: Sequence[str], vectors: Singles) -> None:
        rows = zip(map(self._key, texts), map(bytes, vectors.astype("<f2")), strict=True)
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?)", rows)

    def _key(self, text: str) -> bytes:
        return hashlib.blake2b(f"{self._model_identity}\0{text}".encode(), digest_size=16).digest()
