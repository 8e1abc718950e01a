import numpy as np
from pydantic import Field
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.core.arrays import Floats
from recsys.core.recommender import PerProductRecommender, Picker
from recsys.methods.concepts import ConceptParameters
from recsys.methods.content import TextParameters


class LatentFeature(ConceptParameters, TextParameters, PerProductRecommender):
    """The paper's LatentFeatureRecommender: each graph gives concepts, and text aligns them."""

    needs_text = True
    needs_links = True

    orthogonal_map: bool = Field(True, description="Use the orthogonal matrix nearest to the map")

    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        ours, theirs = self.concept_vectors(left), self.concept_vectors(right)
        our_text, their_text = self.content_vectors(left, right)
        our_proxies, their_proxies = super_tf_idf(ours, our_text), super_tf_idf(theirs, their_text)
        mapping = concept_map(our_proxies, their_proxies)
        if self.orthogonal_map:
            mapping = nearest_orthogonal(mapping)
        rightward = _placed(ours @ mapping, left, our_text, their_proxies)
        leftward = _placed(theirs @ mapping.T, right, their_text, our_proxies)
        return self.nearest(rightward, theirs, right), self.nearest(leftward, ours, left)


def super_tf_idf(concept_vectors: Floats, content: sparse.csr_array) -> Floats:
    """Equation 10: a row of term weights that stands for each concept."""
    return (content.T @ concept_vectors).T


def concept_map(our_proxies: Floats, their_proxies: Floats) -> Floats:
    """Equation 11: how alike each of our concepts and each of theirs are in words."""
    return our_proxies @ their_proxies.T


def nearest_orthogonal(matrix: Floats) -> Floats:
    """The matrix with every singular value set to one, except those that are zero."""
    u, values, vt = np.linalg.svd(matrix)
    real = values > 1e-10 * values.max()
    return u[:, real] @ vt[real]


def _placed(mapped: Floats, shop: Catalogue, content: sparse.csr_array, proxies: Floats) -> Floats:
    """A product without links has no concepts to map, so equation 11 places its own text."""
    unlinked = shop.degrees == 0
    mapped[unlinked] = content[unlinked] @ proxies.T
    return mapped
