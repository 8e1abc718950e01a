"""Embeddings on disk, by model and text."""

import hashlib
import sqlite3
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from recsys.arrays import Singles
from shelfbridge.cache_folder import cache_folder


class EmbeddingCache:
    """Holds hashes of the texts, never the texts. Deleting the file only costs time."""

    def __init__(self, model_identity: str) -> None:
        self._model_identity = model_identity
        self._database = sqlite3.connect(cache_folder() / "embeddings.db", timeout=60)
        self._database.execute(
            "CREATE TABLE IF NOT EXISTS embeddings (key BLOB PRIMARY KEY, vector BLOB NOT NULL)"
        )

    def close(self) -> None:
        self._database.close()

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
