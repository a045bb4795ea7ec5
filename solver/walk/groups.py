"""Cuts a round of betting into groups of subgames, and lists each group's decisions, leaves and exits."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from abstractions.poker.betting.tree import Ending, Leaf, Round
from abstractions.poker.game import PokerGame
from abstractions.support.arrays import Floats, Ints, Records, starts
from abstractions.treeplex import ENTRY
from solver.kernels.simd.vectors import LENGTH
from solver.kernels.walk.tables import DECISION, EXIT, NOWHERE
from solver.walk.layout import stored_slots

GROUP_NUMBERS = 30_000  # leaves times the classes of a player: what keeps a group's strips in the L2 cache
FEWEST_LEAVES = 48  # in a group, however many classes there are, since its last batch of leaves is part empty


class Group(NamedTuple):
    """The tables of one group. Pairs have an entry for each player.

    Attributes:
        first_subgame, subgames: its first subgame among the round's, and how many it has.
        stored: where its weights begin among a board's strips.
        leaf_strips, showdown_chips, flat_chips: shape (players, leaves). Showdown leaves come first, and
            `showdowns` counts them.
        rows: the strip of each of the round's slots and then of its roots, in each line. It is an index into
            a table of shape (slots + roots, lines), followed by the strips that go there.
    """

    first_subgame: int
    subgames: int
    lines: int
    strips: tuple[int, ...]
    stored: tuple[int, ...]
    decisions: tuple[Records, ...]
    showdowns: int
    leaf_strips: Ints
    showdown_chips: Floats
    flat_chips: Floats
    exits: Records
    rows: tuple[tuple[tuple[Ints, slice], Ints], ...]


class _Player:
    """One player's decisions in a round, as arrays.

    Attributes:
        stored: the slots that have weights.
        roots: the root above each slot.
        locked: the slots of the decisions at which some hand is locked.
    """

    def __init__(self, game: PokerGame, stage: int, player: int) -> None:
        betting, locked = game.rounds[stage], game.locking.decisions(stage)
        every = betting.decisions_of(player)
        self.stored = stored_slots(betting, player)
        self.roots = np.repeat([each.root for each in every], [len(each.actions) for each in every])
        real = [
            (each.root, each.last[player], each.first, len(each.actions), (player, each.first) in locked)
            for each in every
            if not each.waits
        ]
        self._root, self._parent, self._first, self._actions, self._locked = (
            np.array(real, np.int64).reshape(-1, 5).T
        )
        self._lock = np.where(self._locked, starts(self._actions * self._locked)[:-1], NOWHERE)
        self.locked = self.stored[np.repeat(self._locked, self._actions) > 0]

    def first_stored(self, roots: range) -> int:
        """How many slots with weights come before those of some roots."""
        return int(np.searchsorted(self.roots[self.stored], roots.start))

    def rows(self, slots: Ints, roots: range) -> Ints:
        """Each slot's row in a group, where the roots come first. A wait has the row of its root."""
        before = self.first_stored(roots)
        at = np.searchsorted(self.stored, slots)
        return np.where(
            np.isin(slots, self.stored), len(roots) + at - before, self.roots[slots] - roots.start
        )

    def slots(self, roots: range) -> Ints:
        return np.arange(*np.searchsorted(self.roots, [roots.start, roots.stop]))

    def decisions(self, roots: range, lines: range, all_lines: int) -> Records:
        at = slice(*np.searchsorted(self._root, [roots.start, roots.stop]))
        table, parent, lock = np.zeros(at.stop - at.start, DECISION), self._parent[at], self._lock[at]
        table["parent"] = len(lines) * np.where(
            parent == ENTRY, self._root[at] - roots.start, self.rows(parent, roots)
        )
        table["first"], table["actions"] = len(lines) * self.rows(self._first[at], roots), self._actions[at]
        table["stored"] = np.searchsorted(self.stored, self._first[at]) * all_lines + lines.start
        table["lock"] = np.where(lock == NOWHERE, NOWHERE, lock * all_lines + lines.start)
        return table


