"""GameShrink (Gilpin and Sandholm 2007): merges the isomorphic siblings of the signal tree."""

import numpy as np

from abstractions.poker.buckets.signals import SignalTree, alike
from abstractions.support.arrays import Ints


def gameshrink(tree: SignalTree) -> list[Ints]:
    """A bucket for each signal. The children of merged signals become siblings, and may merge in turn."""
    buckets = [np.zeros(1, np.int64)]
    for parent, shape in zip(tree.parent, _shapes(tree), strict=True):
        buckets.append(alike(np.column_stack([buckets[-1][parent], shape])))
    return buckets[1:]


def _shapes(tree: SignalTree) -> list[Ints]:
    """A number for each signal, the same for isomorphic subtrees.

    Leaves are isomorphic if they win, tie and lose equally often. Other signals are if their children can be
    matched one to one, which is to say that they have equally many of each shape.
    """
    shapes = [alike(np.column_stack([tree.equity[-1], tree.ties[-1]]))]
    for stage in reversed(range(tree.last)):
        shapes.insert(0, alike(tree.histograms(stage, np.arange(len(tree.mass[stage])), shapes[0])))
    return shapes
