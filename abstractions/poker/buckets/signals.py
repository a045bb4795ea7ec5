"""The signal tree: all that one player can see, round by round, without the betting."""

from collections.abc import Sequence

import numpy as np

from abstractions.poker.chance.classes import IMPOSSIBLE
from abstractions.poker.chance.deals import DealTree
from abstractions.poker.rules.limit import Rules
from abstractions.support.arrays import Floats, Ints

PLAYER = 0  # both see the same tree


class SignalTree:
    """The tree of one player's *signals*: the classes of hand and board in the lossless game.

    A grouping of signals therefore treats all suits alike.

    Attributes, each with an array for each round and an entry for each signal:
        parent: the signal one round earlier; 0 in the first round.
        mass: its probability.
        equity: the chance of beating a random hand at the showdown, with a tie as half.
        ties: the chance of a tie there.
    """

    def __init__(self, rules: Rules) -> None:
        deals = self._deals = DealTree(rules, "lossless")
        self.last = rules.rounds - 1
        self.parent = [deals.parent_map(PLAYER, stage) for stage in range(rules.rounds)]
        wins, ties, losses = np.hstack([deal.results(PLAYER) for deal in deals.rounds[-1]])
        self.mass = self._totals(wins + ties + losses)
        self.equity, self.ties = (
            [total / mass for total, mass in zip(self._totals(each), self.mass, strict=True)]
            for each in (wins + ties / 2, ties)
        )

    def children(self, stage: int, signals: Ints) -> Ints:
        """The signals of the next round that follow any of `signals`."""
        return np.flatnonzero(np.isin(self.parent[stage + 1], signals))

    def histograms(self, stage: int, signals: Ints, following: Ints) -> Floats:
        """For each of the sorted `signals`, the probability that it moves to each bucket of the next round.

        `following` holds the bucket of each of `children(stage, signals)`.
        """
        children = self.children(stage, signals)
        rows = np.searchsorted(signals, self.parent[stage + 1][children])
        masses = np.zeros((len(signals), following.max() + 1))
        np.add.at(masses, (rows, following), self.mass[stage + 1][children])
        return masses / self.mass[stage][signals, None]

    def spread(self, buckets: Sequence[Ints]) -> list[Ints]:
        """Turns a bucket for each signal into a bucket for each real board and hand."""
        maps = (self._deals.class_map(PLAYER, stage) for stage in range(self.last + 1))
        return [
            np.where(signals == IMPOSSIBLE, IMPOSSIBLE, labels[signals])
            for signals, labels in zip(maps, buckets, strict=True)
        ]

    def _totals(self, amounts: Floats) -> list[Floats]:
        """Sums an amount for each last-round signal up the tree."""
        totals = [amounts]
        for parent in reversed(self.parent[1:]):
            totals.insert(0, np.bincount(parent, totals[0]).astype(np.float64))
        return totals


def alike(features: Floats) -> Ints:
    """Numbers the distinct rows of probabilities. Rows that differ only by rounding share a number."""
    return np.unique(features.round(11), axis=0, return_inverse=True)[1].ravel()
