import pandas as pd

from recsys.core.recommender import both_ways
from recsys.evaluation.partition import Partition
from recsys.methods.concepts import ConceptParameters


class OneModel(ConceptParameters):
    """The paper's upper bound: one concept space, learned before the cut, so no map is needed.

    It reads the lost links. That is why it is no `Recommender`, and only experiments can run it.
    """

    def choose(self, partition: Partition) -> pd.DataFrame:
        left, right = partition.left, partition.right
        vectors = self.concept_vectors(partition.whole)
        ours, theirs = vectors[~partition.on_right], vectors[partition.on_right]
        rightward = self.nearest(ours, theirs, right)(self.quotas(left))
        leftward = self.nearest(theirs, ours, left)(self.quotas(right))
        return both_ways(rightward, leftward).to_frame(left, right)
