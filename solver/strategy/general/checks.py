"""Checks on a general game's arrays from a `.saddle` file, since kernels index them unchecked."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from abstractions import InputError
from abstractions.general.tree import CHANCE, LEAF, NO_PARENT, GameTree, Infosets, along_paths
from abstractions.support.arrays import Floats, Ints, starts
from solver.strategy.general.sets import by_set, describe
from solver.strategy.probabilities import TOLERANCE


def require_all(right: NDArray[np.bool_], what: str, rule: str) -> None:
    """Refuses the first item for which `right` is false, with a message such as "Node 3 must …"."""
    if not right.all():
        raise InputError(f"{what} {right.argmin() + 1} {rule}.")


def check_sets(sets: Infosets) -> None:
    """Checks lengths and index ranges. `GeneralGame` later checks that the sets form a tree."""
    size = len(sets.actions)
    if not len(sets.parents) == len(sets.counts) == len(sets.labels):
        raise InputError("There must be as many parents and counts as labels.")
    require_all((sets.counts >= 1) & (sets.counts <= size), "Information set", f"needs 1 to {size} actions")
    if sets.counts.sum() != size or (sets.ids is not None and len(sets.ids) != size):
        raise InputError(f"The counts call for {sets.counts.sum()} actions, each with a label and any id.")
    known = (sets.parents >= 0) & (sets.parents <= size)
    require_all(known, "Information set", f"must follow one of the sequences 0 to {size}")


def check_behaviour(sets: Infosets, player: int, mix: Floats) -> None:
    """Checks that `mix` holds a probability distribution for each information set."""
    if len(mix) != len(sets.actions) + 1 or mix[0] != 1:
        raise InputError(f"The behaviour must be a one, followed by {len(sets.actions)} probabilities.")
    with np.errstate(all="ignore"):
        right = (by_set(np.minimum, sets, mix) >= 0) & (abs(by_set(np.add, sets, mix) - 1) <= TOLERANCE)
    if not right.all():
        number = int(right.argmin())
        first, stop = starts(sets.counts, 1)[number : number + 2]
        raise InputError(
            f"The probabilities of {describe(sets, player, number)} are "
            f"{mix[first:stop][:10].tolist()}, but must be at least zero and sum to one."
        )


def check_tree(tree: GameTree, players: Sequence[Infosets]) -> None:
    """Checks that the nodes form a tree in preorder that fits the players' information sets."""
    parent, owner, infoset, chance, payoff, outcomes = tree
    size = len(parent)
    if not size or any(len(column) != size for column in (owner, infoset, chance, payoff)):
        raise InputError("Its arrays must be of one length, and not empty.")
    earlier = np.append(parent[0] == NO_PARENT, (parent[1:] >= 0) & (parent[1:] < np.arange(1, size)))
    require_all(earlier, "Node", "must come after its parent, and only the first has none")
    require_all(_in_preorder(parent), "Node", "is out of preorder")
    require_all((owner >= 0) & (owner <= LEAF), "Node", f"must have an owner from 0 to {LEAF}")
    require_all(np.isfinite(payoff), "Node", "must have a finite payoff")
    require_all((chance >= 0) & (chance <= 1 + TOLERANCE), "Node", "must have a probability from 0 to 1")
    children = np.bincount(parent[1:], minlength=size)
    require_all((children == 0) == (owner == LEAF), "Node", "must have children unless it is a leaf")
    labelled = (infoset >= 0) & (infoset <= len(outcomes) - children)
    require_all((owner != CHANCE) | labelled, "Node", "must have a label for each move of chance")
    for player, sets in enumerate(players):
        actions = np.append(sets.counts, 0)[np.clip(infoset, -1, len(sets.counts))]
        rule = "must have a child for each action of its information set"
        require_all((owner != player) | (children == actions), "Node", rule)


def _in_preorder(parent: Ints) -> NDArray[np.bool_]:
    """Whether each node's parent is the last node before it that is one move less deep."""
    nodes = np.arange(len(parent))
    depth = along_paths(parent, np.minimum(nodes, 1), np.add)
    keys = np.sort(depth * len(nodes) + nodes)
    last = keys[np.searchsorted(keys, (depth - 1) * len(nodes) + nodes) - 1] % len(nodes)
    return np.asarray((nodes == 0) | (last == parent))
