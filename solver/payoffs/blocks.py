"""The payoff products of limit poker, from each board's small matrices."""

from collections.abc import Sequence

import numpy as np

from abstractions.poker.game import PokerGame
from abstractions.support.arrays import Floats
from solver.kernels.payoffs import payoff
from solver.kernels.simd.lanes import WIDTH
from solver.parallel.threads import ThreadPool


class BlockProducts:
    def __init__(self, game: PokerGame, pool: ThreadPool) -> None:
        self._game, self._pool = game, pool
        boards = game.payoff.boards
        self._schedule = pool.schedule(np.diff(game.block_offsets[0]) * (1 + boards["classes"][:, 1] / 25))
        pool.reserve(int((boards["classes"].max(axis=1) * (boards["lines"] + WIDTH)).max()))

    def multiply(self, products: Sequence[tuple[int, Floats, Floats]]) -> None:
        jobs = [(self._schedule, (self._game.payoff, *product)) for product in products]
        self._pool.down(payoff.utility, *jobs)

    def bound(self) -> float:
        """A bound on any leaf's row and column sums, and so on every entry of A."""
        bound = 0.0
        for betting, deal in self._game.boards():
            chances = deal.blocks()[0]
            bound = max(
                bound,
                abs(betting.chips).max(initial=0) * max(chances.sum(axis=0).max(), chances.sum(axis=1).max()),
            )
        return float(bound)

    @staticmethod
    def memory(game: PokerGame) -> int:
        blocks = sum(16 * deal.counts[0] * deal.counts[1] for _, deal in game.boards())
        return 2 * blocks + entry_bytes(game)

    @staticmethod
    def seconds(game: PokerGame) -> float:
        boards = [(betting, max(deal.counts)) for betting, deal in game.boards()]
        return 1e-9 * sum(
            betting.lines * betting.slots[0] * classes * (4 + 0.1 * classes) for betting, classes in boards
        )


def entry_bytes(game: PokerGame) -> int:
    """The bytes of the tables that link each treeplex block to its parent, and of the locks."""
    entries = sum(betting.lines * len(betting.roots) * sum(deal.counts) for betting, deal in game.boards())
    return 16 * (entries + sum(game.sequences) * game.locked)
