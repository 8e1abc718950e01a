"""The figures that tell a researcher what kind of graph this is."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from dataset.catalogue import Catalogue
from recsys.evaluation.partition import brand_groups


@dataclass(frozen=True)
class Shape:
    name: str
    brands: int
    unbranded: int
    edges_across_brands: int
    links_by_kind: dict[str, int]
    degrees: NDArray[np.int64]
    component_sizes: NDArray[np.intp]

    @classmethod
    def of(cls, graph: Catalogue) -> Self:
        brand = brand_groups(graph.brand_keys)
        one_end, other_end = graph.adjacency.nonzero()
        _, component = connected_components(graph.adjacency, directed=False)
        return cls(
            name=graph.name,
            brands=len(set(graph.brand_keys.unique()) - {""}),
            unbranded=int((graph.brand_keys == "").sum()),
            edges_across_brands=int((brand[one_end] != brand[other_end]).sum()) // 2,
            links_by_kind={str(kind): n for kind, n in graph.links["kind"].value_counts().items()},
            degrees=graph.degrees,
            component_sizes=np.bincount(component),
        )

    @property
    def products(self) -> int:
        return len(self.degrees)

    @property
    def edges(self) -> int:
        return int(self.degrees.sum()) // 2

    @property
    def isolated(self) -> int:
        return int((self.degrees == 0).sum())
