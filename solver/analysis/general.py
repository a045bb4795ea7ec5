"""What each action is worth at each information set of a general game, when both follow a strategy."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from abstractions import InputError
from abstractions.general.tree import CHANCE, LEAF, NO_PARENT, GameTree, along_paths
from abstractions.support.arrays import Floats, Ints, starts
from solver.evaluation.bounds import evaluate
from solver.strategy.general.sets import reaches, spread
from solver.strategy.strategy import GeneralStrategy


class Infoset(NamedTuple):
    """Payoffs are the player's own: player 2's are the negative of player 1's.

    Attributes:
        reach: the product of the player's own probabilities on the way here.
        action_ev: the expected payoff of each action, given that play is here and follows the strategy
            afterwards. It is NaN in a set of several nodes to which the opponent and chance never lead.
    """

    player: int  # 0 or 1
    number: int  # from 0, in the source's order
    label: str
    actions: tuple[str, ...]
    reach: float
    frequency: Floats
    action_ev: Floats

    @property
    def ev(self) -> float:
        return float(self.frequency @ self.action_ev)


class Children:
    """Looks up the children of a node, in a forest that is given by each node's parent."""

    def __init__(self, parent: Ints, nodes: int) -> None:
        self._order = np.argsort(parent, kind="stable")
        self._starts = starts(np.bincount(parent + 1, minlength=nodes + 1))[1:]
        self.numbers = np.empty(len(parent), np.int64)  # of each child among its siblings
        self.numbers[self._order] = (
            np.arange(len(parent)) - np.append(0, self._starts)[parent[self._order] + 1]
        )

    def __getitem__(self, node: int) -> Ints:
        return self._order[self._starts[node] : self._starts[node + 1]]


class TreeFigures:
    """Probabilities and values at each node of the game tree, when both players follow a strategy.

    Attributes:
        sequence: the sequence, in source order, that ends with the move into the node. 0 after chance.
        step: the probability of the move into the node.
        reach: the probability that play comes to it.
        value: player 1's expected payoff from it.
    """

    def __init__(self, tree: GameTree, strategy: GeneralStrategy) -> None:
        self.tree, self.children = tree, Children(tree.parent, len(tree.parent))
        self.mover = np.append(CHANCE, tree.owner[tree.parent[1:]])
        self.sequence, self.step = np.zeros(len(tree.parent), np.int64), tree.chance.copy()
        for player, sets in enumerate(strategy.game().players):
            after = np.flatnonzero(self.mover == player)
            firsts = starts(sets.counts, 1)[tree.infoset[tree.parent[after]]]
            self.sequence[after] = firsts + self.children.numbers[after]
            self.step[after] = strategy.behaviour[player][self.sequence[after]]
        self.reach = along_paths(tree.parent, self.step, np.multiply)
        self.value = _from_below(tree.parent, self.step, np.where(tree.owner == LEAF, tree.payoff, 0.0))

    def action_values(self, player: int, sequences: int) -> Floats:
        """Player 1's payoff after each of `player`'s sequences, by Bayes' rule within each set."""
        after = np.flatnonzero(self.mover == player)
        taken = self.sequence[after]
        with np.errstate(divide="ignore", invalid="ignore"):  # in logarithms, since deep nodes underflow
            others = np.log(np.where(self.mover == player, 1.0, self.step))
            logs = along_paths(self.tree.parent, others, np.add)[after]
            logs[np.bincount(taken)[taken] == 1] = 0
            most = np.full(sequences, -np.inf)
            np.maximum.at(most, taken, logs)
            belief = np.exp(logs - most[taken])
            total, mass = (np.bincount(taken, belief * each, sequences) for each in (self.value[after], 1))
            return total / mass


class GeneralAnalysis:
    """Answers questions about a strategy of a game from a file.

    Attributes:
        figures: None where the source gives no tree.
        weighted: whether EVs are counterfactual values, with the reach of the opponent and of chance
            multiplied in. Bare matrices of the sequence form do not give that reach, to divide it out.
    """

    def __init__(self, strategy: GeneralStrategy, threads: int | None = None) -> None:
        game = strategy.game()
        self.strategy, self.certificate = strategy, evaluate(strategy, threads=threads)
        self.figures = None if game.tree is None else TreeFigures(game.tree, strategy)
        self.weighted = game.tree is None and game.infosets != (1, 1)
        self.firsts = [starts(sets.counts, 1) for sets in game.players]  # each set's first sequence
        self._reach = list(map(reaches, game.players, strategy.behaviour))
        self._values = [(1 - 2 * player) * self._action_values(player) + 0.0 for player in (0, 1)]

    def infoset(self, player: int, number: int) -> Infoset:
        """Both count from 0, and sets come in the source's order."""
        players = self.strategy.game().players
        if player not in (0, 1) or number not in range(len(players[int(player)].counts)):
            counts = " and ".join(f"{len(sets.counts):,}" for sets in players)
            raise InputError(
                f"Player {player!r} has no information set {number!r}. Players 0 and 1 have {counts}, from 0."
            )
        sets, (first, stop) = players[player], self.firsts[player][number : number + 2].tolist()
        actions, reach = tuple(sets.actions[first - 1 : stop - 1]), float(self._reach[player][number])
        mix, values = (each[player][first:stop].copy() for each in (self.strategy.behaviour, self._values))
        return Infoset(player, number, sets.labels[number], actions, reach, mix, values)

    @cached_property
    def following(self) -> list[Children]:
        """By player, the information sets that come next after each sequence."""
        game = self.strategy.game()
        return [Children(sets.parents, size) for sets, size in zip(game.players, game.sequences, strict=True)]

    def _action_values(self, player: int) -> Floats:
        game, mixes = self.strategy.game(), self.strategy.behaviour
        if self.figures is not None:
            return self.figures.action_values(player, game.sequences[player])
        sets, others = game.players[player], game.players[1 - player]
        plan = spread(others, self._reach[1 - player], 1) * mixes[1 - player]
        at_once = (game.payoff.T if player else game.payoff) @ plan
        values = _from_below(
            np.append(NO_PARENT, np.repeat(sets.parents, sets.counts)), mixes[player], at_once
        )
        return values if self.weighted else values + at_once[0]


def _from_below(parent: Ints, step: Floats, amounts: Floats) -> Floats:
    """Solves value[n] = amounts[n] + Σ step[c] · value[c] over each node's children c.

    Each pass doubles the depth summed, so a deep tree takes only log(depth) passes.
    """
    values, step, above = amounts.astype(np.float64), step.astype(np.float64), parent.copy()
    nodes = np.flatnonzero(above != NO_PARENT)
    while nodes.size:
        up = above[nodes]
        values += np.bincount(up, step[nodes] * values[nodes], len(values))
        step[nodes] *= step[up]
        above[nodes] = up = above[up]
        nodes = nodes[up != NO_PARENT]
    return values
