"""Both players' real hands on one board: which can be held, which can meet, and which wins."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from abstractions.poker.betting.actions import PokerRules
from abstractions.poker.cards.deck import Board
from abstractions.poker.cards.ranking import strengths
from abstractions.support.arrays import Floats, Ints


def live_hands(rules: PokerRules, boards: Ints) -> NDArray[np.bool_]:
    """Whether each player can hold each hand on each board: shape (boards, players, hands).

    A hand cannot be held if it is outside the range, or shares a card with the board or with every hand
    that the opponent has there.
    """
    deck = rules.deck
    held = np.repeat(deck.apart(boards)[:, None], 2, axis=1)
    if rules.weights is None:
        return held
    held &= np.array(rules.weights) > 0
    opposing = held[:, ::-1]
    if opposing.sum(axis=2).min() > 2 * len(deck):  # more hands than two cards can block
        return held
    cards = np.zeros((len(deck.hands), len(deck)), np.float32)
    np.put_along_axis(cards, deck.hands, 1, axis=1)
    blocked = opposing @ cards @ cards.T - (deck.hole_cards - 1) * opposing
    return held & (blocked < opposing.sum(axis=2, keepdims=True))


class BoardHands:
    """Both players' hands on one board. Arrays have an entry for each hand of the deck."""

    def __init__(
        self, rules: PokerRules, board: Board, showdown: bool, live: NDArray[np.bool_] | None = None
    ) -> None:
        self.deck, self.showdown, self._rules, self._board = rules.deck, showdown, rules, board
        live = live_hands(rules, np.array([board], np.int64))[0] if live is None else live
        self._live = np.packbits(live, axis=1)  # a flop has thousands of boards

    @property
    def live(self) -> NDArray[np.bool_]:
        """By player, whether the hand can be held. See `live_hands`."""
        return np.unpackbits(self._live, axis=1, count=len(self.deck.hands)).view(np.bool_)

    @property
    def weights(self) -> list[Floats]:
        """By player, numbers up to 1 in proportion to how often the hand is dealt."""
        if self._rules.weights is None:
            return list(self.live.astype(np.float64))
        return [live * (each / each.max()) for live, each in zip(self.live, self._rules.weights, strict=True)]

    @cached_property
    def levels(self) -> Ints:
        """The hand's place in the order of the showdown, from the weakest. All 0 before the last round."""
        levels = np.zeros(len(self.deck.hands), np.int16)
        if self.showdown:
            apart = self.deck.apart(np.array(self._board, np.int64))
            strength = strengths(self.deck, self._board, self._rules.ranking)[apart]
            levels[apart] = np.unique(strength, return_inverse=True)[1]
        return levels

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
        masks = (1 << self.deck.hands).sum(axis=1)
        meet = ((masks[first, None] & masks[second]) == 0).astype(np.int8)
        if not self.showdown:
            return meet[None]
        levels = self.levels
        return np.array([meet, meet * np.sign(levels[first, None] - levels[second]).astype(np.int8)])
