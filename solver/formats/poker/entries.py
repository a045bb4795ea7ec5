"""Parses, sorts and checks the rows of an export."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from abstractions import InputError
from abstractions.support.arrays import Floats, Ints
from abstractions.support.errors import describe
from solver.formats.poker.cells import CellParser, HandGroup, Move
from solver.formats.poker.rows import HandCells, Rows
from solver.strategy.probabilities import NOISE, rounding

T = TypeVar("T")


class Patch(NamedTuple):
    """A file's probabilities for one group of hands in one round. Each array has an entry for each row."""

    group: HandGroup
    stage: int
    columns: Ints  # as in `Move`
    probabilities: Floats
    numbers: Ints  # of the rows in the file


class CheckedRows:
    """Rows in which every decision lists all its actions and sums to one. Iterating yields `Patch`es.

    Attributes:
        rounding: by how much the file's rounding may have moved a probability.
    """

    def __init__(self, rows: Rows, parser: CellParser) -> None:
        self._rows, self._parser = rows, parser
        numbers: dict[HandGroup, int] = {}
        holders = self._parsed(rows.holders, rows.holder, lambda *cells: parser.group(HandCells(*cells)))
        group = np.array([numbers.setdefault(each, len(numbers)) for each in holders], np.int32)[rows.holder]
        self._groups, self._moves = list(numbers), list(self._parsed(rows.moves, rows.move, parser.move))
        move = np.asarray(rows.move)
        player, stage, column, first, actions = np.array(self._moves, np.int32).T
        group = group * len(parser.rounds) + stage[move]  # a board may last for several rounds
        order = np.lexsort((column[move], first[move], group))
        self._group, self._move = group[order], move[order]
        self._number, self._probability = np.asarray(rows.number)[order], np.asarray(rows.probability)[order]
        self._column = column[self._move]
        del order, group
        self._check_turns(player[self._move], stage[self._move])
        self._check_probabilities()
        self.rounding = rounding(self._probability)
        starts = _runs(self._group, first[self._move])
        self._check_actions(starts, actions[self._move[starts[:-1]]])
        self._normalise(starts)

    def __iter__(self) -> Iterator[Patch]:
        edges = _runs(self._group).tolist()
        for start, stop in itertools.pairwise(edges):
            group, stage = divmod(int(self._group[start]), len(self._parser.rounds))
            rows = (each[start:stop] for each in (self._column, self._probability, self._number))
            yield Patch(self._groups[group], stage, *rows)

    def _parsed(
        self, distinct: Iterable[tuple[str, ...]], codes: Iterable[int], parse: Callable[..., T]
    ) -> Iterator[T]:
        """Parses each distinct tuple of cells once. A refusal names the first row that has them."""
        for code, cells in enumerate(distinct):
            try:
                yield parse(*cells)
            except InputError as error:
                raise self._rows.error(
                    self._rows.number[np.argmax(np.asarray(codes) == code)], error
                ) from None

    def _check_turns(self, players: Ints, stages: Ints) -> None:
        rounds = len(self._parser.rounds)
        holders, cards = (
            np.array([(g.player, len(g.board)) for g in self._groups], np.int32).repeat(rounds, 0).T
        )
        lengths = np.array([self._parser.deck.length(stage) for stage in range(rounds)], np.int32)
        if (at := self._earliest(cards[self._group] != lengths[stages])) is not None:
            found, stage = cards[self._group[at]], stages[at]
            raise self._error(
                at, f"The board's length must be {lengths[stage]} in round {stage + 1}, not {found}."
            )
        if (at := self._earliest(holders[self._group] != players)) is not None:
            raise self._error(
                at, f"It is player {players[at] + 1} who acts here, not player {2 - players[at]}."
            )

    def _check_probabilities(self) -> None:
        probability = self._probability
        if (at := self._earliest(~((probability >= -NOISE) & (probability <= 1 + NOISE)))) is not None:
            raise self._error(
                at, f"The probability must be from 0 to 1 (or 100%), not {probability[at]:.15g}."
            )
        probability[probability <= 0] = 0.0

    def _check_actions(self, starts: Ints, needed: Ints) -> None:
        repeated = np.ones(len(self._group), bool)
        repeated[_runs(self._group, self._column)[:-1]] = False
        if (at := self._earliest(repeated)) is not None:
            raise self._error(at, f"This repeats {self._rows.unit} {self._number[at - 1]}. Keep one of them.")
        if (short := self._earliest(np.diff(starts) != needed, starts)) is not None:
            move = self._moves[self._move[starts[short]]]
            lines, actions = self._parser.rounds[move.stage].lines, self._spell(move)[1]
            given = (self._column[starts[short] : starts[short + 1]] - move.first) // lines
            lacking = next(action for number, action in enumerate(actions) if number not in given)
            raise self._error(
                starts[short],
                f"The action {lacking} is missing. List every action for the same hands, with 0 for "
                "one that is never taken.",
            )

    def _normalise(self, starts: Ints) -> None:
        counts, sums = np.diff(starts), np.add.reduceat(self._probability, starts[:-1])
        allowed = counts * self.rounding + NOISE
        if (wrong := self._earliest(abs(sums - 1) > allowed, starts)) is not None:
            numbers = np.unique(self._number[starts[wrong] : starts[wrong + 1]])
            where = f" in {self._rows.unit}s {', '.join(map(str, numbers))}" * (len(numbers) > 1)
            raise self._error(
                starts[wrong], f"The probabilities{where} sum to {sums[wrong]:.9g}. They must sum to one."
            )
        # Right sums stay untouched, so that an unedited row still equals the class that it came from.
        self._probability /= np.repeat(np.where(abs(sums - 1) > NOISE, sums, 1.0), counts)

    def _earliest(self, faults: NDArray[np.bool_], starts: Ints | None = None) -> int | None:
        """Which of the faulty rows, or of the faulty runs that begin at `starts`, comes first in the file."""
        places = np.flatnonzero(faults)
        if not len(places):
            return None
        return int(places[self._number[places if starts is None else starts[places]].argmin()])

    def _spell(self, move: Move) -> tuple[str, tuple[str, ...]]:
        return self._parser.spell(move.player, move.stage, move.column)

    def _error(self, at: int, message: str) -> InputError:
        group, deck = self._groups[self._group[at] // len(self._parser.rounds)], self._parser.deck
        history = self._spell(self._moves[self._move[at]])[0]
        situation = describe(deck.hand_names[group.hands[0]], deck.spell(group.board), history)
        return self._rows.error(self._number[at], f"{situation}: {message}")


def _runs(*keys: Ints) -> Ints:
    """Where each run of rows with equal keys begins, followed by where the last one ends."""
    changes = np.any([key[1:] != key[:-1] for key in keys], axis=0)
    return np.flatnonzero(np.concatenate([[True], changes, [True]]))
