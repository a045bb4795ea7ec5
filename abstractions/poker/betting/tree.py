"""The betting tree, a round at a time.

Where all the earlier betting that reaches a round leaves it the same shape, the round is one tree in many
*lines*, which differ only in the pot. Otherwise, as with stacks, it has one line and a *root* a way in.
A player's actions within a round are numbered as *slots*, earlier decisions first.

Each player acts before every end of a round, which keeps the payoff block diagonal. One who might not, behind
a blind or all in, begins the round with a decision whose only action is `WAIT`.
"""

import itertools
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from abstractions.poker.betting.actions import Chips, PokerRules, betting_rules
from abstractions.poker.betting.shapes import Shape, shapes_by_pot
from abstractions.poker.rules.rake import Rake
from abstractions.support.arrays import Floats
from abstractions.treeplex import ENTRY

WAIT = "-"


class Ending(IntEnum):
    """How a round ends. The first two also number a deal's payoff blocks."""

    FOLD = 0
    SHOWDOWN = 1
    CONTINUE = 2


class Leaf(NamedTuple):
    history: str  # after the line's own
    ending: Ending
    last: tuple[int, int]  # each player's latest slot
    put: tuple[float, float]  # the chips of each player, on top of the line's own
    number: int  # among the round's leaves, or its exits

    @property
    def sign(self) -> int:
        """-1 where player 1 folds."""
        return -1 if self.put[0] < self.put[1] else 1


class Decision(NamedTuple):
    history: str
    player: int
    actions: tuple[str, ...]
    first: int  # the slot of the first action
    last: tuple[int, int]  # or ENTRY, for a player who has not yet acted in this round
    put: tuple[float, float]
    root: int
    children: "list[Decision | Leaf]"

    @property
    def slots(self) -> slice:
        return slice(self.first, self.first + len(self.actions))

    @property
    def endings(self) -> list[Leaf]:
        """The children that end the hand. They come first, since a fold and a call come before any raise."""
        return [
            child for child in self.children if isinstance(child, Leaf) and child.ending != Ending.CONTINUE
        ]

    @property
    def waits(self) -> bool:
        """Whether this is no turn at all. Its child has the same history."""
        return self.actions == (WAIT,)


@dataclass(frozen=True, eq=False)
class Round:
    """The way in from exit `k` of the earlier line `j` is `k * earlier.lines + j = root * lines + line`."""

    roots: tuple[Decision, ...]
    decisions: tuple[Decision, ...]  # parents first
    leaves: tuple[Leaf, ...]  # where the hand ends
    exits: tuple[Leaf, ...]  # where it goes on to the next round
    slots: tuple[int, int]
    start: float  # each player's chips before the first round
    earlier: "Round | None"

    @cached_property
    def lines(self) -> int:
        return self.earlier.lines * len(self.earlier.exits) // len(self.roots) if self.earlier else 1

    @cached_property
    def histories(self) -> list[str]:
        """Each line's own betting. Several roots have theirs in their nodes instead."""
        return self.earlier.onward_histories() if self.earlier and len(self.roots) == 1 else [""]

    def onward_histories(self) -> list[str]:
        """The betting before each way into the next round."""
        return [f"{line}{way.history}/" for way in self.exits for line in self.histories]

    @cached_property
    def before(self) -> Floats:
        """Each line's own chips, for each player. Several roots have theirs in their nodes instead."""
        if not self.earlier:
            return np.array([self.start])
        return self.earlier.paid(self.earlier.exits).ravel() if len(self.roots) == 1 else np.zeros(1)

    def paid(self, leaves: tuple[Leaf, ...]) -> Floats:
        """The chips that both players have matched: shape (leaves, lines)."""
        return np.array([min(leaf.put) for leaf in leaves], float)[:, None] + self.before

    @cached_property
    def chips(self) -> Floats:
        """What each leaf multiplies its payoff block by, for player 1: shape (leaves, lines)."""
        return np.array([leaf.sign for leaf in self.leaves])[:, None] * self.paid(self.leaves)

    def raked(self, rake: Rake | None) -> Floats:
        """The chips raked at each leaf, min(rate x matched pot, cap): shape (leaves, lines)."""
        pots = 2 * self.paid(self.leaves)
        return np.clip(rake.rate * pots, None, rake.cap or np.inf) if rake else np.zeros_like(pots)

    def decisions_of(self, player: int) -> list[Decision]:
        return self._decisions_by_player[player]

    @cached_property
    def _decisions_by_player(self) -> list[list[Decision]]:
        return [[decision for decision in self.decisions if decision.player == p] for p in (0, 1)]

    def moves(self, player: int) -> list[tuple[str, str]]:
        """The (history, action) of each of a player's sequences for one hand, by slot and then by line."""
        return [
            (line + decision.history, action)
            for decision in self.decisions_of(player)
            for action in decision.actions
            for line in self.histories
        ]


