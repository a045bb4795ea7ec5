"""The data of a poker strategy: a class for each real board and hand, and how each class acts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from abstractions import InputError
from abstractions.catalogue import game_label
from abstractions.poker.betting.actions import PokerRules
from abstractions.poker.betting.histories import Place
from abstractions.poker.betting.tree import Round, betting_rounds
from abstractions.poker.chance.classes import IMPOSSIBLE
from abstractions.poker.chance.deals import joined
from abstractions.poker.game import PokerGame
from abstractions.poker.locking import Locking
from abstractions.support.arrays import Floats, Ints
from abstractions.support.errors import describe
from solver.strategy.probabilities import TOLERANCE


@dataclass(frozen=True, eq=False)
class PokerBehaviour:
    """Both players' action probabilities, by class of hands. See `Strategy` for the methods it shares.

    Attributes:
        name: the game's name.
        classes: by player and round, the class of each real board and hand, with shape
            (`Deck.boards(round)`, hands). It is -1 where the hand cannot be held.
        behaviour: by player and round, the probability of each action, with shape (classes, slots, lines).
            A slot is one action of one of the player's decisions in the round, and a line is one way in
            which the earlier rounds' betting can have gone.
        record: how it was found, ready for JSON: the solve's `result`, `settings` and `history`.
    """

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
        """The action probabilities at one decision, with shape (boards, hands, actions).

        `boards` holds row numbers of `Deck.boards(place.stage)`. The entries of a hand that cannot be held
        are finite but arbitrary.
        """
        player, stage = place.decision.player, place.stage
        by_class = self.behaviour[player][stage][:, place.decision.slots, place.line]
        return by_class[self.classes[player][stage][boards]]

    def weights_in(self, game: PokerGame, player: int) -> Floats:
        """The probability of each sequence's last action. `game` must not merge hands whose play differs."""
        weights, offsets = np.ones(game.sequences[player]), game.block_offsets[player]
        for number, (_, deal) in enumerate(game.boards(), 1):
            stage, (boards, hands) = deal.stage, deal.examples(player)
            rows = self.classes[player][stage][self.rules.deck.board_numbers(boards), hands]
            block = self.behaviour[player][stage][rows].swapaxes(0, 1)
            weights[offsets[number] : offsets[number + 1]] = block.ravel()
        return weights

    def require_expressible(self, game: PokerGame, player: int) -> None:
        """Compares probabilities only where a class of `game` spans several classes of this strategy."""
        deck = self.rules.deck
        for stage, (ours, table) in enumerate(zip(self.classes[player], self.behaviour[player], strict=True)):
            theirs = game.deals.class_map(player, stage)
            cells = np.flatnonzero(theirs != IMPOSSIBLE)  # pairs of a board and a hand
            ours, theirs = ours.ravel()[cells], theirs.ravel()[cells]
            example = np.zeros(theirs.max() + 1, ours.dtype)  # one of our classes within each of theirs
            example[theirs] = ours
            mixed = np.flatnonzero(ours != example[theirs])
            pairs = ours[mixed].astype(np.int64) * len(example) + theirs[mixed]
            for at in mixed[np.unique(pairs, return_index=True)[1]].tolist():
                if abs(table[ours[at]] - table[example[theirs[at]]]).max(initial=0) > TOLERANCE:
                    board, hand = divmod(int(cells[at]), len(deck.hands))
                    where = describe(deck.hand_names[hand], deck.spell(deck.boards(stage)[board]))
                    raise InputError(
                        f"Player {player + 1} plays {where} differently from a hand that the abstraction "
                        f'{game.abstraction} merges with it. Load the game with abstraction="none".'
                    )

    def has_same_game(self, other: PokerGame | Self) -> bool:
        return other.rules == self.rules

    @staticmethod
    def label_of(subject: "PokerGame | PokerBehaviour") -> str:
        return game_label(subject.name, subject.rules)

    def common_game(self, other: Self) -> PokerGame:
        return PokerGame(self.rules, name=self.name, partition=joined(self.classes, other.classes))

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
