"""`bridge`: link prediction across two shops, learned from each shop's own links.

recommender  the method, from two catalogues to links
tiling       large shops as tiles of similar products, so that nothing is held for all pairs
config       the constants that a trained ranker depends on
views        a tile's products as vectors, in each view of their text
side         one shop's part of a tile: its graph, aggregations and node features
features     candidate pairs between two sides, and their features
ranker       the network from features to log-odds
training     training pairs from a shop's own links; pretraining and fine-tuning
scoring      a ranker applied to every tile
cold_start   priors for when neither shop shows links
selection    which scored pairs to call links
reasons      why, in words
"""

from recsys.methods.bridge.ranker import Ranker
from recsys.methods.bridge.recommender import Bridge, ScoredPairs
from recsys.methods.bridge.training import pretrain, pretraining_pairs

__all__ = ["Bridge", "Ranker", "ScoredPairs", "pretrain", "pretraining_pairs"]
