"""The parts of the learned method. `recsys.methods.bridge.recommender` puts them together.

corpus    both shops as term counts and embeddings
places    products as points, and the nearest to a group of them
tiling    large shops cut into tiles of like products, so that nothing is held for all pairs
tile      a tile's products as vectors, in each view of their text
blends    a product as a mean of its neighbours, its brand or its whole surroundings
side      one shop's part of a tile: its graph, its blends, and facts about each product
features  the candidate pairs of two sides, and what the ranker is told about them
lessons   shops cut in two, so that their own links become labelled pairs
ranker    the network that turns features into probabilities
untaught  what stands in for lessons when neither shop shows links
scoring   all of the above, from two shops to probabilities
choice    which pairs to call links
reasons   why, in words
"""
