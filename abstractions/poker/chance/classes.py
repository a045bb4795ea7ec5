"""Hand classes: labellings of the hands in which those with one label are played alike.

A labelling has one integer for each hand, and `IMPOSSIBLE` for those that cannot be held.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from abstractions.poker.chance.board_hands import BoardHands
from abstractions.support.arrays import Floats, Ints

IMPOSSIBLE = -1


def split(classes: Ints, *marks: Ints | Floats) -> Ints:
    """Splits classes until their hands agree in every mark; numbers them in order of their first hand."""
    possible = classes != IMPOSSIBLE
    rows = np.ascontiguousarray(np.column_stack([classes, *marks])[possible], np.int64)
    _, firsts, groups = np.unique(rows.view(f"V{8 * rows.shape[1]}").ravel(), True, True)
    labels = np.full(len(classes), IMPOSSIBLE)
    labels[possible] = np.argsort(np.argsort(firsts))[groups]
    return labels


def orbits(live: NDArray[np.bool_], symmetries: Ints) -> tuple[Ints, Ints]:
    """Both players' classes of the `live` hands that `symmetries`, which are maps of hands, exchange."""
    first = symmetries.min(axis=0)
    numbers = np.cumsum(live & (first == np.arange(len(first))), axis=1, dtype=np.int16)
    labels = numbers.take(first, axis=1) * live - 1
    return labels[0], labels[1]


def count(classes: Ints) -> int:
    return int(classes.max()) + 1


def present(classes: Ints) -> Ints:
    """The classes that have a hand, in order."""
    return np.unique(classes[classes != IMPOSSIBLE])


def members(classes: Ints) -> Floats:
    """Which class each hand is in: shape (hands, classes present), of zeros and ones."""
    return (classes[:, None] == present(classes)).astype(np.float64)


def gathered(classes: Ints) -> tuple[Ints, Ints, Ints]:
    """The classes present, the hands sorted by class, and where each class begins among those."""
    hands = np.argsort(classes, kind="stable")[np.count_nonzero(classes == IMPOSSIBLE) :]
    labels, firsts = np.unique(classes[hands], return_index=True)
    return labels, hands, firsts


def representatives(classes: Ints) -> Ints:
    """The first hand of each class."""
    labels, firsts = np.unique(classes, return_index=True)
    return firsts[labels != IMPOSSIBLE]


def refine(first: Ints, second: Ints, board_hands: BoardHands) -> tuple[Ints, Ints]:
    """The coarsest exact classes inside the given ones, by colour refinement.

    At the end, all hands of a class meet the same weight of each of the opponent's classes, and win the same
    against it. Each class and each distinct weight stands as a random 64-bit number, so one sum compares them
    all, exactly but for a chance near 2⁻⁶⁴.
    """
    class_codes, weight_codes = _codes(len(first))
    weights = [
        weight_codes[np.unique(each, return_inverse=True)[1]] * (each > 0) for each in board_hands.weights
    ]
    while True:
        before = count(first), count(second)
        first = split(first, *board_hands.against(class_codes[second] * weights[1]))
        second = split(second, *board_hands.against(class_codes[first] * weights[0]))
        if (count(first), count(second)) == before:
            return first, second


@cache
def _codes(hands: int) -> Ints:
    return np.random.default_rng(0).integers(-(2**63), 2**63, (2, hands)) | 1