class RoundPlan:
    """The groups of one round. `width` is the usual number of a player's classes on its boards.

    Attributes:
        locked: by player, the slots that have a strip in each line of a board's locks.
    """

    def __init__(self, game: PokerGame, stage: int, width: float) -> None:
        betting = self._betting = game.rounds[stage]
        self._players = [_Player(game, stage, player) for player in (0, 1)]
        self._leaves, self._exits = _latest_slots(betting.leaves), _latest_slots(betting.exits)
        self._showdown = np.array([leaf.ending == Ending.SHOWDOWN for leaf in betting.leaves], bool)
        self._chips = _chips(betting, betting.raked(game.rules.rake), self._showdown)
        self.locked = [each.locked for each in self._players]
        self.groups = [self._group(*cut) for cut in self._cuts(max(GROUP_NUMBERS / width, FEWEST_LEAVES))]

    def strips(self, player: int) -> Ints:
        """Where each slot, and then each root, lies among the strips of all groups: shape (rows, lines)."""
        betting = self._betting
        index = np.empty((betting.slots[player] + len(betting.roots), betting.lines), np.int64)
        for group, first in zip(
            self.groups, starts([each.strips[player] for each in self.groups]), strict=False
        ):
            where, strips = group.rows[player]
            index[where] = first + strips
        return index

    def _cuts(self, size: float) -> Iterator[tuple[range, range]]:
        """Runs of roots, or of the lines of a single root, with about `size` leaves and exits each."""
        betting, roots = self._betting, self._players[0].roots
        ends = np.bincount(roots[np.append(self._leaves[0], self._exits[0])])
        spent = starts(ends if len(betting.roots) > 1 else ends.repeat(betting.lines))
        wanted = np.linspace(0, spent[-1], max(round(spent[-1] / size), 1) + 1)
        for first, stop in itertools.pairwise(np.unique(np.searchsorted(spent, wanted)).tolist()):
            yield (range(first, stop), range(1)) if len(betting.roots) > 1 else (range(1), range(first, stop))

    def _group(self, roots: range, lines: range) -> Group:
        betting, players, count = self._betting, self._players, len(lines)
        line, columns = np.arange(count), slice(lines.start, lines.stop)

        def within(ends: Ints) -> Ints:
            return np.arange(*np.searchsorted(players[0].roots[ends[0]], [roots.start, roots.stop]))

        def strips(player: int, slots: Ints) -> Ints:
            return players[player].rows(slots, roots)[:, None] * count + line

        leaves, onward = within(self._leaves), within(self._exits)
        leaves = leaves[np.argsort(~self._showdown[leaves], kind="stable")]
        padding = (0, 0), (0, -len(leaves) * count % LENGTH)  # leaves that pay nothing
        winning, flat = (np.pad(each[:, leaves, columns].reshape(2, -1), padding) for each in self._chips)
        exits = np.zeros(len(onward) * count, EXIT)
        exits["column"] = (onward[:, None] * betting.lines + lines).ravel()
        exits["strip"] = np.column_stack([strips(p, self._exits[p, onward]).ravel() for p in (0, 1)])
        slots, entries = (
            [each.slots(roots) for each in players],
            np.arange(len(roots) * count).reshape(-1, count),
        )
        rows = tuple(
            ((np.append(own, np.add(roots, betting.slots[p])), columns), np.vstack([strips(p, own), entries]))
            for p, own in enumerate(slots)
        )
        return Group(
            first_subgame=roots.start + lines.start,
            subgames=entries.size,
            lines=count,
            strips=tuple(int(numbers.max()) + 1 for _, numbers in rows),
            stored=tuple(each.first_stored(roots) * betting.lines + lines.start for each in players),
            decisions=tuple(each.decisions(roots, lines, betting.lines) for each in players),
            showdowns=int(self._showdown[leaves].sum()) * count,
            leaf_strips=np.pad([strips(p, self._leaves[p, leaves]).ravel() for p in (0, 1)], padding),
            showdown_chips=winning,
            flat_chips=flat,
            exits=exits,
            rows=rows,
        )


def _latest_slots(ends: tuple[Leaf, ...]) -> Ints:
    """Shape (players, ends)."""
    return np.array([each.last for each in ends], np.int64).reshape(-1, 2).T


def _chips(betting: Round, rake: Floats, showdown: Ints) -> tuple[Floats, Floats]:
    """Each leaf's payoff that depends on who wins, and its payoff that does not.

    Both have shape (players, leaves, lines). The winner pays the rake, and a tie halves it.
    """
    showdown, folds = showdown[:, None], np.array([betting.chips, -betting.chips])
    winning = np.where(showdown, betting.chips - rake / 2, 0.0)
    return np.array([winning, winning]), np.where(showdown, -rake / 2, folds - rake * (folds > 0))
