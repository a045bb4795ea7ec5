"""Counterfactual regret minimisation: regret matching at every information set."""

from abstractions.support.arrays import Floats
from solver.kernels.jit import kernel
from solver.kernels.passes.treeplex import (
    Tree,
    actions_of,
    ascend,
    descend,
    expectation,
    impose,
    mixer,
    parent_of,
    rising,
)
from solver.kernels.simd.grids import registers
from solver.kernels.simd.lanes import maximum, where


@kernel
def update(
    first: int,
    stop: int,
    scratch: Floats,
    tree: Tree,
    values: Floats,
    mix: Floats,
    regrets: Floats,
    keep: tuple[float, float],
) -> None:
    """Adds the regrets of playing in proportion to `mix`, then scales those above and below 0 by `keep`.

    `values` comes with the utilities and leaves with the counterfactual values. `mix` may be `regrets`.
    """
    for number in range(stop - 1, first - 1, -1):
        for row in ascend(tree, number, values):
            decision = rising(tree, row, values)
            value, weight, regret = (
                actions_of(decision, values),
                actions_of(decision, mix),
                actions_of(decision, regrets),
            )
            above = parent_of(decision, values, tree)
            for i in range(registers(decision.width)):
                mean = expectation(value, weight, decision.actions, i)
                for a in range(decision.actions):
                    total = regret[a, i] + (value[a, i] - mean)
                    regret[a, i] = total * where(total > 0.0, keep[0], keep[1])
                above[0, i] += mean


@kernel
def predict(
    first: int, stop: int, scratch: Floats, tree: Tree, values: Floats, mix: Floats, regrets: Floats
) -> None:
    """Sets `mix` to the regrets plus those that utilities `values` would add, given the new play below."""
    for number in range(stop - 1, first - 1, -1):
        for row in ascend(tree, number, values):
            decision = rising(tree, row, values)
            value, weight, regret = (
                actions_of(decision, values),
                actions_of(decision, mix),
                actions_of(decision, regrets),
            )
            above = parent_of(decision, values, tree)
            for i in range(registers(decision.width)):
                mean = expectation(value, weight, decision.actions, i)
                for a in range(decision.actions):
                    weight[a, i] = regret[a, i] + (value[a, i] - mean)
                above[0, i] += expectation(value, weight, decision.actions, i)


@kernel
def advance(
    first: int,
    stop: int,
    scratch: Floats,
    tree: Tree,
    mix: Floats,
    plan: Floats,
    average: Floats,
    share: float,
) -> None:
    """Adds `share` of `plan` to `average`, then replaces it by the plan of `mix`."""
    for number in range(first, stop):
        for row in descend(tree, number, plan):
            decision = tree.decisions[row]
            weight, reach, total = (
                actions_of(decision, mix),
                actions_of(decision, plan),
                actions_of(decision, average),
            )
            above = parent_of(decision, plan, tree)
            for i in range(registers(decision.width)):
                floor, scale = mixer(weight, decision.actions, i)
                for a in range(decision.actions):
                    total[a, i] += share * reach[a, i]
                    reach[a, i] = above[0, i] * (maximum(weight[a, i], floor) * scale)
            if decision.locked:
                impose(tree, decision, plan)
