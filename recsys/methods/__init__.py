"""The methods by name. A new one is a class in this folder and a line here."""

from recsys.core.recommender import Recommender
from recsys.methods.baselines import Popularity, Random, RandomMap
from recsys.methods.bridge import Bridge
from recsys.methods.content import ContentBased, Neighborhood
from recsys.methods.latent import LatentFeature
from recsys.methods.smoothed import Smoothed

RECOMMENDERS: dict[str, type[Recommender]] = {
    "random": Random,
    "popularity": Popularity,
    "random-map": RandomMap,
    "content": ContentBased,
    "neighborhood": Neighborhood,
    "latent": LatentFeature,
    "smoothed": Smoothed,
    "bridge": Bridge,
}
