"""Passes over a player's decisions: upward for values, downward for reach.

A kernel takes a range of blocks, so that threads can share a level. Blocks meet only through `roots`, which
holds a number for each entry: going up, a block leaves its values there for its parent to collect; going
down, it copies its reach there from the parent's sequences.
"""

from typing import Any, NamedTuple

import numpy as np

from abstractions.support.arrays import Floats, Ints, Records
from abstractions.treeplex import DECISION, ENTRY, FREE, Treeplex
from solver.kernels.jit import inline, kernel, routine
from solver.kernels.simd.grids import AHEAD, Grid, registers, streamed, window
from solver.kernels.simd.lanes import Lanes, maximum, repeat, where

TINY = 1e-300
LEAST_LOCKED = 1e-18  # in place of a locked 0: too small for a certificate to see, and it leaves an interior


class Tree(NamedTuple):
    """The tables of a `Treeplex`, and the workspace through which its blocks meet."""

    blocks: Records
    decisions: Records  # with `ahead`, how far on to prefetch, and `locked`, whether any of its sets is
    entries: Ints
    roots: Floats
    locks: Floats


def trees_of(plex: Treeplex) -> tuple[Tree, Tree]:
    """A tree for downward passes, and one for upward passes, which prefetch the other way."""
    tables = np.zeros((2, len(plex.decisions)), [*DECISION.descr, ("ahead", np.int64), ("locked", np.int64)])
    tables[list(DECISION.fields or ())], tables["ahead"] = plex.decisions, [[AHEAD], [-AHEAD]]
    locks = np.where(plex.locks == FREE, FREE, np.maximum(plex.locks, LEAST_LOCKED))
    if len(locks):
        tables["locked"] = np.logical_or.reduceat(locks != FREE, plex.decisions["first"])
    roots = np.zeros(len(plex.entries))
    down, up = (Tree(plex.blocks, table, plex.entries, roots, locks) for table in tables)
    return down, up


@inline
def actions_of(decision: Any, vector: Floats) -> Grid:
    """A decision's sequences: a row for each action, across its information sets."""
    return streamed(window(vector, decision.first, decision.width, decision.width), decision.ahead)


@inline
def parent_of(decision: Any, vector: Floats, tree: Tree) -> Grid:
    """The sequences that lead to a decision's information sets, as one row."""
    if decision.parent == ENTRY:
        return window(tree.roots, decision.entry, 0, decision.width)
    return window(vector, decision.parent, 0, decision.width)


@routine
def ascend(tree: Tree, number: int, values: Floats) -> range:
    """Collects the children's values into a block, and gives its decisions from last to first."""
    block = tree.blocks[number]
    for entry in range(block.first_child, block.stop_child):
        values[tree.entries[entry]] += tree.roots[entry]
    tree.roots[block.entry : block.entry + block.width] = 0.0
    return range(block.stop_row - 1, block.first_row - 1, -1)


@routine
def descend(tree: Tree, number: int, reach: Floats) -> range:
    """Fetches the reach with which a block is entered, and gives its decisions from first to last."""
    block = tree.blocks[number]
    for entry in range(block.entry, block.entry + block.width):
        tree.roots[entry] = reach[tree.entries[entry]]
    return range(block.first_row, block.stop_row)


@routine
def level(tree: Tree, decision: Any, values: Floats) -> None:
    """Gives all actions of a locked set the value of its mix. Then no way of choosing among them matters."""
    value, lock = actions_of(decision, values), actions_of(decision, tree.locks)
    for i in range(registers(decision.width)):
        mean = expectation(value, lock, decision.actions, i)
        for a in range(decision.actions):
            value[a, i] = where(lock[0, i] > 0.0, mean, value[a, i])


@routine
def impose(tree: Tree, decision: Any, plan: Floats) -> None:
    """Makes the locked sets play their mix."""
    reach, lock = actions_of(decision, plan), actions_of(decision, tree.locks)
    above = parent_of(decision, plan, tree)
    for a in range(decision.actions):
        for i in range(registers(decision.width)):
            reach[a, i] = where(lock[a, i] > 0.0, above[0, i] * lock[a, i], reach[a, i])


@inline
def rising(tree: Tree, row: int, values: Floats) -> Any:
    """A decision of an upward pass, with its locked sets levelled."""
    decision = tree.decisions[row]
    if decision.locked:
        level(tree, decision, values)
    return decision


@inline
def mixer(weight: Grid, actions: int, i: int) -> tuple[Lanes, Lanes]:
    """(floor, scale) such that action a has probability `maximum(weight[a, i], floor) * scale`.

    That is in proportion to the positive weights, or even where they are too small to divide by.
    """
    mass = repeat(0.0)
    for a in range(actions):
        mass += maximum(weight[a, i], 0.0)
    usable = mass > TINY
    return where(usable, 0.0, 1.0), 1.0 / where(usable, mass, actions)


@inline
def expectation(value: Grid, weight: Grid, actions: int, i: int) -> Lanes:
    """The mean of the actions' values under the mix that `mixer` makes of `weight`."""
    floor, scale = mixer(weight, actions, i)
    mean = repeat(0.0)
    for a in range(actions):
        mean += maximum(weight[a, i], floor) * scale * value[a, i]
    return mean


@kernel
def best_response(first: int, stop: int, scratch: Floats, tree: Tree, values: Floats) -> None:
    """Turns utilities into the values of best play after each sequence; `values[0]` is the game's."""
    for number in range(stop - 1, first - 1, -1):
        for row in ascend(tree, number, values):
            decision = rising(tree, row, values)
            value, above = actions_of(decision, values), parent_of(decision, values, tree)
            for i in range(registers(decision.width)):
                best = value[0, i]
                for a in range(1, decision.actions):
                    best = maximum(best, value[a, i])
                above[0, i] += best


@kernel
def normalise(first: int, stop: int, scratch: Floats, tree: Tree, weights: Floats, plan: Floats) -> None:
    """The plan that mixes in proportion to the positive weights, and evenly where there are none.

    `plan[0]` must hold 1.
    """
    for number in range(first, stop):
        for row in descend(tree, number, plan):
            decision = tree.decisions[row]
            weight, reach = actions_of(decision, weights), actions_of(decision, plan)
            above = parent_of(decision, plan, tree)
            for i in range(registers(decision.width)):
                floor, scale = mixer(weight, decision.actions, i)
                for a in range(decision.actions):
                    reach[a, i] = above[0, i] * (maximum(weight[a, i], floor) * scale)
            if decision.locked:
                impose(tree, decision, plan)
