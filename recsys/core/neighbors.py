"""Nearest neighbours: exact in blocks, and approximate for sparse and for dense vectors."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from recsys.core.arrays import Floats, Ints, Singles
from recsys.core.pairs import Pairs
from recsys.core.parallel import parallel_map
from recsys.core.similarity import normalize, normalize_sparse
from recsys.core.topk import top_cells, top_indices

BLOCK_CELLS = 2**21
"""The most scores that are held at once."""
_BLOCKS_IN_A_TASK = 128

BlockScores = Callable[[slice], Floats | Singles]


def exact_neighbors(score: BlockScores, columns: int, quotas: Ints) -> Pairs:
    """The best `quotas[row]` pairs of each row of a matrix that `score` gives in blocks of rows."""
    blocks = _row_blocks(len(quotas), columns)
    tasks = [blocks[at : at + _BLOCKS_IN_A_TASK] for at in range(0, len(blocks), _BLOCKS_IN_A_TASK)]
    best = parallel_map(
        partial(_top_pairs, score, int(quotas.max(initial=1))), tasks, label="Scoring"
    )
    return Pairs.concatenate(best).top_per_row(quotas)


def knn_graph(similarity: Singles, k: int, power: int) -> sparse.csr_array:
    """Each row's k nearest columns, with weights that sum to one: similarity to that `power`."""
    rows, columns = top_cells(similarity, k)
    weights = similarity[rows, columns].clip(min=0) ** power
    starts = np.searchsorted(rows, np.arange(len(similarity) + 1))
    return normalize_sparse(sparse.csr_array((weights, columns, starts), similarity.shape))


def sparse_neighbors(
    left: sparse.csr_array, right: sparse.csr_array, k: int, max_postings: int
) -> sparse.csr_array:
    """Left by right: each row's and each column's best k, in linear time by an inverted index."""
    search = partial(search_postings, k=k, max_postings=max_postings)
    rightward, leftward = parallel_map(search, (left, right), (right, left))
    return sparse.csr_array(rightward + leftward.T)


def search_postings(
    queries: sparse.csr_array, documents: sparse.csr_array, k: int, max_postings: int
) -> sparse.csr_array:
    """Each query's best k. It takes its terms from the rarest on, up to `max_postings` postings."""
    if not queries.nnz or not documents.nnz:
        return sparse.csr_array((queries.shape[0], documents.shape[0]), dtype=queries.dtype)
    frequency = documents.count_nonzero(axis=0)
    rarest_first = np.argsort(frequency, kind="stable")
    probes, index = queries[:, rarest_first], documents[:, rarest_first].T
    probes.sort_indices()
    read_before = np.concatenate([[0], frequency[rarest_first][probes.indices].cumsum()])
    row_starts = np.repeat(read_before[probes.indptr[:-1]], np.diff(probes.indptr))
    probes.data[read_before[:-1] - row_starts >= max_postings] = 0
    probes.eliminate_zeros()
    postings = sparse.csr_matrix(index)
    # The library holds the GIL, so one long call would stop every other stage, and Ctrl-C.
    blocks = _row_blocks(probes.shape[0], max_postings)
    found = [sp_matmul_topn(sparse.csr_matrix(probes[block]), postings, k) for block in blocks]
    return sparse.csr_array(sparse.vstack(found, "csr"))


class IVFIndex:
    """An inverted file: vectors in cells of up to `cell_size`, of which a search probes a few."""

    def __init__(self, vectors: Singles, members: Ints, cell_size: int) -> None:
        self.vectors, self.members = vectors, members
        self._cells = bisecting_kmeans(vectors, members, cell_size)
        means = [vectors[cell].mean(axis=0) for cell in self._cells]
        self._centroids = normalize(np.array(means, np.float32))

    def probe(self, queries: Ints, k: int) -> Ints:
        """The first k members of the cells that come nearest to being some query's best."""
        nearest = _nearest_to_any(self.vectors[queries], self._centroids)
        return np.concatenate([self._cells[cell] for cell in nearest])[:k]


def bisecting_kmeans(vectors: Singles, members: Ints, max_size: int) -> list[Ints]:
    """Clusters of at most `max_size`, which scikit-learn's `BisectingKMeans` cannot promise."""
    if len(members) <= max_size:
        return [np.sort(members)]
    points = vectors[members]
    points -= points.mean(axis=0)
    margins, size = _two_means(points), len(members)
    # No split is more uneven than 1 to 3, which also ends the recursion on equal points.
    cut = np.clip((margins > 0).sum(), -(-size // 4), 3 * size // 4)
    halves = np.split(members[top_indices(margins, size)], [cut])
    return [found for half in halves for found in bisecting_kmeans(vectors, half, max_size)]


def _two_means(centred: Singles, rounds: int = 10) -> Singles:
    """Each point's place along the line between two centroids, by Lloyd's algorithm.

    The points sum to zero, so both centroids lie along the sum of either cluster.
    """
    margins, size = centred @ centred[0], len(centred)
    first = margins > 0
    total = first.astype(centred.dtype) @ centred
    for _ in range(rounds):
        count = np.count_nonzero(first)
        if count in (0, size):
            break
        margins = centred @ total
        midpoint = total @ total * (1 / count - 1 / (size - count)) / 2
        moved = np.flatnonzero(first != (margins > midpoint))
        if not len(moved):
            break
        first[moved] ^= True
        total += np.where(first[moved], 1, -1).astype(centred.dtype) @ centred[moved]
    return margins


def _nearest_to_any(queries: Singles, vectors: Singles) -> Ints:
    """The vectors in order of how little they fall short of some query's best match."""
    margins = np.full(len(vectors), -np.inf, np.float32)
    for block in _row_blocks(len(queries), len(vectors)):
        similarity = queries[block] @ vectors.T
        similarity -= similarity.max(axis=1, keepdims=True)
        margins = np.maximum(margins, similarity.max(axis=0))
    return top_indices(margins, len(vectors))


def _row_blocks(rows: int, columns: int) -> list[slice]:
    height = max(1, BLOCK_CELLS // max(columns, 1))
    return [slice(start, min(start + height, rows)) for start in range(0, rows, height)]


def _top_pairs(score: BlockScores, k: int, blocks: list[slice]) -> Pairs:
    found = []
    for block in blocks:
        scores = score(block)
        rows, columns = top_cells(scores, k)
        found.append(Pairs(rows + block.start, columns, scores[rows, columns].astype(float)))
    return Pairs.concatenate(found)
