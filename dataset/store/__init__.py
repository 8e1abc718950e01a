"""The SQL database that holds every crawled or imported shop."""

from dataset.store.runs import RunState
from dataset.store.store import Store

__all__ = ["RunState", "Store"]
