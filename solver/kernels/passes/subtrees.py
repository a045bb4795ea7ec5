"""Sums over the subtree under each sequence, for the interior point on general games.

Each kernel works bottom-up. It computes one number for an information set from the entries of its actions,
and adds it to the entry of the sequence that leads there. The number is also left in `tree.roots`.
"""

from abstractions.support.arrays import Floats
from solver.kernels.jit import kernel
from solver.kernels.passes.treeplex import Tree, actions_of, ascend, parent_of
from solver.kernels.simd.grids import registers
from solver.kernels.simd.lanes import repeat


@kernel
def accumulate(first: int, stop: int, scratch: Floats, tree: Tree, values: Floats) -> None:
    """Replaces each entry of `values` by the sum over its sequence's subtree, itself included."""
    for number in range(stop - 1, first - 1, -1):
        for row in ascend(tree, number, values):
            decision = tree.decisions[row]
            value, above = actions_of(decision, values), parent_of(decision, values, tree)
            for i in range(registers(decision.width)):
                for a in range(decision.actions):
                    above[0, i] += value[a, i]


@kernel
def stiffen(first: int, stop: int, scratch: Floats, tree: Tree, curvature: Floats) -> None:
    """Adds to each sequence's curvature that of the information sets after it.

    A set's curvature is the least Σ curvature × dx² over its actions with Σ dx = 1, which is 1 / Σ (1 /
    curvature).
    """
    for number in range(stop - 1, first - 1, -1):
        for row in ascend(tree, number, curvature):
            decision = tree.decisions[row]
            value, above = actions_of(decision, curvature), parent_of(decision, curvature, tree)
            for i in range(registers(decision.width)):
                give = repeat(0.0)
                for a in range(decision.actions):
                    give += 1.0 / value[a, i]
                above[0, i] += 1.0 / give
