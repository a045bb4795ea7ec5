"""Applies a game's locks: which hands they keep from being merged, and which probabilities they fix."""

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
    """A lock, with its history, hands and actions looked up in the game."""

    where: Place
    held: NDArray[np.bool_]  # whether it covers each hand on each board of its round: shape (boards, hands)
    mix: Floats  # the probability of each action


class Locking:
    """All the locks of a game, as the list `fixed`. Where two overlap, the later one holds."""

    def __init__(self, rules: PokerRules) -> None:
        self._rules, live = rules, cache(partial(possible, rules))
        self.fixed: list[Fixed] = []
        for number, lock in enumerate(rules.locks, 1):
            with place(f"Lock {number}"):
                self.fixed.append(_looked_up(rules, lock, live))

    def of(self, player: int, stage: int) -> list[Fixed]:
        """The player's locks in round `stage`."""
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
        """Labels that keep hands in separate classes if they are locked differently. Empty without locks."""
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
        """By board and hand, a label that is shared by those with the same mix, or none, at every node."""
        deck = self._rules.deck
        nowhere = np.zeros((deck.board_count(stage), len(deck.hands)), np.int32)
        mixes: dict[bytes, int] = {}
        by_node: dict[str, Ints] = {}
        for where, held, mix in self.of(player, stage):
            number = mixes.setdefault(mix.tobytes(), len(mixes) + 1)
            by_node[where.history] = np.where(held, number, by_node.get(where.history, nowhere))
        labels: Ints = nowhere
        for marks in by_node.values():
            labels = _renumbered(labels * np.int64(len(mixes) + 1) + marks)
        return labels


def _renumbered(labels: Ints) -> Ints:
    """Small labels, renumbered from 0 without gaps. A flop has millions, which would be slow to sort."""
    present = np.zeros(labels.max() + 1, bool)
    present[labels] = True
    return (np.cumsum(present, dtype=np.int32) - 1)[labels]


def _looked_up(rules: PokerRules, lock: Lock, live: Callable[[int, int], NDArray[np.bool_]]) -> Fixed:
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
