import numpy as np

from dataset.catalogue import Catalogue
from recsys.core.recommender import PerProductRecommender, Picker
from recsys.methods.concepts import ConceptParameters


class RandomMap(ConceptParameters, PerProductRecommender):
    """The paper's RandomMapRecommender: LatentFeature with noise in place of the concept map."""

    needs_links = True

    def pickers(self, left: Catalogue, right: Catalogue) -> tuple[Picker, Picker]:
        ours, theirs = self.concept_vectors(left), self.concept_vectors(right)
        mapping = np.random.default_rng(self.seed).uniform(-1, 1, (self.concepts, self.concepts))
        return (
            self.nearest(ours @ mapping, theirs, right),
            self.nearest(theirs @ mapping.T, ours, left),
        )
