"""A push-fold strategy as players read it: a 13 × 13 chart for each seat."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from abstractions.general.push_fold import ACTIONS, PUSH_FOLD
from abstractions.poker.cards.deck import RANKS, SUITS, Deck
from abstractions.poker.cards.preflop import starting_hands
from abstractions.support.arrays import Floats
from solver.strategy.strategy import GeneralStrategy

SIDE = len(RANKS)
TITLES = "Small blind pushes", "Big blind calls"


class Chart(NamedTuple):
    """One seat's play. Hands come row by row from the aces, with suited hands above the diagonal."""

    title: str
    hands: Sequence[str]
    frequency: Floats  # with which each hand pushes or calls
    share: float  # the same, over all 1,326 combinations


def charts(strategy: GeneralStrategy) -> list[Chart]:
    """The charts of the small blind and of the big blind. Any other game has none."""
    game = strategy.game()
    if game.source != PUSH_FOLD:
        return []
    hands, numbers = starting_hands(Deck(RANKS, len(SUITS), 2))
    for sets, actions in zip(game.players, ACTIONS, strict=True):  # a file may claim any source
        if list(sets.labels) != hands or np.any(sets.counts != len(actions)):
            return []
    plays = (mix[2::2] for mix in strategy.behaviour)
    return [
        Chart(title, hands, each, float(each[numbers].mean()))
        for title, each in zip(TITLES, plays, strict=True)
    ]
