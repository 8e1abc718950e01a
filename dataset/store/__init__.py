"""The SQL database that holds every crawled or imported shop."""

from dataset.store.store import FINISHED, Store

__all__ = ["FINISHED", "Store"]
