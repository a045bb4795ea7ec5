"""Where each weight of a poker game is kept.

A player has one flat array. It holds the boards in the game's order, each as a block of shape
(actions, lines, width). The actions are the round's slots without its waits, and the width is the number
of the board's classes, rounded up to a multiple of eight. What the padding holds means nothing.
"""

from functools import cached_property

import numpy as np

from abstractions.poker.betting.tree import Round
from abstractions.poker.game import PokerGame
from abstractions.support.arrays import Floats, Ints, starts
from solver.kernels.simd.vectors import LENGTH
from solver.kernels.walk.tables import Numbers
from solver.parallel.threads import aligned


def padded(count: Ints | int) -> Ints:
    return np.add(count, np.negative(count) % LENGTH)


def stored_slots(betting: Round, player: int) -> Ints:
    """The slots of a round that have weights, in order."""
    stored = np.ones(betting.slots[player], bool)
    stored[[each.first for each in betting.decisions_of(player) if each.waits]] = False
    return np.flatnonzero(stored)


class Layout:
    """Boards are numbered from 1 as in `game.boards()`. Board 0 stands before the deal, and has no weights.

    Attributes:
        deals: by board, with None for board 0.
        stages: by board, its round; -1 for board 0.
        classes, widths: shape (boards, players).
        slots: by round and player, `stored_slots`.
        starts: shape (boards + 1, players): where each board's block begins, and the end.
    """

    def __init__(self, game: PokerGame) -> None:
        self.game, self.deals = game, [None, *(deal for _, deal in game.boards())]
        self.stages = np.repeat(np.arange(-1, len(game.rounds)), [1, *map(len, game.deals.rounds)])
        self.classes = np.array([deal.counts if deal else (1, 1) for deal in self.deals])
        self.widths = padded(self.classes)
        self.slots = [[stored_slots(betting, player) for player in (0, 1)] for betting in game.rounds]
        strips = [
            [len(each) * betting.lines for each in pair]
            for betting, pair in zip(game.rounds, self.slots, strict=True)
        ]
        sizes = np.array([*strips, (0, 0)])[self.stages] * self.widths
        self.starts = np.column_stack([starts(sizes[:, player]) for player in (0, 1)])

    @property
    def sizes(self) -> tuple[int, int]:
        """The length of each player's array."""
        return int(self.starts[-1, 0]), int(self.starts[-1, 1])

    @property
    def trunk_sizes(self) -> tuple[int, int]:
        """The part of each array that comes before the last round."""
        first, second = self.starts[self.boards_of(len(self.game.rounds) - 1).start].tolist()
        return first, second

    @cached_property
    def parents(self) -> Ints:
        """By board, the one that it follows."""
        numbers = {deal: number for number, deal in enumerate(self.deals)}
        return np.array([numbers[deal.parent] if deal else 0 for deal in self.deals])

    def boards_of(self, stage: int) -> range:
        return range(*np.searchsorted(self.stages, [stage, stage + 1]).tolist())

    def zeros(self, number_type: type[np.floating]) -> tuple[Numbers, Numbers]:
        """An array for each player. Its pages take memory only once they are written."""
        size = np.dtype(number_type).itemsize
        first, second = (aligned(count * size // 8).view(number_type) for count in self.sizes)
        return first, second

    def block(self, weights: Numbers, player: int, board: int) -> Numbers:
        """A view of one board's weights, with shape (stored slots, lines, classes)."""
        lines, (start, stop) = (
            self.game.rounds[self.stages[board]].lines,
            self.starts[board : board + 2, player],
        )
        block = weights[start:stop].reshape(-1, lines, self.widths[board, player])
        return block[:, :, : self.classes[board, player]]

    def pack(self, vector: Floats, player: int, weights: Numbers) -> None:
        """Copies a vector over the game's sequences into `weights`."""
        for board in range(1, len(self.deals)):
            rows = self._sequences(vector, player, board)[self.slots[self.stages[board]][player]]
            self.block(weights, player, board)[:] = rows

    def unpack(self, weights: Numbers, player: int) -> Floats:
        """The reverse. The empty sequence and the waits get a weight of 1."""
        vector = np.ones(self.game.sequences[player])
        for board in range(1, len(self.deals)):
            slots = self.slots[self.stages[board]][player]
            self._sequences(vector, player, board)[slots] = self.block(weights, player, board)
        return vector

    def _sequences(self, vector: Floats, player: int, board: int) -> Floats:
        start, stop = self.game.block_offsets[player][board : board + 2]
        shape = -1, self.classes[board, player], self.game.rounds[self.stages[board]].lines
        return vector[start:stop].reshape(shape).swapaxes(1, 2)
