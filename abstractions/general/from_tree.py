"""The sequence form of a tree of moves."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from abstractions.general.game import GeneralGame
from abstractions.general.tree import LEAF, GameTree, Infosets, along_paths
from abstractions.support.arrays import Ints, starts
from abstractions.support.errors import InputError


class ImperfectRecall(InputError):
    """A player forgets something, so the game has no sequence form."""


class Choices(NamedTuple):
    """A player's `Infosets`, before their parents are known."""

    counts: Ints
    labels: Sequence[str]
    actions: Sequence[str]
    ids: Ints | None = None


def tree_game(
    name: str,
    tree: GameTree,
    players: Sequence[Choices | Infosets],
    *,
    source: str,
    where: Callable[[int], str] = "at node {}".format,
) -> GeneralGame:
    """The sequence form of `tree`. A game without perfect recall is refused.

    `where` describes a node's place in the source for a message, such as `on line 7`.
    """
    from scipy.sparse import coo_array  # slow to import

    moves, leaves = _move_numbers(tree.parent), np.flatnonzero(tree.owner == LEAF)
    infosets, endings = [], []
    for player, own in enumerate(players):
        latest = _latest_sequences(tree, moves, player, own.counts)
        parents = _parents(tree, latest, player, own, where)
        infosets.append(Infosets(parents, own.counts, own.labels, own.actions, own.ids))
        endings.append(latest[leaves])
    payoffs = tree.payoff[leaves]
    weighted = along_paths(tree.parent, tree.chance, np.multiply)[leaves] * payoffs
    matrix = coo_array((weighted, tuple(endings)), [1 + len(own.actions) for own in players]).tocsr()
    matrix.eliminate_zeros()
    extremes = float(payoffs.min()), float(payoffs.max())
    return GeneralGame(
        name, (infosets[0], infosets[1]), matrix, source=source, tree=tree, payoff_range=extremes
    )


def _move_numbers(parent: Ints) -> Ints:
    """For each node, the number of the move that leads to it, counted from 0 among its siblings."""
    order = np.argsort(parent, kind="stable")
    eldest = starts(np.bincount(parent + 1))
    moves = np.empty(len(parent), np.int64)
    moves[order] = np.arange(len(parent)) - eldest[parent[order] + 1]
    return moves


def _latest_sequences(tree: GameTree, moves: Ints, player: int, counts: Ints) -> Ints:
    """The player's last sequence on the way to each node."""
    after = 1 + np.flatnonzero(tree.owner[tree.parent[1:]] == player)
    taken = np.zeros(len(moves), np.int64)
    taken[after] = starts(counts, 1)[tree.infoset[tree.parent[after]]] + moves[after]
    return along_paths(tree.parent, taken, lambda above, below: np.where(below, below, above))


def _parents(
    tree: GameTree, latest: Ints, player: int, own: Choices | Infosets, where: Callable[[int], str]
) -> Ints:
    """The sequence that leads to each information set. Recall is perfect if all its nodes agree on it."""
    nodes = np.flatnonzero(tree.owner == player)
    sets = tree.infoset[nodes]
    firsts = nodes[np.unique(sets, return_index=True)[1]]
    strays = nodes[latest[nodes] != latest[firsts][sets]]
    if strays.size:
        infoset = tree.infoset[strays[0]]
        one, other = (
            f"{where(node)} ({_last_move(own, latest[node])})" for node in (firsts[infoset], strays[0])
        )
        label = f" {own.labels[infoset][:60]!r}" if own.labels[infoset] else ""
        raise ImperfectRecall(
            f"The game has imperfect recall, which Saddle cannot solve: player {player + 1} is in the same "
            f"information set{label} {one} and {other}, and so forgets their own play."
        )
    return latest[firsts]


def _last_move(own: Choices | Infosets, sequence: int) -> str:
    """Describes the last action of a sequence, for a message."""
    if not sequence:
        return "before their first move"
    firsts = starts(own.counts, 1)
    infoset = int(np.searchsorted(firsts, sequence, "right")) - 1
    action = own.actions[sequence - 1][:60] or int(sequence - firsts[infoset] + 1)
    return f"after their action {action!r} in set {own.labels[infoset][:60] or infoset + 1!r}"
