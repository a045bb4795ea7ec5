"""A strategy as an export lists it: by player, board and history, with a line for each class of hands."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from abstractions import InputError, Spot
from abstractions.poker.betting.actions import betting_rules
from abstractions.poker.betting.histories import Place
from abstractions.poker.betting.tree import Decision, Round, betting_rounds
from abstractions.poker.cards.categories import classify
from abstractions.poker.chance import classes
from abstractions.poker.chance.board_hands import live_hands
from abstractions.support.arrays import Ints
from solver.analysis.decisions import Decisions, gather
from solver.analysis.figures import Figures
from solver.analysis.poker import category_names
from solver.formats.poker.suits import alike_suits, renamings
from solver.strategy.strategy import PokerStrategy, label

COUNTED_BOARDS, SAMPLED_BOARDS, SAMPLED_DECISIONS = 64, 4, 24  # of each player and round, to estimate a size

# A class's first hand, all its hands with spaces between, its weight, its category and draws (empty except
# in a spot), and its `BoardFigures`: reach, reached, equity, ev, frequency and action_ev.
Situation = tuple[str, str, float, str, tuple[str, ...], float, bool, float, float, list[float], list[float]]


class Listing(NamedTuple):
    """One decision on one board."""

    player: int  # 1 or 2
    board: str
    history: str
    actions: tuple[str, ...]
    situations: Iterable[Situation]


class Heading(NamedTuple):
    """What holds for all of an export.

    Attributes:
        game: its label.
        suits: the suits whose exchange gives the other boards and hands that a row stands for. None in an
            expanded export, where each hand stands for itself.
        spot: whether the game is a hold'em spot, whose hands have weights and categories.
    """

    game: str
    suits: str | None
    spot: bool


class _Selected(NamedTuple):
    """A decision in one betting line."""

    history: str
    line: int
    decision: Decision


class _Section(NamedTuple):
    """What is listed of one player in one round: each of the decisions on each of the boards."""

    player: int
    stage: int
    selected: list[_Selected]
    boards: Ints


class Listings:
    """Yields a `Listing` for each selected decision, and computes the figures one board at a time."""

    def __init__(self, strategy: PokerStrategy, expand: bool, board: str | None, history: str | None) -> None:
        rules = self._rules = strategy.rules
        self._deck, self._rounds = rules.deck, betting_rounds(rules)
        self._board = None if board is None else self._deck.parse_board(board)
        self._stages = range(rules.rounds) if self._board is None else self._deck.stages(self._board)
        self._prefix = Place.find(rules, history).history if history and history.strip() else ""
        if self._prefix or self._board is not None:
            self._require_match()
        self.heading = Heading(
            label(strategy), None if expand else alike_suits(strategy), isinstance(rules, Spot)
        )
        self._figures = Figures(strategy)
        self._sections = [
            _Section(player, stage, selected, self._boards(stage))
            for player in (0, 1)
            for stage in self._stages
            if (selected := self._selected(player, stage))
        ]

    def __iter__(self) -> Iterator[Listing]:
        for section in self._sections:
            yield from self._listed(section)

    def most_probabilities(self) -> int:
        """A quick upper bound on how many probabilities are listed."""
        return len(self._deck.hands) * sum(len(each.boards) * _actions(each) for each in self._sections)

    def samples(self) -> Iterator[tuple[Iterator[Listing], float]]:
        """A few listings of each player and round, with the factor by which the whole of it is larger."""
        random = np.random.default_rng(0)
        for section in self._sections:
            boards = random.permutation(section.boards)[:COUNTED_BOARDS]
            counts = np.array(
                [classes.count(self._row_classes(section, board)[1]) for board in boards.tolist()]
            )
            chosen = random.permutation(len(section.selected))[:SAMPLED_DECISIONS].tolist()
            if len(dealt := np.flatnonzero(counts)[:SAMPLED_BOARDS]):
                sample = section._replace(
                    selected=[section.selected[n] for n in chosen], boards=boards[dealt]
                )
                whole = counts.mean() * len(section.boards) * _actions(section)
                yield self._listed(sample), float(whole / (counts[dealt].sum() * _actions(sample)))

    def _selected(self, player: int, stage: int) -> list[_Selected]:
        """The player's decisions in a round whose history begins with the selected actions."""
        prefix, separator = self._prefix, betting_rules(self._rules).separator
        starts = (prefix,) if prefix[-1:] in "/" else (prefix + separator, prefix + "/")
        return [
            each
            for each in _every_decision(self._rounds[stage], player)
            if each.history == prefix or each.history.startswith(starts)
        ]

    def _require_match(self) -> None:
        where = ""
        if self._board is not None:
            where = f" on the board {self._deck.spell(self._board)!r}"
            if not live_hands(self._rules, np.array([self._board], np.int64)).any():
                raise InputError(f"No two hands of the ranges can meet{where}. Choose another board.")
        if not any(self._selected(player, stage) for player in (0, 1) for stage in self._stages):
            every = (
                each.history
                for r in self._stages
                for p in (0, 1)
                for each in _every_decision(self._rounds[r], p)
            )
            examples = " or ".join(map(repr, sorted(every, key=len)[:4]))
            raise InputError(
                f"No decision{where} has a history that begins with {self._prefix!r}. "
                + (f"Try one such as {examples}." if examples else "Nobody has a choice to make there.")
            )

    def _boards(self, stage: int) -> Ints:
        """The numbers of the boards to list: the selected one, or one of each family that `suits` relate."""
        deck = self._deck
        if self._board is not None:
            return deck.board_numbers(np.array([self._board], np.int64))
        families = deck.board_numbers(renamings(deck, self.heading.suits or "")[:, deck.boards(stage)])
        return np.unique(families.min(axis=0))

    def _listed(self, section: _Section) -> Iterator[Listing]:
        _, lines, chosen = zip(*section.selected, strict=True)
        decisions = gather(self._rounds, section.stage, chosen, lines)
        for board in section.boards.tolist():
            yield from self._on_board(section, decisions, board)

    def _row_classes(self, section: _Section, board: int) -> tuple[Ints, Ints]:
        """Each hand's column in the figures, and its class once hands are split by all that a row says."""
        columns = self._figures.columns(section.player, section.stage, board)
        marks: list[Any] = []
        if not classes.count(columns):
            return columns, columns
        if self.heading.suits is None:
            marks.append(np.arange(len(columns)))
        elif self._rules.weights is not None:
            marks.append(np.unique(self._rules.weights[section.player], return_inverse=True)[1])
            marks += classify(self._deck, self._deck.boards(section.stage)[board])
        return columns, classes.split(columns, *marks)

    def _on_board(self, section: _Section, decisions: Decisions, board: int) -> Iterator[Listing]:
        deck, weights, (columns, labels) = self._deck, self._rules.weights, self._row_classes(section, board)
        if not classes.count(columns):
            return
        _, hands, firsts = classes.gathered(labels)
        members = [[deck.hand_names[hand] for hand in each.tolist()] for each in np.split(hands, firsts[1:])]
        cards, examples, count = tuple(deck.boards(section.stage)[board].tolist()), hands[firsts], len(firsts)
        holders = (
            [names[0] for names in members],
            [*map(" ".join, members)],
            [1.0] * count if weights is None else weights[section.player][examples].tolist(),
            *(category_names(self._rules, cards, examples) or ([""] * count, [()] * count)),
        )
        found, columns = self._figures.on_board(decisions, board), columns[examples]
        by_decision = [each[:, columns] for each in (found.reach, found.reached, found.equity, found.ev)]
        by_action = [each.T[columns] for each in (found.frequency, found.action_ev)]
        spelled, stop = deck.spell(cards), 0
        for number, (history, _, decision) in enumerate(section.selected):
            start, stop = stop, stop + len(decision.actions)
            figures = [each[number].tolist() for each in by_decision]
            figures += [each[:, start:stop].tolist() for each in by_action]
            situations = zip(*holders, *figures, strict=True)
            yield Listing(section.player + 1, spelled, history, decision.actions, situations)


def _actions(section: _Section) -> int:
    return sum(len(each.decision.actions) for each in section.selected)


def _every_decision(betting: Round, player: int) -> list[_Selected]:
    return sorted(
        _Selected(past + decision.history, line, decision)
        for line, past in enumerate(betting.histories)
        for decision in betting.decisions_of(player)
        if not decision.waits
    )
