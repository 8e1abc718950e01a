"""The sparse, blockwise methods against the literal transcription."""

import numpy as np
import pytest

from recsys.methods.content import ContentBased, Neighborhood
from recsys.methods.latent import LatentFeature
from tests.support import dense_equations as dense
from tests.support.catalogues import catalogue, random_catalogue


@pytest.fixture(params=[(90, 70), (30, 45)], ids=["iterative SVD", "direct SVD"])
def shops(request, monkeypatch):
    monkeypatch.setattr("recsys.core.neighbors.BLOCK_CELLS", 1000)
    return random_catalogue(request.param[0], seed=1), random_catalogue(request.param[1], seed=2)


def all_scores(method, left, right):
    ranked = method.rank(left, right, len(right))
    return ranked.pivot(index="left_id", columns="right_id", values="score").to_numpy()


def chosen(method, left, right):
    links = method.choose(left, right)
    return set(zip(links["left_id"], links["right_id"], strict=True))


@pytest.mark.parametrize(
    ("method", "equation", "parameters"),
    [
        (ContentBased, dense.content_similarity, {}),
        (ContentBased, dense.content_similarity, {"beta": 2.0}),
        (Neighborhood, dense.neighborhood_score, {}),
        (Neighborhood, dense.neighborhood_score, {"beta": 0.0, "eta": 0.7}),
    ],
)
def test_text_methods(shops, method, equation, parameters):
    left, right = shops
    expected = equation(left, right, **parameters)
    np.testing.assert_allclose(all_scores(method(**parameters), left, right), expected, rtol=1e-9)
    assert chosen(method(**parameters), left, right) == dense.links(
        left, right, expected, expected.T, [2] * len(left), [2] * len(right)
    )


@pytest.mark.parametrize(
    ("parameters", "switches"),
    [
        ({}, {}),
        ({"popularity_in_walks": False}, {"popularity_in_walks": False}),
        ({"popularity_in_ranking": False}, {"popularity_in_ranking": False}),
        ({"popularity_in_quotas": False}, {}),
        ({"centre": False}, {"centre": False}),
        ({"scale_by_singular_values": True}, {"scale": True}),
        ({"orthogonal_map": False}, {"orthogonal": False}),
    ],
)
def test_latent_feature(shops, parameters, switches):
    left, right = shops
    method = LatentFeature(**parameters)
    rightward, leftward = dense.latent_distances(left, right, **switches)
    np.testing.assert_allclose(all_scores(method, left, right), 1 / (1 + rightward), rtol=1e-7)
    quotas = [dense.latent_quotas(shop, method.popularity_in_quotas) for shop in shops]
    assert chosen(method, left, right) == dense.links(left, right, -rightward, -leftward, *quotas)


def test_content_similarity_by_hand():
    left = catalogue({"id": "a", "title": "The red dresses, red!"}, {"id": "b", "title": "Hat"})
    right = catalogue({"id": "c", "title": "red dress"})
    idf = np.log(3 / 2)
    red, dress, red_dress = 2 * idf**2, idf**2, 0.3 * idf**2
    scores = all_scores(ContentBased(), left, right)
    np.testing.assert_allclose(scores, [[red + dress + red_dress], [0]])


def test_latent_places_a_product_without_links_by_its_text():
    def shop(*extra):
        return catalogue(
            *(
                {
                    "id": f"{word}{n}",
                    "title": f"{word} style{n}",
                    "related": [f"{word}{(n + 1) % 6}"],
                }
                for word in ("boot", "scarf", "watch")
                for n in range(6)
            ),
            *extra,
        )

    ranked = LatentFeature(concepts=2).rank(shop({"id": "new", "title": "scarf"}), shop(), top=3)
    assert ranked.query("left_id == 'new'")["right_id"].str.startswith("scarf").all()
