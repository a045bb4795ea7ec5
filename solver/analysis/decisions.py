"""Some of a player's decisions as arrays, so that their figures on a board can be computed together."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from abstractions.poker.betting.tree import Decision, Round
from abstractions.support.arrays import Floats, Ints
from abstractions.treeplex import ENTRY


class EarlierActions(NamedTuple):
    """The player's own actions in one round on the way to each decision."""

    slots: Ints  # shape (steps, decisions), in the order of play. Shorter ways begin with `ENTRY`
    lines: Ints


class Decisions(NamedTuple):
    """Decisions of one player in one round, each in one betting line.

    Attributes:
        lines: by decision.
        opposing: by decision, the row of an `Inspection`'s reach by which the opponent comes to it.
        earlier: by round, up to this one.
        owners: for each action of each decision, the number of its decision.
        slots, paid, folds: for each action, its slot, the player's chips in the pot before it, and whether
            it is a fold.
    """

    player: int
    stage: int
    lines: Ints
    opposing: Ints
    earlier: list[EarlierActions]
    owners: Ints
    slots: Ints
    paid: Floats
    folds: NDArray[np.bool_]


def gather(
    rounds: Sequence[Round], stage: int, decisions: Sequence[Decision], lines: Sequence[int]
) -> Decisions:
    """`decisions` are of one player in round `stage`, and `lines` has the betting line of each."""
    betting, player, line = rounds[stage], decisions[0].player, np.array(lines)
    roots, latest = np.array([each.root for each in decisions]), np.array([each.last for each in decisions]).T
    owners = np.repeat(np.arange(len(decisions)), [len(each.actions) for each in decisions])
    return Decisions(
        player,
        stage,
        line,
        np.where(latest[1 - player] == ENTRY, betting.slots[1 - player] + roots, latest[1 - player]),
        _earlier_actions(betting, player, latest[player], roots, line),
        owners,
        np.array([each.first + number for each in decisions for number in range(len(each.actions))]),
        (betting.before[line] + [each.put[player] for each in decisions])[owners],
        np.array([action in ("f", "fold") for each in decisions for action in each.actions]),
    )


def _earlier_actions(
    betting: Round, player: int, slots: Ints, roots: Ints, lines: Ints
) -> list[EarlierActions]:
    """By round, the player's actions up to and including `slots`, which lie below `roots`."""
    previous, steps = _links(betting, player).previous, [slots]
    while ((slots := previous[slots]) != ENTRY).any():
        steps.insert(0, slots)
    here = EarlierActions(np.array(steps), lines)
    if not betting.earlier:
        return [here]
    exits, lines = np.divmod(roots * betting.lines + lines, betting.earlier.lines)
    links = _links(betting.earlier, player)
    slots = links.before_exit[exits]
    return [*_earlier_actions(betting.earlier, player, slots, links.roots[slots], lines), here]


class _Links(NamedTuple):
    """How one player's slots in a round follow one another."""

    previous: Ints  # by slot, the one before it, or `ENTRY`. A last entry maps `ENTRY` to itself
    roots: Ints  # by slot, the root above it
    before_exit: Ints  # by exit, the latest slot


@lru_cache(maxsize=32)
def _links(betting: Round, player: int) -> _Links:
    owners = [each for each in betting.decisions_of(player) for _ in each.actions]
    return _Links(
        np.array([*(each.last[player] for each in owners), ENTRY]),
        np.array([each.root for each in owners]),
        np.array([way.last[player] for way in betting.exits]),
    )
