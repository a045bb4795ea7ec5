"""The payoff products of a general game: by compressed sparse rows, or by BLAS where A is dense."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from abstractions.general.game import GeneralGame
from abstractions.support.arrays import Floats
from solver.kernels.payoffs import sparse
from solver.parallel.threads import ThreadPool

DENSE = 0.25  # the share of nonzeros from which BLAS is the quicker


class SparseProducts:
    def __init__(self, game: GeneralGame, pool: ThreadPool) -> None:
        A = game.payoff_matrix()
        self._pool, self._bound = pool, float(np.abs(A.data).max(initial=0.0))
        self._dense = A.toarray() if _is_dense(game) else None
        if self._dense is None:
            self._rows = _rows(A, 1.0), _rows(A.T.tocsr(), -1.0)
            self._schedules = [pool.schedule(2.0 + np.diff(rows.starts)) for rows in self._rows]

    def multiply(self, products: Sequence[tuple[int, Floats, Floats]]) -> None:
        if self._dense is None:
            jobs = [(self._schedules[p], (self._rows[p], plan, out)) for p, plan, out in products]
            self._pool.down(sparse.multiply, *jobs)
            return
        for player, plan, out in products:
            out[:] = -plan @ self._dense if player else self._dense @ plan

    def bound(self) -> float:
        return self._bound

    @staticmethod
    def memory(game: GeneralGame) -> int:
        """Counts three copies of A, the treeplexes, the labels and the tree."""
        nodes = 0 if game.tree is None else len(game.tree.parent)
        return 56 * game.nonzeros + 150 * sum(game.sequences) + 50 * nodes

    @staticmethod
    def seconds(game: GeneralGame) -> float:
        product = 0.4 * game.sequences[0] * game.sequences[1] if _is_dense(game) else 1.5 * game.nonzeros
        rows = sum(len(plex.decisions) for plex in game.treeplexes)
        return 1e-9 * (product + 6 * sum(game.sequences) + 60 * rows)


def _is_dense(game: GeneralGame) -> bool:
    return game.nonzeros >= DENSE * game.sequences[0] * game.sequences[1]


def _rows(matrix: Any, sign: float) -> sparse.Rows:
    return sparse.Rows(matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), sign * matrix.data)
