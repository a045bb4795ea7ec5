"""Passes over one player's decisions: upward for values, downward for reach.

Vectors have one entry for each sequence, laid out in the blocks of `abstractions.treeplex`. A kernel handles
blocks `first:stop`, so that threads can share blocks that do not depend on one another. Blocks exchange
numbers only through `Tree.roots`: going up, a block leaves its values there for its parent to collect; going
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
LEAST_LOCKED = 1e-18  # replaces a locked 0, as `ipm` needs x > 0; far too small to change a certificate


class Tree(NamedTuple):
    """The tables of a `Treeplex` as kernels read them, and the workspace that links its blocks."""

    blocks: Records
    decisions: Records  # with two more fields: `ahead`, the prefetch distance, and `locked`, if any set is
    entries: Ints
    roots: Floats  # for each entry into a block, its value (going up) or its reach (going down)
    locks: Floats


def trees_of(plex: Treeplex) -> tuple[Tree, Tree]:
    """Two copies of the tables: for downward passes, and for upward ones, which prefetch backward."""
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
    """A decision's entries of `vector`, with a row for each action and a lane for each information set."""
    return streamed(window(vector, decision.first, decision.width, decision.width), decision.ahead)


@inline
def parent_of(decision: Any, vector: Floats, tree: Tree) -> Grid:
    """The entries of `vector` at the sequences that lead to a decision's information sets, as one row."""
    if decision.parent == ENTRY:
        return window(tree.roots, decision.entry, 0, decision.width)
    return window(vector, decision.parent, 0, decision.width)


@routine
def ascend(tree: Tree, number: int, values: Floats) -> range:
    """Adds the values of a block's children to its sequences. Returns its decisions' rows, last first."""
    block = tree.blocks[number]
    for entry in range(block.first_child, block.stop_child):
        values[tree.entries[entry]] += tree.roots[entry]
    tree.roots[block.entry : block.entry + block.width] = 0.0
    return range(block.stop_row - 1, block.first_row - 1, -1)


@routine
def descend(tree: Tree, number: int, reach: Floats) -> range:
    """Copies the reach into a block from its parent. Returns the rows of its decisions, in order."""
    block = tree.blocks[number]
    for entry in range(block.entry, block.entry + block.width):
        tree.roots[entry] = reach[tree.entries[entry]]
    return range(block.first_row, block.stop_row)


@routine
def _equalise_locked(tree: Tree, decision: Any, values: Floats) -> None:
    """Gives every action of a locked information set the value of its locked mix, so none is preferred."""
    value, lock = actions_of(decision, values), actions_of(decision, tree.locks)
    for i in range(registers(decision.width)):
        mean = expectation(value, lock, decision.actions, i)
        for a in range(decision.actions):
            value[a, i] = where(lock[0, i] > 0.0, mean, value[a, i])


@routine
def impose(tree: Tree, decision: Any, plan: Floats) -> None:
    """Overwrites `plan` at a decision's locked information sets with their reach times the locked mix."""
    reach, lock = actions_of(decision, plan), actions_of(decision, tree.locks)
    above = parent_of(decision, plan, tree)
    for a in range(decision.actions):
        for i in range(registers(decision.width)):
            reach[a, i] = where(lock[a, i] > 0.0, above[0, i] * lock[a, i], reach[a, i])


@inline
def rising(tree: Tree, row: int, values: Floats) -> Any:
    """Decision `row`, ready for an upward pass: the actions of a locked set are given equal values."""
    decision = tree.decisions[row]
    if decision.locked:
        _equalise_locked(tree, decision, values)
    return decision


@inline
def mixer(weight: Grid, actions: int, i: int) -> tuple[Lanes, Lanes]:
    """Regret matching for register i of a decision's information sets. Returns (floor, scale).

    Action a has probability `maximum(weight[a, i], floor) * scale`. That is in proportion to the positive
    weights, or uniform where their sum is too small to divide by.
    """
    mass = repeat(0.0)
    for a in range(actions):
        mass += maximum(weight[a, i], 0.0)
    usable = mass > TINY
    return where(usable, 0.0, 1.0), 1.0 / where(usable, mass, actions)


@inline
def expectation(value: Grid, weight: Grid, actions: int, i: int) -> Lanes:
    """The expected value of the actions, when they are played in proportion to the positive weights."""
    floor, scale = mixer(weight, actions, i)
    mean = repeat(0.0)
    for a in range(actions):
        mean += maximum(weight[a, i], floor) * scale * value[a, i]
    return mean


@kernel
def best_response(first: int, stop: int, scratch: Floats, tree: Tree, values: Floats) -> None:
    """Replaces each sequence's utility by its value under best play from there on.

    values[s] += Σ max over the actions, for the information sets that follow s. `values[0]` ends as the value
    of the best response.
    """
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
    """Writes the realisation plan that plays in proportion to the positive `weights`.

    An information set with no positive weight plays uniformly. `plan[0]` must hold 1.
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
