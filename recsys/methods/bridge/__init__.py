"""`bridge`: link prediction across two shops, learned from each shop's own links.

recommender  the method, from two catalogues to links
tiling       large shops as tiles of similar products, so that nothing is held for all pairs
config       the constants that a trained ranker depends on
views        a tile's products as vectors, in each view of their text
side         one shop's part of a tile: its graph, aggregations and node features
scores       matrices of evidence between two sides, with `cca` and `query_likelihood`
retrieval    which pairs become candidates
features     candidate pairs, and their features for the first pass
collective   features for the second pass, from the first's likely links
network      a multilayer perceptron, and its optimiser
ranker       the two passes' networks, and their file
training     training pairs from a shop's own links, and fine-tuning
pretraining  a ranker to start from
scoring      a ranker applied to every tile
cold_start   priors for when neither shop shows links
selection    which scored pairs to call links
reasons      why, in words
"""

from recsys.methods.bridge.pretraining import pretrain
from recsys.methods.bridge.ranker import Ranker
from recsys.methods.bridge.recommender import Bridge, ScoredPairs

__all__ = ["Bridge", "Ranker", "ScoredPairs", "pretrain"]
