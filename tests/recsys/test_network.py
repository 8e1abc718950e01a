import numpy as np
import pytest

from dataset.errors import InputError
from recsys.methods.bridge.network import Adam, Network, TrainingPairs
from recsys.methods.bridge.ranker import Ranker


def training_pairs(rng, count=2000):
    """Linked if the ends' `a` have one sign, which no line separates. The higher `b` shows it."""
    features = rng.standard_normal((count, 4), np.float32)
    linked, rightward = features[:, 0] * features[:, 2] > 0, features[:, 1] > features[:, 3]
    shown = np.column_stack([linked & rightward, linked & ~rightward])
    return TrainingPairs(features, shown, np.ones(count, np.float32), ["a", "b"])


def by_name(pairs):
    left_a, left_b, right_a, right_b = pairs.features.T
    return {"a": (left_a, right_a), "b": (left_b, right_b)}


def test_it_learns_links_and_their_direction_and_survives_its_file():
    rng = np.random.default_rng(0)
    seen, unseen = training_pairs(rng), training_pairs(rng)
    untrained = Network.untrained(seen, rng)
    ranker = Ranker(untrained, untrained.fit(seen, Adam(400, 0.02, 0), rng))
    linked, rightward = Ranker.from_bytes(ranker.to_bytes()).second_pass.log_odds(by_name(unseen))
    assert ((linked > 0) == unseen.linked).mean() > 0.95
    assert ((rightward > 0) == unseen.shown[:, 0])[unseen.linked].mean() > 0.95


def test_whether_a_pair_is_linked_does_not_depend_on_which_shop_is_left():
    rng = np.random.default_rng(0)
    pairs = training_pairs(rng, 50)
    network, features = Network.untrained(pairs, rng), by_name(pairs)
    swapped = {name: ends[::-1] for name, ends in features.items()}
    np.testing.assert_allclose(*(network.log_odds(f).linked for f in (features, swapped)), 1e-5)


def test_the_gradient_is_that_of_the_log_loss():
    rng = np.random.default_rng(0)
    batch = training_pairs(rng, 50)
    network = Network.untrained(batch, rng)
    network.weights[:] = [weights.astype(float) for weights in network.weights]
    network.biases[:] = [rng.normal(0, 0.1, biases.shape) for biases in network.biases]

    def loss():
        layer = batch.features
        for weights, biases in zip(network.weights, network.biases, strict=True):
            output = layer @ weights + biases
            layer = output.clip(min=0)
        labels = np.column_stack([batch.linked, batch.shown[:, 0]])
        of_link, of_direction = np.logaddexp(0, np.where(labels, -output, output)).T
        return (of_link + of_direction * batch.linked).mean()

    parameters = [*network.weights, *network.biases]
    for values, gradient in zip(parameters, network.gradients(batch), strict=True):
        nudge, before = 1e-8 * rng.standard_normal(values.shape), loss()
        values += nudge
        assert loss() - before == pytest.approx((gradient * nudge).sum(), rel=1e-3, abs=0)


def test_a_feature_that_is_newer_than_the_network_changes_nothing_until_it_is_trained():
    rng = np.random.default_rng(0)
    pairs = training_pairs(rng)
    network, features = Network.untrained(pairs, rng), by_name(pairs)
    noise = tuple(rng.standard_normal((2, len(pairs.weights)), np.float32))
    wider = network.with_inputs(["b", "new", "a"]).log_odds(features | {"new": noise})
    np.testing.assert_allclose(wider, network.log_odds(features), atol=1e-5)
    with pytest.raises(InputError, match="lacks: 'b'"):
        network.with_inputs(["a"])
