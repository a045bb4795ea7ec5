"""Arithmetic on all of a board's decisions at once."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from abstractions.poker.betting.tree import Round
from abstractions.support.arrays import Floats, Ints
from solver.kernels.walk.decisions import TINY
from solver.kernels.walk.tables import Numbers
from solver.walk.layout import stored_slots


class DecisionSlots(NamedTuple):
    """The decisions of a round that have the same number of actions. Both have shape (actions, decisions)."""

    slots: Ints
    stored: Ints  # the same, counted among the slots that have weights


@lru_cache(maxsize=32)
def decision_slots(betting: Round, player: int) -> list[DecisionSlots]:
    """All the player's decisions in a round, except the waits."""
    firsts: dict[int, list[int]] = {}
    for decision in betting.decisions_of(player):
        if not decision.waits:
            firsts.setdefault(len(decision.actions), []).append(decision.first)
    slots = [np.add.outer(np.arange(actions), each) for actions, each in firsts.items()]
    return [DecisionSlots(each, np.searchsorted(stored_slots(betting, player), each)) for each in slots]


def proportions(weights: Numbers) -> Floats:
    """The probabilities that the engine makes of weights whose first axis is the actions of a decision."""
    mix: Floats = weights.astype(np.float64)
    totals = mix.sum(axis=0)
    if (unused := totals <= TINY).any():
        mix += unused
        totals += unused * len(mix)
    mix /= totals
    return mix
