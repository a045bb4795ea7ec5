"""Each class of hands against ranges of the opponent, on one board or over all its runouts."""

import numpy as np

from abstractions.poker.game import PokerGame
from abstractions.poker.sorted_hands import sorted_hands
from abstractions.support.arrays import Floats, Ints, starts
from solver.kernels.payoffs import equity


class Ranges:
    """A deal is given by its round and its number in that round.

    Attributes:
        starts, parents: by player and round, `DealTree.class_starts` and `DealTree.parent_map`.
    """

    def __init__(self, game: PokerGame) -> None:
        deals, stages = game.deals, range(len(game.rounds))
        self.starts = [[deals.class_starts(player, stage) for stage in stages] for player in (0, 1)]
        self.parents = [[deals.parent_map(player, stage) for stage in stages] for player in (0, 1)]
        self._sorted_hands, self._hands = sorted_hands(deals, game.rounds), len(game.rules.deck.hands)
        self._first_blocks = starts([1, *map(len, deals.rounds)])[1:]
        self._ancestors = [_ancestors(parents) for parents in self.parents]
        firsts = [ancestors[self.starts[0][-1][:-1]] for ancestors in self._ancestors[0]]
        self._runouts = [  # by round, where each deal's descendants begin among those of the last
            np.searchsorted(np.searchsorted(edges, first, "right") - 1, np.arange(len(edges)))
            for edges, first in zip(self.starts[0], firsts, strict=True)
        ]

    def classes(self, player: int, stage: int, deal: int) -> slice:
        """A deal's classes among those of its round."""
        return slice(*self.starts[player][stage][deal : deal + 2].tolist())

    def on_board(self, player: int, stage: int, deal: int, reaches: Floats) -> Floats:
        """The probability of holding each class and meeting each range, and of then winning less losing.

        `reaches` has shape (ranges, the opponent's classes), and the result (2, ranges, classes).
        """
        rows = [np.arange(np.diff(self.starts[p][stage][deal : deal + 2])[0]) for p in (0, 1)]
        block = self._first_blocks[stage] + deal
        return self._meet(player, block, block + 1, rows, len(rows[player]), reaches)

    def over_runouts(self, player: int, stage: int, deal: int, reaches: Floats) -> Floats:
        """The same when the rest of the board is dealt."""
        first, stop = self._runouts[stage][deal : deal + 2]
        here = [self.classes(p, stage, deal) for p in (0, 1)]
        rows = [
            self._ancestors[p][stage][slice(*self.starts[p][-1][[first, stop]])] - here[p].start
            for p in (0, 1)
        ]
        blocks, count = self._first_blocks[-2], here[player].stop - here[player].start
        return self._meet(player, blocks + first, blocks + stop, rows, count, reaches)

    def _meet(
        self, player: int, first: int, stop: int, rows: list[Ints], count: int, reaches: Floats
    ) -> Floats:
        out, scratch = np.zeros((2, len(reaches), count)), np.empty(equity.scratch_size(self._hands))
        reaches = np.ascontiguousarray(reaches)
        equity.meet(first, stop, scratch, self._sorted_hands[player], player, tuple(rows), reaches, out)
        return out


def _ancestors(parents: list[Ints]) -> list[Ints]:
    """By round, the class that each class of the last round was in."""
    ancestors = [np.arange(len(parents[-1]))]
    for earlier in parents[:0:-1]:
        ancestors.insert(0, earlier[ancestors[0]])
    return ancestors
