"""A strategy as an export lists it: by player, board and history, with a line for each class of hands."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from abstractions import InputError
from abstractions.poker.betting.actions import betting_rules
from abstractions.poker.betting.histories import Place
from abstractions.poker.betting.tree import Decision, Round, betting_rounds
from abstractions.poker.chance import classes
from abstractions.poker.chance.deals import possible
from abstractions.support.arrays import Ints
from solver.analysis.figures import VECTORS, Figures, Turns
from solver.evaluation.bounds import require_room
from solver.formats.poker.suits import alike_suits, renamings
from solver.strategy.strategy import PokerStrategy

# A class's first hand, all its hands with spaces between, its weight, and its row of each part of a `Sheet`:
# reach, reached, equity, ev, frequency and action_ev.
Situation = tuple[str, str, float, float, bool, float, float, list[float], list[float]]


class Listing(NamedTuple):
    """One decision on one board."""

    player: int  # 1 or 2
    board: str
    history: str
    actions: tuple[str, ...]
    situations: Iterable[Situation]


class _Turn(NamedTuple):
    history: str
    line: int
    decision: Decision


class Listings:
    """Yields a `Listing` for each selected decision, and computes the figures one board at a time.

    Attributes:
        suits: the suits whose exchange gives the other boards and hands that a row stands for. None in an
            expanded listing, where each hand stands for itself.
        weighted: whether the hands come from ranges.
    """

    def __init__(self, strategy: PokerStrategy, expand: bool, board: str | None, history: str | None) -> None:
        rules = self._rules = strategy.rules
        self._deck, self._rounds = rules.deck, betting_rounds(rules)
        self.suits, self.weighted = None if expand else alike_suits(strategy), rules.weights is not None
        self._board = None if board is None else self._deck.parse_board(board)
        self._stages = range(rules.rounds) if self._board is None else self._deck.stages(self._board)
        self._prefix = Place.find(rules, history).history if history and history.strip() else ""
        if self._prefix or self._board is not None:
            self._require_match()
        game = strategy.game()
        require_room(game, [strategy], VECTORS)
        self._figures = Figures(strategy, game)

    def __iter__(self) -> Iterator[Listing]:
        for player in (0, 1):
            for stage in self._stages:
                if chosen := self._turns(player, stage):
                    _, lines, decisions = zip(*chosen, strict=True)
                    turns = self._figures.turns(stage, decisions, lines)
                    for board in self._boards(stage).tolist():
                        yield from self._listings(board, chosen, turns)

    def _turns(self, player: int, stage: int) -> list[_Turn]:
        """The player's decisions in a round whose history begins with the selected actions."""
        prefix, separator = self._prefix, betting_rules(self._rules).separator
        starts = (prefix,) if prefix[-1:] in "/" else (prefix + separator, prefix + "/")
        return [
            turn
            for turn in _turns(self._rounds[stage], player)
            if turn.history == prefix or turn.history.startswith(starts)
        ]

    def _require_match(self) -> None:
        where, stage = "", self._stages[0]
        if self._board is not None:
            where = f" on the board {self._deck.spell(self._board)!r}"
            if not possible(self._rules, 0, stage)[self._boards(stage)].any():
                raise InputError(f"No two hands of the ranges can meet{where}. Choose another board.")
        if not any(self._turns(player, stage) for player in (0, 1) for stage in self._stages):
            every = (t.history for r in self._stages for p in (0, 1) for t in _turns(self._rounds[r], p))
            examples = " or ".join(map(repr, sorted(every, key=len)[:4]))
            raise InputError(
                f"No decision{where} has a history that begins with {self._prefix!r}. "
                + (f"Try one such as {examples}." if examples else "Nobody has a choice to make there.")
            )

    def _boards(self, stage: int) -> Ints:
        """The numbers of the boards to list: the selected one, or one for each class under `suits`."""
        deck = self._deck
        if self._board is not None:
            return deck.board_numbers(np.array([self._board], np.int64))
        families = deck.board_numbers(renamings(deck, self.suits or "")[:, deck.boards(stage)])
        return np.unique(families.min(axis=0))

    def _listings(self, board: int, chosen: Sequence[_Turn], turns: Turns) -> Iterator[Listing]:
        deck, player = self._deck, turns.player
        columns = self._figures.columns(player, turns.stage, board)
        if not classes.count(columns):
            return
        weights = np.ones(len(columns)) if self._rules.weights is None else self._rules.weights[player]
        marks = np.arange(len(columns)) if self.suits is None else np.unique(weights, return_inverse=True)[1]
        _, hands, firsts = classes.gathered(classes.split(columns, marks))
        members = [[deck.hand_names[hand] for hand in each.tolist()] for each in np.split(hands, firsts[1:])]
        holders = [names[0] for names in members], [*map(" ".join, members)], weights[hands[firsts]].tolist()
        sheet, columns = self._figures.sheet(turns, board), columns[hands[firsts]]
        by_turn = [each[:, columns] for each in (sheet.reach, sheet.reached, sheet.equity, sheet.ev)]
        by_action = [each.T[columns] for each in (sheet.frequency, sheet.action_ev)]
        spelled, stop = deck.spell(deck.boards(turns.stage)[board]), 0
        for number, (history, _, decision) in enumerate(chosen):
            start, stop = stop, stop + len(decision.actions)
            figures = [each[number].tolist() for each in by_turn]
            figures += [each[:, start:stop].tolist() for each in by_action]
            yield Listing(
                player + 1, spelled, history, decision.actions, zip(*holders, *figures, strict=True)
            )


def _turns(betting: Round, player: int) -> list[_Turn]:
    return sorted(
        _Turn(past + decision.history, line, decision)
        for line, past in enumerate(betting.histories)
        for decision in betting.decisions_of(player)
        if not decision.waits
    )
