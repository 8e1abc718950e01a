"""The default encoder's vectors."""

import numpy as np

from shelfbridge.encoding import model
from shelfbridge.encoding.encoder import CachedEncoder
from tests.support.encoder import real_encoder


def test_a_vector_does_not_depend_on_its_batch():
    network = model.SentenceModel(model.model_files(real_encoder()))
    together = network.embed(["red scarf", "A 12 V cordless drill with two batteries", ""])
    np.testing.assert_array_equal(together[0], network.embed(["red scarf"])[0])


def test_another_token_limit_is_not_served_from_the_cache(monkeypatch):
    whole = CachedEncoder(real_encoder())(["red wool scarf with tassels", "red wool"])
    monkeypatch.setattr(model, "MAX_QUANTIZED_TOKENS", 4)  # with the two that enclose every text
    (cut,) = CachedEncoder(real_encoder())(["red wool scarf with tassels"])
    np.testing.assert_array_equal(cut, whole[1])
    assert not np.array_equal(cut, whole[0])
