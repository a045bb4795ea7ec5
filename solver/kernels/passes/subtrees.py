"""Measures of the subtree under each sequence, for the interior point on general games.

Each kernel adds an information set's measure to the sequence that leads to it, and leaves it in `tree.roots`.
"""

from abstractions.support.arrays import Floats
from solver.kernels.jit import kernel
from solver.kernels.passes.treeplex import Tree, actions_of, ascend, parent_of
from solver.kernels.simd.grids import registers
from solver.kernels.simd.lanes import repeat


@kernel
def accumulate(first: int, stop: int, scratch: Floats, tree: Tree, values: Floats) -> None:
    """A set measures the sum of its actions."""
    for number in range(stop - 1, first - 1, -1):
        for row in ascend(tree, number, values):
            decision = tree.decisions[row]
            value, above = actions_of(decision, values), parent_of(decision, values, tree)
            for i in range(registers(decision.width)):
                for a in range(decision.actions):
                    above[0, i] += value[a, i]


@kernel
def stiffen(first: int, stop: int, scratch: Floats, tree: Tree, curvature: Floats) -> None:
    """A set measures the least Σ curvature × dx² with Σ dx = 1, which is 1 / Σ (1 / curvature)."""
    for number in range(stop - 1, first - 1, -1):
        for row in ascend(tree, number, curvature):
            decision = tree.decisions[row]
            value, above = actions_of(decision, curvature), parent_of(decision, curvature, tree)
            for i in range(registers(decision.width)):
                give = repeat(0.0)
                for a in range(decision.actions):
                    give += 1.0 / value[a, i]
                above[0, i] += 1.0 / give
