"""Parses the text cells of an export into a game's boards, hands and actions."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np

from abstractions import InputError
from abstractions.poker.betting.actions import PokerRules
from abstractions.poker.betting.histories import Place
from abstractions.poker.betting.tree import betting_rounds
from abstractions.poker.cards.deck import Board
from abstractions.poker.chance.deals import possible
from abstractions.poker.locking import Locking
from abstractions.support.arrays import Ints
from abstractions.support.errors import describe
from solver.formats.poker.rows import HandCells
from solver.formats.poker.suits import renamings


class HandGroup(NamedTuple):
    """Some hands on a board, and all the boards and hands that exchanging `suits` turns them into."""

    player: int
    board: Board
    hands: tuple[int, ...]
    suits: str


class Move(NamedTuple):
    """Where an action is in a class's behaviour table, once that is flattened from (slots, lines)."""

    player: int
    stage: int
    column: int
    first: int  # the column of the decision's first action
    actions: int  # how many the decision has


class CellParser:
    """Parses cells under one game's rules, and caches the results.

    `possible` says which hands can be held on which boards, by player and round.
    """

    def __init__(self, rules: PokerRules) -> None:
        self.deck, self.rounds, self.locking = rules.deck, betting_rounds(rules), Locking(rules)
        self.possible = [[possible(rules, p, stage) for stage in range(rules.rounds)] for p in (0, 1)]
        self._place, self._hand = cache(partial(Place.find, rules)), cache(self.deck.parse_hand)
        self._board, self._exchanges = cache(self._find_board), cache(self._find_exchanges)
        self._images = cache(self._find_images)

    def group(self, holder: HandCells) -> HandGroup:
        """The hands that a row stands for. Refuses any that the player cannot hold."""
        player = holder.player.strip().removesuffix(".0")
        if player not in ("1", "2"):
            raise InputError(f"The player must be 1 or 2, not {holder.player[:40]!r}.")
        (board, number), hand = self._board(holder.board), self._hand(holder.hand)
        hands = sorted(set(map(self._hand, self._hand_names(holder.hands)))) or [hand]
        if hand not in hands:
            raise InputError(
                f"The hand {holder.hand[:40]} is not among the hands {holder.hands[:40]!r} that the row "
                "stands for. To play single hands differently, export with --expand."
            )
        suits = " ".join(holder.suits.lower().split())
        self._exchanges(suits)
        group = HandGroup(int(player) - 1, board, tuple(hands), suits)
        self._require_held(group, number)
        return group

    def move(self, history: str, action: str) -> Move:
        """The action that a row is about."""
        place = self._place(history)
        decision, lines = place.decision, place.betting.lines
        first = decision.first * lines + place.line
        column = first + place.action_number(action.strip()) * lines
        return Move(decision.player, place.stage, column, first, len(decision.actions))

    def cells(self, group: HandGroup) -> Ints:
        """The group's pairs of a real board and a hand, as indices into a flattened class map."""
        boards, hands = self._images(group.board, group.suits), self._exchanges(group.suits)[1]
        return np.unique(boards[:, None] * len(self.deck.hands) + hands[:, list(group.hands)])

    def spell(self, player: int, stage: int, column: int) -> tuple[str, tuple[str, ...]]:
        """The history of the decision that `column` belongs to, and the names of its actions."""
        betting = self.rounds[stage]
        slot, line = divmod(column, betting.lines)
        decision = next(each for each in reversed(betting.decisions_of(player)) if each.first <= slot)
        return betting.histories[line] + decision.history, decision.actions

    def _hand_names(self, text: str) -> list[str]:
        letters = "".join(text.replace(",", " ").split()).replace("10", "T")
        size = 2 * self.deck.hole_cards
        return [letters[at : at + size] for at in range(0, len(letters), size)]

    def _require_held(self, group: HandGroup, number: int) -> None:
        deck = self.deck
        held = self.possible[group.player][deck.stages(group.board)[0]][number]
        for hand in (hand for hand in group.hands if not held[hand]):
            name, board = deck.hand_names[hand], deck.spell(group.board)
            if set(deck.hands[hand].tolist()) & set(group.board):
                raise InputError(f"The hand {name} cannot be held: a card of it is on the board {board}.")
            raise InputError(
                f"Player {group.player + 1} cannot hold {describe(name, board)}: it is not in the range, "
                "or it blocks all of the opponent's. Delete the row."
            )

    def _find_board(self, text: str) -> tuple[Board, int]:
        board = self.deck.parse_board(text)
        return board, int(self.deck.board_numbers(np.array(board, np.int64)))

    def _find_exchanges(self, suits: str) -> tuple[Ints, Ints]:
        """Every exchange of `suits`, as a permutation of the cards and as one of the hands."""
        ways = renamings(self.deck, suits)
        return ways, self.deck.renamed_hands(ways)

    def _find_images(self, board: Board, suits: str) -> Ints:
        return self.deck.board_numbers(self._exchanges(suits)[0][:, list(board)])
