"""The positions of a game that was read as a tree."""

from typing import NamedTuple

import numpy as np

from abstractions import Game
from abstractions.general.game import GeneralGame
from abstractions.general.tree import CHANCE, GameTree, Infosets
from abstractions.support.arrays import Ints, starts
from solver.search.state import State, hidden


class Index(NamedTuple):
    """A game tree with tables that find each node's children."""

    tree: GameTree
    players: tuple[Infosets, Infosets]
    counts: Ints  # of each node's children,
    first_child: Ints  # and where they begin in `children`
    children: Ints
    first_actions: list[Ints]  # by player and set


def root(game: Game) -> "TreeState":
    """The first position of a loaded game. Refuses one without perfect information."""
    if not isinstance(game, GeneralGame) or game.tree is None:
        raise hidden(f"{game.name} has hidden information or simultaneous moves")
    tree, above = game.tree, game.tree.parent[1:]
    for player in (0, 1):
        sizes = np.bincount(tree.infoset[tree.owner == player], minlength=1)
        if sizes.max() > 1:
            raise hidden(
                f"{game.name} has hidden information (player {player + 1} cannot tell {sizes.max():,} "
                "positions apart)"
            )
    counts, children = np.bincount(above, minlength=len(tree.parent)), 1 + np.argsort(above, kind="stable")
    first_actions = [starts(sets.counts) for sets in game.players]
    return TreeState(Index(tree, game.players, counts, starts(counts), children, first_actions), 0)


class TreeState(State):
    """A node of a game tree. Its moves are numbered from 1."""

    def __init__(self, index: Index, node: int) -> None:
        self._index, self.node = index, node

    def turn(self) -> int:
        return int(self._index.tree.owner[self.node])

    def moves(self) -> range:
        return range(1, self._index.counts[self.node] + 1)

    def child(self, move: int) -> "TreeState":
        return TreeState(
            self._index, int(self._index.children[self._index.first_child[self.node] + move - 1])
        )

    def payoff(self) -> float:
        return float(self._index.tree.payoff[self.node])

    def key(self) -> int:
        return self.node

    def chances(self) -> list[float]:
        return [float(self._index.tree.chance[self.child(move).node]) for move in self.moves()]

    def bounds(self) -> tuple[float, float]:
        payoffs = self._index.tree.payoff[self._index.counts == 0]
        return float(payoffs.min()), float(payoffs.max())

    def label(self, move: int) -> str:
        index, turn = self._index, self.turn()
        infoset = index.tree.infoset[self.node]
        if turn == CHANCE:
            return index.tree.outcomes[infoset + move - 1]
        return index.players[turn].actions[index.first_actions[turn][infoset] + move - 1]
