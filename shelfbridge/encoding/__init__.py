"""Sentence embeddings for `bridge`: the model, and the cache that spares running it."""
