import numpy as np
from pydantic import Field
from scipy import sparse

from dataset.catalogue import Catalogue
from recsys.methods.content import ContentBased


class Neighborhood(ContentBased):
    """The paper's NeighborhoodRecommender: similar text, and neighbours with similar text."""

    eta: float = Field(0.1, ge=0, description="Weight of the neighbours' similarity")

    def vectors(
        self, left: Catalogue, right: Catalogue
    ) -> tuple[sparse.csr_array, sparse.csr_array]:
        ours, theirs = self.content_vectors(left, right)
        return self._with_neighborhood(ours, left), self._with_neighborhood(theirs, right)

    def _with_neighborhood(self, content: sparse.csr_array, shop: Catalogue) -> sparse.csr_array:
        """Equations 6 and 7: a sum of inner products over two neighbourhoods is the inner
        product of their two sums."""
        return sparse.hstack([content, np.sqrt(self.eta) * shop.adjacency @ content], format="csr")
