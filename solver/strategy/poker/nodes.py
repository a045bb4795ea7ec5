"""A strategy as an export lists it: by player, board and history, with a line for each class of hands."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from abstractions import InputError, classes
from abstractions.arrays import Floats, Ints
from abstractions.betting import Decision, Round, betting_rounds
from abstractions.cards import Board
from abstractions.treeplex import ENTRY
from solver.strategy.poker.strategy import PokerStrategy
from solver.strategy.poker.suits import alike_suits, renamings


class Node(NamedTuple):
    """One decision on one board. The lists have an entry for each class."""

    player: int  # 1 or 2
    board: str
    history: str
    actions: tuple[str, ...]
    hand: list[str]  # the representative
    hands: list[str]  # all the members, with spaces between
    probabilities: list[list[float]]
    reach: list[float]


class _Turn(NamedTuple):
    history: str
    line: int
    decision: Decision


class Nodes:
    """The chosen part of a strategy, made one board at a time.

    Attributes:
        suits: the suits whose exchange gives the other boards and hands that a node stands for. None in an
            expanded listing, where each hand stands for itself.
    """

    def __init__(self, strategy: PokerStrategy, expand: bool, board: str | None, history: str | None) -> None:
        self._strategy, self._deck = strategy, strategy.rules.deck
        self._rounds = betting_rounds(strategy.rules)
        self.suits = None if expand else alike_suits(strategy)
        self._board = None if board is None else self._parse_board(board)
        self._prefix = "".join((history or "").lower().split())
        self._stages = range(len(self._rounds)) if self._board is None else [len(self._board)]
        self._require_match()

    def __iter__(self) -> Iterator[Node]:
        for player in (0, 1):
            for stage in self._stages:
                turns = [t for t in _turns(self._rounds[stage], player) if t.history.startswith(self._prefix)]
                for board in self._boards(stage) if turns else ():
                    yield from self._nodes(player, board, turns)

    def _parse_board(self, text: str) -> Board:
        board, most = self._deck.parse(text), len(self._rounds) - 1
        if len(board) > most:
            example = self._deck.spell(range(most))
            cure = f"Try one such as {example}." if most else "Leave the board out."
            raise InputError(
                f"The board {text!r} is too long: {self._strategy.name} deals {most or 'no'} board "
                f"card{'s' * (most != 1)}. {cure}"
            )
        return board

    def _require_match(self) -> None:
        histories = [t.history for r in self._stages for p in (0, 1) for t in _turns(self._rounds[r], p)]
        prefix = self._prefix
        while not (near := [history for history in histories if history.startswith(prefix)]):
            prefix = prefix[:-1]
        if prefix != self._prefix:
            where = "" if self._board is None else f" on the board {self._deck.spell(self._board)!r}"
            examples = ", ".join(sorted(filter(None, near), key=len)[:6])
            raise InputError(
                f"No decision{where} has a history that begins with {self._prefix[:40]!r}. Histories are "
                f"made of f, c and r, with / after each round: for example {examples}."
            )

    def _boards(self, stage: int) -> list[Board]:
        """The chosen board, or the first of each family that an exchange of `suits` makes alike."""
        if self._board is not None:
            return [self._board]
        deck, boards = self._deck, self._deck.boards(stage)
        first = deck.board_numbers(renamings(deck, self.suits or "")[:, boards]).min(axis=0)
        return [tuple(board) for board in boards[np.unique(first)].tolist()]

    def _nodes(self, player: int, board: Board, turns: Sequence[_Turn]) -> Iterator[Node]:
        deck = self._deck
        path = [
            self._strategy.classes[player][stage][deck.board_numbers(np.array(board[:stage], np.int64))]
            for stage in range(len(board) + 1)
        ]
        # Hands that came by different classes differ in reach, so they are listed apart.
        groups = classes.split(path[-1], *([np.arange(len(deck))] if self.suits is None else path))
        members = [[deck.names[card] for card in np.flatnonzero(held)] for held in classes.members(groups).T]
        hand, hands = [names[0] for names in members], [" ".join(names) for names in members]
        mix, plan = self._play(player, [labels[classes.representatives(groups)] for labels in path])
        spelled = deck.spell(board)
        for history, line, (_, _, actions, first, last, *_) in turns:
            probabilities = mix[:, first : first + len(actions), line].tolist()
            reach = plan[:, last[player], line].tolist()
            yield Node(player + 1, spelled, history, actions, hand, hands, probabilities, reach)

    def _play(self, player: int, path: Sequence[Ints]) -> tuple[Floats, Floats]:
        """The behaviour and the plan in the latest round of hands that went through the classes `path`."""
        entering = np.ones((len(path[0]), 1))
        for betting, table, rows in zip(self._rounds, self._strategy.behaviour[player], path, strict=False):
            mix = table[rows]
            plan = _plan(mix, entering, betting, player)
            entering = plan[:, [way.last[player] for way in betting.exits]].reshape(len(rows), -1)
        return mix, plan


def _turns(betting: Round, player: int) -> list[_Turn]:
    return sorted(
        _Turn(past + decision.history, line, decision)
        for line, past in enumerate(betting.histories)
        for decision in betting.decisions_of(player)
    )


def _plan(mix: Floats, entering: Floats, betting: Round, player: int) -> Floats:
    """The product of a player's own probabilities up to each slot. The extra slot ENTRY holds `entering`."""
    plan = np.empty((len(mix), betting.slots[player] + 1, betting.lines))
    plan[:, ENTRY] = entering
    for decision in betting.decisions_of(player):
        slots = slice(decision.first, decision.first + len(decision.actions))
        plan[:, slots] = plan[:, [decision.last[player]]] * mix[:, slots]
    return plan
