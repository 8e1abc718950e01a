"""The numbers behind the paper's Figures 1 to 3."""

import numpy as np
import pandas as pd

from dataset.catalogue import Catalogue
from recsys.core.graph import component_sizes
from recsys.core.topk import top_indices
from recsys.evaluation.experiment import predict
from recsys.evaluation.partition import Partition
from recsys.methods.latent import LatentFeature

WITHOUT_POPULARITY = {
    "popularity_in_walks": False,
    "popularity_in_ranking": False,
    "popularity_in_quotas": False,
}


def concept_extremes(graph: Catalogue, latent: LatentFeature, count: int = 5) -> pd.DataFrame:
    """Figures 1 and 2: the products at both ends of each concept.

    Only the largest component is used, since a small one is a concept with just one end.
    """
    sizes = component_sizes(graph.adjacency)
    core = graph.subset(sizes == sizes.max())
    vectors = latent.concept_vectors(core)
    count = min(count, len(core) // 2)
    parts = []
    for concept in np.flatnonzero(vectors.any(axis=0)):
        order = top_indices(vectors[:, concept], len(core))
        for end, rows in (("top", order[:count]), ("bottom", order[-count:])):
            products = core.products.iloc[rows][["id", "title", "brand"]]
            parts.append(
                products.assign(concept=concept + 1, end=end, value=vectors[rows, concept])
            )
    columns = ["concept", "end", "value", "id", "title", "brand"]
    return pd.concat([pd.DataFrame(columns=columns), *parts], ignore_index=True)


def links_of_most_popular(
    partition: Partition, latent: LatentFeature, count: int = 25
) -> pd.DataFrame:
    """Figure 3: how many lost and how many predicted links touch the most popular products."""
    sides, lost = (partition.left, partition.right), partition.lost
    products = pd.concat(s.products[["id", "title"]].assign(degree=s.degrees) for s in sides)
    products["lost"] = np.concatenate([lost.count_nonzero(axis=1), lost.count_nonzero(axis=0)])
    for name, changes in (("with_popularity", {}), ("without_popularity", WITHOUT_POPULARITY)):
        links, _ = predict(latent.model_copy(update=changes), partition)
        ends = pd.concat([links["left_id"], links["right_id"]]).value_counts()
        products[name] = ends.reindex(products["id"], fill_value=0).to_numpy()
    return products.nlargest(count, "degree").reset_index(drop=True)
