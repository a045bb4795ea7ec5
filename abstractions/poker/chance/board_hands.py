"""Both players' real hands on one board: which can be held, which can meet, and which wins."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from abstractions.poker.betting.actions import PokerRules
from abstractions.poker.cards.deck import Board
from abstractions.poker.cards.ranking import strengths
from abstractions.support.arrays import Floats, Ints


class BoardHands:
    """Arrays have an entry for each hand of the deck.

    Attributes:
        levels: the hand's place in the order of the showdown. All 0 before the last round.
        weights: by player, in proportion to how often it is dealt. They are 0 for a hand that the board, or
            all of the opponent's range, makes impossible.
    """

    def __init__(self, rules: PokerRules, board: Board, showdown: bool) -> None:
        deck = self.deck = rules.deck
        self.showdown, apart = showdown, deck.apart(np.array(board, np.int64))
        self.levels: Ints = np.zeros(len(apart), np.int64)
        if showdown:
            self.levels[apart] = np.unique(strengths(deck, board, rules.ranking)[apart], return_inverse=True)[
                1
            ]
        self.weights: list[Floats] = [apart.astype(np.float64)] * 2
        if rules.weights is not None:
            held = [apart * (weights / weights.max()) for weights in rules.weights]
            self.weights = [held[p] * (self.against(1 * (held[1 - p] > 0))[0] > 0) for p in (0, 1)]

    def against(self, amounts: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """For each hand, the sum of `amounts` over those that it can meet, and the same signed by who wins.

        This takes time in proportion to the hands: it sums by level and by card, and takes out those that
        share a card. `amounts` may have further axes.
        """
        hands, whole = self.deck.hands, len(self.deck)
        table = np.zeros((self.levels.max() + 2, whole + 1, *amounts.shape[1:]), amounts.dtype)
        for cards in (*hands.T, np.full(len(hands), whole)):
            np.add.at(table, (self.levels + 1, cards), amounts)
        table = table.cumsum(axis=0)
        below, upto, every = (
            table[level, whole] - sum(table[level, cards] for cards in hands.T)
            for level in (self.levels, self.levels + 1, -1)
        )
        twice = (self.deck.hole_cards - 1) * amounts  # the same two cards were taken out for each of them
        return every + twice, below + upto - every

    def outcomes(self, first: Ints, second: Ints) -> NDArray[np.int8]:
        """Over pairs of these hands: 1 where they can meet, and at a showdown also the sign of the result."""
        meet = ((self._masks[first, None] & self._masks[second]) == 0).astype(np.int8)
        if not self.showdown:
            return meet[None]
        levels = self.levels.astype(np.int16)
        return np.array([meet, meet * np.sign(levels[first, None] - levels[second]).astype(np.int8)])

    @cached_property
    def _masks(self) -> Ints:
        return (1 << self.deck.hands).sum(axis=1)
