"""The methods by name. A new one is a file in this folder and a line here."""

from recsys.core.recommender import Recommender
from recsys.methods.bridge import Bridge
from recsys.methods.content import ContentBased
from recsys.methods.latent import LatentFeature
from recsys.methods.neighborhood import Neighborhood
from recsys.methods.popularity import Popularity
from recsys.methods.random import Random
from recsys.methods.random_map import RandomMap

RECOMMENDERS: dict[str, type[Recommender]] = {
    "random": Random,
    "popularity": Popularity,
    "random-map": RandomMap,
    "content": ContentBased,
    "neighborhood": Neighborhood,
    "latent": LatentFeature,
    "bridge": Bridge,
}
