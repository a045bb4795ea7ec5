"""The payoff products of poker with many hands or few lines, by sweeping the hands in order of strength."""

from collections.abc import Sequence

import numpy as np

from abstractions.poker.game import PokerGame
from abstractions.support.arrays import Floats
from solver.kernels.payoffs import showdown
from solver.parallel.threads import ThreadPool
from solver.payoffs.blocks import entry_bytes


class ShowdownProducts:
    def __init__(self, game: PokerGame, pool: ThreadPool) -> None:
        self._game, self._pool, self._sorted_hands = game, pool, game.sorted_hands
        self._schedule = pool.schedule(np.array([0, *_nanoseconds(game)]))
        pool.reserve(showdown.scratch_size(max(sum(deal.counts) for _, deal in game.boards())))

    @staticmethod
    def is_suitable(game: PokerGame) -> bool:
        """Whether the sweep pays and is accurate here.

        It handles card removal by subtraction, which loses digits if the two ranges mostly block each other.
        """
        if game.lossy or (game.rules.deck.hole_cards == 1 and len(game.rounds[-1].roots) == 1):
            return False
        return not game.mostly_blocked

    def multiply(self, products: Sequence[tuple[int, Floats, Floats]]) -> None:
        jobs = [
            (self._schedule, (self._sorted_hands[player], player, plan, out))
            for player, plan, out in products
        ]
        self._pool.down(showdown.utility, *jobs)

    def bound(self) -> float:
        """No entry exceeds the stakes times a class's weight times all the opponent's."""
        first = self._sorted_hands[0]
        heaviest = np.add.reduceat(first.hands["weight"], first.edges[1:-1, 1]).max()
        return float(self._game.stakes * first.masses.max() * heaviest)

    @staticmethod
    def memory(game: PokerGame) -> int:
        return entry_bytes(game) + sum(200 * len(game.rules.deck.hands) for _ in game.boards())

    @staticmethod
    def seconds(game: PokerGame) -> float:
        threads = 1 + (len(game.deals.rounds[-1]) > 1)
        return 3e-9 / threads * (sum(_nanoseconds(game)) + sum(game.sequences))


def _nanoseconds(game: PokerGame) -> list[float]:
    """The estimated time of one product on each board."""
    return [
        len(betting.leaves)
        * betting.lines
        * (sum(deal.counts) + 0.3 * np.count_nonzero(deal.canonical_boards[0].board_hands.weights[0]))
        for betting, deal in game.boards()
    ]
