"""One MPI process's part of a poker game: the trunk, which is every round but the last, and some last boards.

The subgames on those boards meet only in the trunk, so each may be solved on another machine.
"""

import copy
from functools import cached_property
from typing import Any

import numpy as np

from abstractions.poker.game import PokerGame
from abstractions.support.arrays import Floats


class PartialGame(PokerGame):
    """Its sequences are the trunk's and then those of the last round's deals `first:stop`, in order."""

    def __init__(self, whole: PokerGame, first: int, stop: int) -> None:
        for name, value in vars(whole).items():
            if not isinstance(getattr(PokerGame, name, None), cached_property):
                setattr(self, name, value)
        self._whole, self.deals = whole, copy.copy(whole.deals)
        self.deals.rounds = [*whole.deals.rounds[:-1], whole.deals.rounds[-1][first:stop]]

    @property
    def whole(self) -> Any:
        return self._whole


def cuts(work: Floats, parts: int) -> list[int]:
    """Where runs of deals with about equal `work` begin, and the end. None is empty unless it must be."""
    middles, count = np.cumsum(work) - work / 2, len(work)
    busy, edges = min(parts, count), [0]
    for left in range(busy, 0, -1):
        rest = work[edges[-1] :].sum()
        edge = int(np.searchsorted(middles, work.sum() - rest + rest / left))
        edges.append(min(max(edge, edges[-1] + 1), count - left + 1))
    return edges + [count] * (parts - busy)
