"""Lays a game's locks over its tree: which hands they set apart, and which sequences they fix."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from abstractions.poker.betting.actions import PokerRules
from abstractions.poker.betting.histories import Place
from abstractions.poker.betting.tree import Round
from abstractions.poker.chance.deals import Deal, Partition, possible
from abstractions.poker.rules.locks import Lock
from abstractions.support.arrays import Floats, Ints
from abstractions.support.errors import InputError, place
from abstractions.treeplex import FREE


class Fixed(NamedTuple):
    """A lock, understood."""

    where: Place
    held: NDArray[np.bool_]  # the situations that it covers, with the shape of a class map
    mix: Floats


class Locking:
    """Where locks overlap, the later one holds."""

    def __init__(self, rules: PokerRules) -> None:
        self._rules, live = rules, cache(partial(possible, rules))
        self.fixed: list[Fixed] = []
        for number, lock in enumerate(rules.locks, 1):
            with place(f"Lock {number}"):
                self.fixed.append(_understood(rules, lock, live))

    def of(self, player: int, stage: int) -> list[Fixed]:
        return [
            each for each in self.fixed if (each.where.decision.player, each.where.stage) == (player, stage)
        ]

    def decisions(self, stage: int) -> set[tuple[int, int]]:
        """The player and the first slot of each decision of a round at which some hand is locked."""
        return {(p, each.where.decision.first) for p in (0, 1) for each in self.of(p, stage)}

    def hands(self, history: str, board: int) -> NDArray[np.bool_]:
        """Whether each hand of the deck is locked after a history, on the board of that number."""
        locked = np.zeros(len(self._rules.deck.hands), bool)
        for where, held, _ in self.fixed:
            if where.history == history:
                locked |= held[board]
        return locked

    @property
    def partition(self) -> Partition:
        if not self.fixed:
            return ()
        return [[self._labels(player, stage) for stage in range(self._rules.rounds)] for player in (0, 1)]

    def probabilities(self, player: int, boards: Iterable[tuple[Round, Deal]], offsets: Ints) -> Floats:
        """The fixed probability of each sequence's action, or FREE. Empty if the player has no lock."""
        if not any(self.of(player, stage) for stage in range(self._rules.rounds)):
            return np.zeros(0)
        vector = np.full(offsets[-1], FREE)
        for (betting, deal), start, stop in zip(boards, offsets[1:], offsets[2:], strict=False):
            block = vector[start:stop].reshape(-1, deal.counts[player], betting.lines)
            for where, held, mix in self.on_deal(player, deal):
                block[where.decision.slots, held, where.line] = mix[:, None]
        return vector

    def on_deal(self, player: int, deal: Deal) -> list[Fixed]:
        """The player's locks in a deal's round, with `held` for each of the deal's classes."""
        cards, hands = deal.examples(player)
        numbers = self._rules.deck.board_numbers(cards)
        return [lock._replace(held=lock.held[numbers, hands]) for lock in self.of(player, deal.stage)]

    def _labels(self, player: int, stage: int) -> Ints:
        """Situations share a label if they have the same mix, or none, at every node."""
        deck = self._rules.deck
        nowhere = np.zeros((deck.board_count(stage), len(deck.hands)), np.int64)
        mixes: dict[bytes, int] = {}
        by_node: dict[str, Ints] = {}
        for where, held, mix in self.of(player, stage):
            number = mixes.setdefault(mix.tobytes(), len(mixes) + 1)
            by_node[where.history] = np.where(held, number, by_node.get(where.history, nowhere))
        labels: Ints = nowhere
        for marks in by_node.values():
            labels = np.unique(labels * (len(mixes) + 1) + marks, return_inverse=True)[1].reshape(marks.shape)
        return labels


def _understood(rules: PokerRules, lock: Lock, live: Callable[[int, int], NDArray[np.bool_]]) -> Fixed:
    deck, where = rules.deck, Place.find(rules, lock.history)
    mix = np.zeros(len(where.decision.actions))
    for action, probability in lock.strategy:
        mix[where.action_number(action)] += probability
    held = live(where.decision.player, where.stage) & lock.held(deck, deck.boards(where.stage))
    if lock.board is not None:
        board = deck.parse_board(lock.board)
        if len(board) != deck.length(where.stage):
            raise InputError(
                f"The board has {deck.length(where.stage)} cards at that node, not {len(board)}. Give the "
                "history of a node in the round that you mean."
            )
        held &= (deck.boards(where.stage) == board).all(axis=1, keepdims=True)
    if not held.any():
        raise InputError(
            f"Player {where.decision.player + 1}, who acts there, can hold none of its hands. "
            "Check the history, the hands and the board."
        )
    return Fixed(where, held, mix / mix.sum())
