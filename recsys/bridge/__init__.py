"""The parts of the learned method. `recsys.methods.bridge` puts them together.

corpus    both shops as term counts and embeddings
tiling    large shops cut into tiles of like products, so that nothing is held for all pairs
tile      how alike a tile's products are, in each view of their text
side      one shop's part of a tile: its graph, and each product blended with its surroundings
features  the candidate pairs of two sides, and what the ranker is told about them
lessons   shops cut in two, so that their own links become labelled pairs
ranker    the network that turns features into probabilities
choice    which pairs to call links
reasons   why, in words
"""
