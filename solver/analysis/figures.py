"""The figures of a poker strategy by class of hands, for any number of decisions on one board at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from abstractions.poker.betting.tree import Decision
from abstractions.poker.chance.classes import IMPOSSIBLE
from abstractions.poker.game import PokerGame
from abstractions.support.arrays import Floats, Ints
from solver.analysis import passes
from solver.analysis.ranges import Ranges
from solver.strategy.strategy import PokerStrategy

VECTORS = 5  # at the peak: the values, two plans, the behaviour, and working space
NEVER = 1e-6  # a smaller reach counts as none: it is what a solver leaves of an action that it has given up
TREMBLE = 1e-18  # how often an action that is never taken is taken by mistake
UNDERFLOW = 1e-280


class Turns(NamedTuple):
    """One player's decisions in one round, each in one line.

    The first two arrays have an entry for each decision, and the others for each action of each.
    """

    player: int
    stage: int
    latest: Ints  # by player, `passes.latest`
    lines: Ints
    owners: Ints  # the action's decision
    slots: Ints
    paid: Floats
    folds: NDArray[np.bool_]


class Sheet(NamedTuple):
    """A column for each class of a board, and a row for each decision or, in the last two, each action."""

    reach: Floats
    presence: Floats  # in proportion to the probability that the class is held and play comes here
    reached: NDArray[np.bool_]
    equity: Floats
    ev: Floats
    frequency: Floats
    action_ev: Floats


class Figures:
    """`game` must be exact, and keep the strategy's classes apart. The hands of a class then fare alike."""

    def __init__(self, strategy: PokerStrategy, game: PokerGame) -> None:
        self._strategy, self._rounds, self._ranges = strategy, game.rounds, Ranges(game)
        self.locking = game.locking
        self._classes, parents = game.class_maps(), self._ranges.parents
        self._rows = [list(map(_rows, self._classes[p], strategy.classes[p])) for p in (0, 1)]
        mixes = [list(map(_mixes, strategy.behaviour[p], self._rows[p])) for p in (0, 1)]
        self._trembling = [passes.plans(game.rounds, p, mixes[p], parents[p], TREMBLE) for p in (0, 1)]
        self._values = [
            passes.values(game.rounds, p, mixes[p], self._trembling[1 - p], self._ranges) for p in (0, 1)
        ]
        self._plans = [passes.plans(game.rounds, p, mixes[p], parents[p], 0.0) for p in (0, 1)]

    def turns(self, stage: int, decisions: Sequence[Decision], lines: Sequence[int]) -> Turns:
        betting, player, line = self._rounds[stage], decisions[0].player, np.array(lines)
        owners = np.repeat(np.arange(len(decisions)), [len(each.actions) for each in decisions])
        return Turns(
            player,
            stage,
            np.array([[passes.latest(betting, each, p) for each in decisions] for p in (0, 1)]),
            line,
            owners,
            np.array([each.first + number for each in decisions for number in range(len(each.actions))]),
            (betting.before[line] + [each.put[player] for each in decisions])[owners],
            np.array([action in ("f", "fold") for each in decisions for action in each.actions]),
        )

    def columns(self, player: int, stage: int, board: int) -> Ints:
        """Each hand's column in the sheets of a board, or `IMPOSSIBLE`."""
        labels = self._classes[player][stage][board]
        first = labels[labels != IMPOSSIBLE].min(initial=labels.max())
        return np.where(labels == IMPOSSIBLE, labels, labels - first)

    def sheet(self, turns: Turns, board: int) -> Sheet:
        """`board` is the number of a real board on which some hand can be held."""
        player, stage, latest, lines, owners, slots, paid, folds = turns
        ranges, label = self._ranges, self._classes[player][stage][board].max()
        deal = int(np.searchsorted(ranges.starts[player][stage], label, "right")) - 1
        mine, theirs = (ranges.classes(p, stage, deal) for p in (player, 1 - player))
        reaches = self._trembling[1 - player][stage][latest[1 - player], theirs, lines]
        met, won = ranges.over_runouts(player, stage, deal, np.vstack([reaches, np.ones(reaches.shape[1])]))
        met, won, dealt = met[:-1], won[:-1], met[-1]
        scale = np.divide(1, met, out=np.zeros_like(met), where=met > UNDERFLOW)
        reach = self._plans[player][stage][latest[player], mine, lines]
        behaviour, rows = self._strategy.behaviour[player][stage], self._rows[player][stage][mine]
        frequency = behaviour[rows, slots[:, None], lines[owners, None]]
        action_ev = self._values[player][stage][slots, mine, lines[owners]] * scale[owners] + paid[:, None]
        action_ev[folds] = 0.0
        return Sheet(
            reach,
            self._trembling[player][stage][latest[player], mine, lines] * met,
            (reach >= NEVER) & (met >= NEVER * dealt),
            np.clip(0.5 + 0.5 * won * scale, 0, 1),
            np.add.reduceat(frequency * action_ev, np.searchsorted(owners, np.arange(len(lines)))),
            frequency,
            action_ev,
        )


def _rows(classes: Ints, coarser: Ints) -> Ints:
    """The class of `coarser` that holds each of `classes`."""
    rows, live = np.zeros(classes.max() + 1, np.int64), classes != IMPOSSIBLE
    rows[classes[live]] = coarser[live]
    return rows


def _mixes(behaviour: Floats, rows: Ints) -> Floats:
    """Shape (slots, classes, lines)."""
    return behaviour.swapaxes(0, 1).take(rows, axis=1)
