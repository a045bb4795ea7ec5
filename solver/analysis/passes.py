"""One player's reach and values in every round, when both follow a strategy.

A round's table has shape (slots + roots, classes, lines): the player's actions, then the ways in.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from abstractions.poker.betting.tree import Decision, Ending, Round
from abstractions.support.arrays import Floats, Ints
from abstractions.treeplex import ENTRY
from solver.analysis.ranges import Ranges


def latest(betting: Round, decision: Decision, player: int) -> int:
    """The row by which a player comes to a decision."""
    slot = decision.last[player]
    return betting.slots[player] + decision.root if slot == ENTRY else slot


def plans(
    rounds: Sequence[Round], player: int, mixes: Sequence[Floats], parents: Sequence[Ints], least: float
) -> list[Floats]:
    """The products of the probabilities in `mixes`, each raised to `least`."""
    tables: list[Floats] = []
    for betting, mix, above in zip(rounds, mixes, parents, strict=True):
        slots, roots = betting.slots[player], len(betting.roots)
        table = np.ones((slots + roots, *mix.shape[1:]))
        if betting.earlier:
            ways = tables[-1][[way.last[player] for way in betting.earlier.exits]].swapaxes(0, 1)
            table[slots:] = ways[above].reshape(len(above), roots, -1).swapaxes(0, 1)
        np.maximum(mix, least, out=table[:slots])
        for decision in betting.decisions_of(player):
            table[decision.slots] *= table[latest(betting, decision, player)]
        tables.append(table)
    return tables


def values(
    rounds: Sequence[Round], player: int, mixes: Sequence[Floats], opponent: Sequence[Floats], ranges: Ranges
) -> list[Floats]:
    """What each action wins from there on, times the probability that chance and the opponent lead to it."""
    tables = [
        _payoffs(betting, player, stage, opponent[stage], ranges) for stage, betting in enumerate(rounds)
    ]
    for stage, betting in reversed(list(enumerate(rounds))):
        table, mix, above = tables[stage], mixes[stage], ranges.parents[player][stage]
        for decision in reversed(betting.decisions_of(player)):
            mean = np.einsum("a...,a...->...", mix[decision.slots], table[decision.slots])
            table[latest(betting, decision, player)] += mean
        if betting.earlier:
            earlier, exits = tables[stage - 1], betting.earlier.exits
            ways = table[betting.slots[player] :].swapaxes(0, 1).reshape(len(above), -1)
            ways = _summed(above, earlier.shape[1]) @ ways
            for way, amounts in zip(exits, np.split(ways, len(exits), axis=1), strict=True):
                earlier[way.last[player]] += amounts
    return tables


def _payoffs(betting: Round, player: int, stage: int, opponent: Floats, ranges: Ranges) -> Floats:
    """What each action wins at once."""
    edges, leaves, lines = ranges.starts[player][stage], betting.leaves, betting.lines
    table = np.zeros((betting.slots[player] + len(betting.roots), edges[-1], lines))
    if not leaves:
        return table
    slots = np.array([leaf.last for leaf in leaves]).T
    kinds, by_slot = np.array([leaf.ending for leaf in leaves]), _summed(slots[player], len(table))
    chips = betting.chips * np.where(player & (kinds == Ending.FOLD), -1, 1)[:, None]
    for deal in range(len(edges) - 1):
        reaches = opponent[slots[1 - player], ranges.classes(1 - player, stage, deal)].swapaxes(1, 2)
        odds = ranges.on_board(player, stage, deal, reaches.reshape(chips.size, -1))
        won = odds.reshape(2, *chips.shape, -1)[kinds, np.arange(len(leaves))] * chips[:, :, None]
        won = (by_slot @ won.reshape(len(leaves), -1)).reshape(len(table), lines, -1)
        table[:, ranges.classes(player, stage, deal)] = won.swapaxes(1, 2)
    return table


def _summed(targets: Ints, count: int) -> csr_array:
    """The matrix that adds row i to row `targets[i]` of `count`."""
    return csr_array((np.ones(len(targets)), (targets, np.arange(len(targets)))), (count, len(targets)))
