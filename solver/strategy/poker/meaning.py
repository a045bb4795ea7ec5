"""What the cells of an export mean in a game: whom a row stands for, and which move it is about."""

from functools import cache, partial
from typing import NamedTuple

import numpy as np

from abstractions import InputError, Rules
from abstractions.arrays import Ints
from abstractions.betting import betting_rounds
from abstractions.cards import Board
from solver.strategy.poker.rows import Holder
from solver.strategy.poker.suits import renamings


class Group(NamedTuple):
    """Some hands on a board, and all that an exchange of `suits` turns them into."""

    player: int
    board: Board
    hands: Board
    suits: str

    @property
    def stage(self) -> int:
        return len(self.board)


class Move(NamedTuple):
    """An action's place in a class's behaviour, flattened from (slots, lines)."""

    player: int
    stage: int
    column: int
    first: int  # the column of the decision's first action
    actions: int  # how many the decision has


class Meaning:
    def __init__(self, rules: Rules) -> None:
        self.deck, self.rounds = rules.deck, betting_rounds(rules)
        self._lines = {past: line for betting in self.rounds for line, past in enumerate(betting.histories)}
        self._decisions = {decision.history: decision for decision in self.rounds[0].decisions}
        self._renamings = cache(partial(renamings, self.deck))

    def group(self, holder: Holder) -> Group:
        player = holder.player.strip().removesuffix(".0")
        if player not in ("1", "2"):
            raise InputError(f"The player must be 1 or 2, not {holder.player[:40]!r}.")
        board, hand = self.deck.parse(holder.board), self.deck.parse_hand(holder.hand)
        hands = self.deck.parse(holder.hands) or (hand,)
        if hand not in hands:
            raise InputError(
                f"The hand {holder.hand[:40]} is not among the hands {holder.hands[:40]!r} that the row "
                "stands for. To play single hands differently, export with --expand."
            )
        if shared := set(hands) & set(board):
            raise InputError(
                f"The hand {self.deck.names[min(shared)]} is on the board {self.deck.spell(board)}."
            )
        suits = " ".join(holder.suits.lower().split())
        self._renamings(suits)
        return Group(int(player) - 1, board, tuple(sorted(hands)), suits)

    def move(self, history: str, action: str) -> Move:
        history, action = "".join(history.lower().split()), action.strip().lower()
        cut = history.rfind("/") + 1
        line, decision = self._lines.get(history[:cut]), self._decisions.get(history[cut:])
        if line is None or decision is None:
            raise InputError(
                f"Nobody acts after the history {history[:40]!r} in this game. Histories are made of f, c "
                f"and r, with / after each round, as in {self.rounds[-1].histories[-1]}cr."
            )
        if action not in tuple(decision.actions):
            raise InputError(
                f"There is no action {action[:40]!r} after the history {history!r}. "
                f"The choices are {', '.join(decision.actions)}."
            )
        stage = history.count("/")
        lines = self.rounds[stage].lines
        first = decision.first * lines + line
        return Move(
            decision.player,
            stage,
            first + decision.actions.index(action) * lines,
            first,
            len(decision.actions),
        )

    def cells(self, group: Group) -> Ints:
        """The real situations of a group, as places in a flattened class map."""
        ways = self._renamings(group.suits)
        boards = self.deck.board_numbers(ways[:, list(group.board)])
        return np.unique(boards[:, None] * len(self.deck) + ways[:, list(group.hands)])

    def spell(self, player: int, stage: int, column: int) -> tuple[str, tuple[str, ...]]:
        """The history of a column, and all the actions there."""
        betting = self.rounds[stage]
        slot, line = divmod(column, betting.lines)
        decision = next(each for each in reversed(betting.decisions_of(player)) if each.first <= slot)
        return betting.histories[line] + decision.history, decision.actions