@lru_cache(maxsize=8)
def betting_rounds(rules: PokerRules) -> tuple[Round, ...]:
    bets = betting_rules(rules)
    rounds: list[Round] = []
    steps: list[list[Chips]] = [
        [bets.start]
    ]  # a way in has one of each, latest first, and their sum as its pot
    for stage in range(rules.rounds):
        earlier, builder = rounds[-1] if rounds else None, _Builder(bets.separator, stage == rules.rounds - 1)
        shapes = shapes_by_pot(bets, stage, _tally(steps))
        if earlier and len(shapes) > 1:
            pots = map(sum, itertools.product(*steps))
            for pot, history in zip(pots, earlier.onward_histories(), strict=True):
                builder.add_root(shapes[pot], history, pot)
            steps = []
        else:
            builder.add_root(next(iter(shapes.values())), "", 0)
        steps.insert(0, builder.onward)
        rounds.append(builder.finish(float(bets.start), earlier))
    return tuple(rounds)


def _tally(steps: list[list[Chips]]) -> Counter[Chips]:
    """How many ways in have each pot, without listing the ways."""
    pots = Counter(steps[0])
    for step in steps[1:]:
        before, pots = pots, Counter()
        for (pot, ways), (put, times) in itertools.product(before.items(), Counter(step).items()):
            pots[pot + put] += ways * times
    return pots


class _Builder:
    """Numbers the nodes of a round."""

    def __init__(self, separator: str, final: bool) -> None:
        self._separator, self._final = separator, final
        self._roots: list[Decision] = []
        self._decisions: list[Decision] = []
        self._leaves: list[Leaf] = []
        self._exits: list[Leaf] = []
        self._slots = [0, 0]
        self.onward: list[Chips] = []  # what each exit adds to its line's pot, exactly

    def add_root(self, shape: Shape, history: str, pot: Chips) -> None:
        for player in (1, 0):
            if not shape.always_asks(player):
                shape = Shape(player, shape.put, (WAIT,), (shape,))
        root = self._add(shape, history, (ENTRY, ENTRY), pot)
        assert isinstance(root, Decision)
        self._roots.append(root)

    def finish(self, start: float, earlier: Round | None) -> Round:
        nodes = tuple(self._roots), tuple(self._decisions), tuple(self._leaves), tuple(self._exits)
        return Round(*nodes, (self._slots[0], self._slots[1]), start, earlier)

    def _add(self, shape: Shape, history: str, last: tuple[int, int], pot: Chips) -> Decision | Leaf:
        player, put = shape.player, (float(pot + shape.put[0]), float(pot + shape.put[1]))
        if not shape.actions:
            called = shape.put[0] == shape.put[1]
            ending = (Ending.SHOWDOWN if self._final else Ending.CONTINUE) if called else Ending.FOLD
            ends = self._exits if ending == Ending.CONTINUE else self._leaves
            ends.append(Leaf(history, ending, last, put, len(ends)))
            self.onward += [pot + shape.put[0]] * (ending == Ending.CONTINUE)
            return ends[-1]
        decision = Decision(
            history, player, shape.actions, self._slots[player], last, put, len(self._roots), []
        )
        self._decisions.append(decision)
        self._slots[player] += len(shape.actions)
        stem = history + self._separator * (history[-1:] not in "/")
        for slot, (action, child) in enumerate(
            zip(shape.actions, shape.children, strict=True), decision.first
        ):
            latest = (slot, last[1]) if player == 0 else (last[0], slot)
            decision.children.append(
                self._add(child, history if action == WAIT else stem + action, latest, pot)
            )
        return decision
