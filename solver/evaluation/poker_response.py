"""The best response to a poker strategy, and the situations in which it gains most."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from abstractions.poker.betting.tree import Decision, Round
from abstractions.poker.game import PokerGame
from abstractions.support.arrays import Floats, Ints
from solver.evaluation.certificate import RESOLUTION
from solver.evaluation.seat import SeatVectors
from solver.strategy.poker.by_class import by_class, normalised
from solver.strategy.strategy import PokerStrategy, TableStrategy


class Gain(NamedTuple):
    """A situation where the best response earns more than the exploited strategy would in the same seat.

    Like a row of an export, it stands for `hands` and for what an exchange of alike suits turns them into.
    """

    player: int  # 1 or 2: the responder's seat
    board: str
    history: str
    hands: str
    action: str  # the best one
    usual: float  # how often the exploited strategy takes it
    chips: float  # a hand. Over all situations these sum to the gap


def respond(
    strategy: PokerStrategy, game: PokerGame, seat: Callable[[int], SeatVectors], top: int
) -> tuple[PokerStrategy, list[Gain]]:
    """See `exploitation.RESPONSES`."""
    classes, behaviour, gains = game.class_maps(), [], []
    for player in (0, 1):
        tables = [by_class(game, player, vector) for vector in seat(player)]
        rounds = [
            _Choices(strategy, player, stage, *each)
            for stage, each in enumerate(zip(game.rounds, classes[player], *tables, strict=True))
        ]
        behaviour.append([each.best_play() for each in rounds])
        gains += [gain for each in rounds for gain in each.gains(top)]
    return TableStrategy(strategy.name, strategy.rules, classes, behaviour), gains


@dataclass(frozen=True)
class _Choices:
    """One player's decisions in one round. The tables have shape (classes, slots, lines)."""

    exploited: PokerStrategy
    player: int
    stage: int
    betting: Round
    classes: Ints
    values: Floats  # of best play after each action
    usual: Floats  # the exploited strategy's behaviour in this seat
    plan: Floats  # and its plan

    def best_play(self) -> Floats:
        """Among equally good actions it keeps the usual mix, so it differs only where that gains."""
        table = np.empty_like(self.values)
        for _, slots, shortfall in self._decisions():
            kept = self.usual[:, slots] * (shortfall == 0)
            table[:, slots] = np.where(kept.any(axis=1, keepdims=True), kept, shortfall == 0)
        return normalised(table, self.betting, self.player)

    def gains(self, top: int) -> Iterator[Gain]:
        """The `top` largest of each decision: how much the usual actions, as often as played, fall short."""
        noise = RESOLUTION * self.exploited.rules.stakes
        for decision, slots, shortfall in self._decisions():
            chips = (self.plan[:, slots] * shortfall).sum(axis=1)
            for place in np.argsort(-chips, axis=None, kind="stable")[:top].tolist():
                number, line = divmod(place, self.betting.lines)
                if chips[number, line] > noise:
                    best = int(shortfall[number, :, line].argmin())
                    yield self._gain(decision, number, line, best, float(chips[number, line]))

    def _decisions(self) -> Iterator[tuple[Decision, slice, Floats]]:
        """Each decision with its slots, and by how much each of its actions falls short of the best."""
        for decision in self.betting.decisions_of(self.player):
            slots = decision.slots
            yield decision, slots, self.values[:, slots].max(axis=1, keepdims=True) - self.values[:, slots]

    def _gain(self, decision: Decision, number: int, line: int, best: int, chips: float) -> Gain:
        deck, members = self.exploited.rules.deck, self.classes == number
        board = members.any(axis=1).argmax()
        return Gain(
            self.player + 1,
            deck.spell(deck.boards(self.stage)[board]),
            self.betting.histories[line] + decision.history,
            " ".join(deck.hand_names[hand] for hand in np.flatnonzero(members[board])),
            decision.actions[best],
            float(self.usual[number, decision.first + best, line]),
            chips,
        )
