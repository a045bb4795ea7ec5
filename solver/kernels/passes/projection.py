"""The exact Euclidean projection onto a treeplex (Gilpin, Peña and Sandholm 2008).

The least squared distance under a sequence, as a function of its reach t, has a derivative that is increasing
and piecewise linear, with a knot wherever one more sequence below becomes positive. Derivatives add over the
information sets under a sequence, and their inverses add over the actions of an information set. Carrying the
knots up the tree shows which lie at t < 1. Those sequences are the support, and on it the problem is linear.
"""

from typing import Any, NamedTuple

import numpy as np

from abstractions.support.arrays import Floats, Ints
from abstractions.treeplex import ENTRY
from solver.kernels.jit import inline, kernel, routine
from solver.kernels.passes.treeplex import Tree

END, DROPPED = -1, -2


class Knots(NamedTuple):
    """The projection's workspace. Arrays have an entry for each sequence; knot j belongs to sequence j."""

    level: Floats  # the derivative at t = 0
    slope: Floats  # and its slope there
    position: Floats
    bend: Floats  # the change of slope at the knot
    head: Ints  # the first knot under the sequence
    link: Ints  # the next knot in the same list, END, or DROPPED outside the support
    order: Ints  # the knots of the current information set


def knots_for(size: int) -> Knots:
    """An uninitialised workspace for a treeplex of `size` sequences."""
    return Knots._make([*np.empty((4, size)), *np.empty((3, size), np.int64)])


@inline
def _parent(tree: Tree, decision: Any, i: int) -> int:
    """The sequence that leads to information set i of a decision."""
    return tree.entries[decision.entry + i] if decision.parent == ENTRY else decision.parent + i


@inline
def _sequences(decision: Any, i: int) -> range:
    """The sequences of the actions of information set i of a decision."""
    return range(decision.first + i, decision.first + decision.actions * decision.width, decision.width)


@routine
def _sort(order: Ints, position: Floats) -> None:
    """Sorts the knots in `order` by position. Shellsort needs no memory, and most lists are short."""
    gap = len(order)
    while gap > 1:
        gap = max(gap * 5 // 11, 1) if gap > 8 else 1
        for k in range(gap, len(order)):
            knot = order[k]
            while k >= gap and position[order[k - gap]] > position[knot]:
                order[k] = order[k - gap]
                k -= gap
            order[k] = knot


@routine
def _invert(order: Ints, knots: Knots, height: float) -> None:
    """Replaces f(u) = height + Σ bend × max(u - position, 0), with sorted knots, by its inverse."""
    slope, inverse, last = 0.0, 0.0, knots.position[order[0]]
    for knot in order:
        height += slope * (knots.position[knot] - last)
        slope, last = slope + knots.bend[knot], knots.position[knot]
        knots.position[knot], knots.bend[knot] = height, 1 / slope - inverse
        inverse = 1 / slope


@inline
def _begin(point: Floats, knots: Knots) -> None:
    """Starts each sequence j with the derivative of its own squared distance, t - point[j]."""
    for j in range(len(point)):
        knots.level[j], knots.slope[j], knots.head[j] = -point[j], 1.0, END


@routine
def _find_support(tree: Tree, point: Floats, knots: Knots) -> None:
    """Sets `knots.link` to DROPPED at the actions that the projection of `point` never plays."""
    _begin(point, knots)
    order = knots.order
    for row in range(len(tree.decisions) - 1, -1, -1):
        decision = tree.decisions[row]
        for i in range(decision.width):
            count, parent = 0, _parent(tree, decision, i)
            for j in _sequences(decision, i):
                knots.position[j], knots.bend[j], knots.link[j] = 0.0, knots.slope[j], knots.head[j]
                start, knot = count, j
                while knot != END:
                    order[count], knot, count = knot, knots.link[knot], count + 1
                _sort(order[start + 1 : count], knots.position)
                _invert(order[start:count], knots, knots.level[j])
            _sort(order[:count], knots.position)
            knots.level[parent] += knots.position[order[0]]
            _invert(order[:count], knots, 0.0)
            knots.slope[parent] += knots.bend[order[0]]
            for k in range(count - 1, 0, -1):
                if knots.position[order[k]] < 1:
                    knots.link[order[k]], knots.head[parent] = knots.head[parent], order[k]
                else:
                    knots.link[order[k]] = DROPPED


@inline
def _derivative(decision: Any, i: int, knots: Knots) -> tuple[float, float]:
    """The value at t = 0 and the slope of an information set's derivative, counting only the support."""
    give = offset = 0.0
    for j in _sequences(decision, i):
        if knots.link[j] != DROPPED:
            give += 1 / knots.slope[j]
            offset += knots.level[j] / knots.slope[j]
    return offset / give, 1 / give


@kernel
def project(tree: Tree, point: Floats, knots: Knots) -> None:
    """Overwrites `point`, a vector over sequences, with the nearest realisation plan."""
    _find_support(tree, point, knots)
    _begin(point, knots)
    for row in range(len(tree.decisions) - 1, -1, -1):
        decision = tree.decisions[row]
        for i in range(decision.width):
            level, slope = _derivative(decision, i, knots)
            knots.level[_parent(tree, decision, i)] += level
            knots.slope[_parent(tree, decision, i)] += slope
    point[0] = 1.0
    for decision in tree.decisions:
        for i in range(decision.width):
            level, slope = _derivative(decision, i, knots)
            reach = point[_parent(tree, decision, i)]
            for j in _sequences(decision, i):
                share = (level - knots.level[j] + slope * reach) / knots.slope[j]
                point[j] = max(share, 0.0) if reach > 0 and knots.link[j] != DROPPED else 0.0
