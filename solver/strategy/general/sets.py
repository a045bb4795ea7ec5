"""Arithmetic by information set, on vectors over one player's sequences in source order."""

import numpy as np

from abstractions.general.tree import NO_PARENT, Infosets, along_paths
from abstractions.support.arrays import Floats, starts


def by_set(combine: np.ufunc, sets: Infosets, vector: Floats) -> Floats:
    """Reduces `vector` over each information set's actions, with `np.add` or `np.maximum`, say."""
    return combine.reduceat(vector, starts(sets.counts, 1)[:-1])


def spread(sets: Infosets, values: Floats, root: float) -> Floats:
    """Turns a value for each set into one for each sequence. The empty sequence gets `root`."""
    return np.append(root, np.repeat(values, sets.counts))


def normalised(sets: Infosets, weights: Floats) -> Floats:
    """Probabilities in proportion to the weights, and uniform where a set's weights are all zero."""
    mix = np.maximum(weights, 0.0) + 0.0  # and no negative zero
    mix[0] = 1
    mix += spread(sets, by_set(np.add, sets, mix), 1) == 0
    return mix / spread(sets, by_set(np.add, sets, mix), 1)


def reaches(sets: Infosets, behaviour: Floats) -> Floats:
    """The player's own reach of each set: the product of their probabilities on the way to it."""
    above = np.append(NO_PARENT, np.repeat(sets.parents, sets.counts))
    return np.asarray(along_paths(above, behaviour, np.multiply)[sets.parents])


def describe(sets: Infosets, player: int, number: int) -> str:
    """Names a set for a message, as in `player 1's information set 3 ('King')`."""
    label = sets.labels[number]
    return f"player {player + 1}'s information set {number + 1}" + (f" ({label[:120]!r})" if label else "")
