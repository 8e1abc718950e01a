from .api.assortment import gaps, mix
from .api.building import build
from .api.catalogues import export, status
from .api.changes import changes
from .api.classifying import classify
from .api.crawling import crawl
from .api.demo import run_demo
from .api.evaluating import Catalogue, Partition, evaluate, load_graphs, partition
from .api.experiments import experiment
from .api.extracting import extract
from .api.importing import import_catalogues
from .api.linking import link
from .api.matching import match
from .api.purchases import related
from .api.reporting import report
from .api.sources import InputError
from .api.suggestions import load_suggester, suggest
from .api.training import train

__all__ = [
    "Catalogue",
    "InputError",
    "Partition",
    "build",
    "changes",
    "classify",
    "crawl",
    "evaluate",
    "experiment",
    "export",
    "extract",
    "gaps",
    "import_catalogues",
    "link",
    "load_graphs",
    "load_suggester",
    "match",
    "mix",
    "partition",
    "related",
    "report",
    "run_demo",
    "status",
    "suggest",
    "train",
]
