import pandas as pd

from recsys.core.recommender import chosen_and_ranked
from recsys.evaluation.partition import Partition
from recsys.methods.concepts import ConceptParameters

ONE_MODEL = "one-model"


class OneModel(ConceptParameters):
    """The paper's upper bound: one concept space, learned before the cut, so no map is needed.

    It reads the lost links. That is why it is no `Recommender`, and only experiments can run it.
    """

    def choose_and_rank(self, partition: Partition, top: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        left, right = partition.left, partition.right
        vectors = self.concept_vectors(partition.whole)
        ours, theirs = vectors[~partition.on_right], vectors[partition.on_right]
        pickers = self.nearest(ours, theirs, right), self.nearest(theirs, ours, left)
        chosen, ranked = chosen_and_ranked(pickers, (self.quotas(left), self.quotas(right)), top)
        return chosen.to_frame(left, right), ranked.to_frame(left, right)
