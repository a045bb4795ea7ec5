"""A poker strategy as tables of probabilities, with a row for each class of hands."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from abstractions.poker.betting.actions import PokerRules
from abstractions.poker.betting.histories import Place
from abstractions.poker.betting.tree import Round, betting_rounds
from abstractions.poker.game import PokerGame
from abstractions.poker.locking import Locking
from abstractions.support.arrays import Floats, Ints
from solver.strategy.poker.behaviour import PokerBehaviour


@dataclass(frozen=True, eq=False)
class TableBehaviour(PokerBehaviour):
    """A `PokerBehaviour` that holds its `behaviour` itself."""

    name: str
    rules: PokerRules
    classes: Sequence[Sequence[Ints]] = field(repr=False)
    behaviour: Sequence[Sequence[Floats]] = field(repr=False)
    record: dict[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, game: PokerGame, vectors: Sequence[Floats]) -> Self:
        """Normalises a weight for each of the game's sequences into probabilities."""
        behaviour = [
            [
                normalised(np.maximum(table, 0, out=table), betting, player)
                for betting, table in zip(game.rounds, by_class(game, player, vectors[player]), strict=True)
            ]
            for player in (0, 1)
        ]
        return cls(game.name, game.rules, game.class_maps(), behaviour)._obeying(game.locking)

    @property
    def nbytes(self) -> int:
        """The memory that its tables hold."""
        return sum(table.nbytes for tables in (*self.classes, *self.behaviour) for table in tables)

    def game(self) -> PokerGame:
        """The smallest exact form of the game on whose classes this strategy is constant."""
        return PokerGame(self.rules, name=self.name, partition=self.classes)

    def mixes(self, place: Place, boards: Ints) -> Floats:
        player, stage = place.decision.player, place.stage
        by_class = self.behaviour[player][stage][:, place.decision.slots, place.line]
        return by_class[self.classes[player][stage][boards]]

    def rows(self, player: int, stage: int, class_numbers: Ints) -> Floats:
        return self.behaviour[player][stage][class_numbers]

    def thresholded(self, threshold: float) -> Self:
        behaviour = [[table.copy() for table in tables] for tables in self.behaviour]
        for player, tables in enumerate(behaviour):
            for betting, table in zip(betting_rounds(self.rules), tables, strict=True):
                for decision in betting.decisions_of(player):
                    mix = table[:, decision.slots]
                    mix[mix < np.minimum(threshold, mix.max(axis=1, keepdims=True))] = 0
                normalised(table, betting, player)
        return replace(self, behaviour=behaviour, record={})._obeying(Locking(self.rules))

    def _obeying(self, locking: Locking) -> Self:
        """Writes the locked probabilities in place, so that they also hold where play never reaches."""
        for where, held, mix in locking.fixed:
            player, slots = where.decision.player, where.decision.slots
            classes = np.unique(self.classes[player][where.stage][held])
            self.behaviour[player][where.stage][classes, slots, where.line] = mix
        return self


def by_class(game: PokerGame, player: int, vector: Floats) -> list[Floats]:
    """Copies a vector over a player's sequences to one (classes, slots, lines) table for each round."""
    blocks = iter(np.split(vector, game.block_offsets[player][1:-1])[1:])
    tables = []
    for betting, deals in zip(game.rounds, game.deals.rounds, strict=True):
        shape = betting.slots[player], -1, betting.lines
        tables.append(np.concatenate([next(blocks).reshape(shape).swapaxes(0, 1) for _ in deals]))
    return tables


def normalised(table: Floats, betting: Round, player: int) -> Floats:
    """Scales each decision's weights in place to sum to one. All-zero weights become uniform."""
    for decision in betting.decisions_of(player):
        mix = table[:, decision.slots]
        mix += ~mix.any(axis=1, keepdims=True)
        mix /= mix.sum(axis=1, keepdims=True)
    return table
