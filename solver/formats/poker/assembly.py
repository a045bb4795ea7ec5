"""Builds class maps and behaviour tables from an export's rows, on top of any base strategy."""

from typing import NamedTuple

import numpy as np

from abstractions import InputError
from abstractions.poker.chance.classes import IMPOSSIBLE
from abstractions.poker.locking import Fixed
from abstractions.support.arrays import Floats, Ints
from abstractions.support.errors import describe
from solver.formats.poker.cells import CellParser
from solver.formats.poker.entries import Patch
from solver.strategy.probabilities import NOISE
from solver.strategy.strategy import PokerStrategy

# How to make a class: a class of the base (0 without a base), then the numbers of the patches to apply.
Recipe = tuple[int, ...]


class Edits(NamedTuple):
    """How one player now plays in one round, in those classes of the base that a file has a row for.

    Attributes:
        cells: all the cells of those classes.
        kinds: for each cell, its row of `behaviour`.
        behaviour: shape (kinds, slots, lines).
        split: whether the cells of some class no longer play alike.
    """

    cells: Ints
    kinds: Ints
    behaviour: Floats
    split: bool


class Assembly:
    """Builds one player's strategy in one round. `unit` is "row" or "situation", for messages.

    A cell here is a pair of a real board and a hand, as an index into the flattened class map.
    """

    def __init__(
        self, parser: CellParser, player: int, stage: int, base: PokerStrategy | None, unit: str
    ) -> None:
        self._parser, self._player, self._stage, self._unit = parser, player, stage, unit
        self._shape = parser.rounds[stage].slots[player], parser.rounds[stage].lines
        self._live = parser.possible[player][stage]
        self._base = base
        self._labels = base.classes[player][stage].flatten() if base else np.zeros(self._live.size, np.int32)
        self._unpatched = int(self._labels.max()) + 1  # a smaller label is a class of the base as it was
        self._recipes: list[Recipe] = []  # of the other labels
        self._patches: list[Patch] = []
        self._waits = np.zeros(self._shape, bool)  # forced waits, which no file lists
        self._waits[[each.first for each in parser.rounds[stage].decisions_of(player) if each.waits]] = True

    def add(self, patch: Patch) -> None:
        """Applies a patch to its cells, and splits each class that it covers only in part."""
        cells = self._parser.cells(patch.group)
        before, inverse = np.unique(self._labels[cells], return_inverse=True)
        self._labels[cells] = self._unpatched + len(self._recipes) + inverse
        self._recipes += [(*self._recipe(label), len(self._patches)) for label in before.tolist()]
        self._patches.append(patch)

    def finish(self, rounding: float) -> tuple[Ints, Floats]:
        """Returns the class map and the behaviour. Hands that play alike share a class, on any board.

        `rounding` is by how much a probability may miss its lock.
        """
        cells, locks = np.flatnonzero(self._live), self._locks()
        locked = np.zeros(len(cells), np.int64)  # a label for each set of locks that holds somewhere
        for lock in locks:
            locked = np.unique(2 * locked + lock.held[self._live], return_inverse=True)[1]
        labels = self._labels[cells] * (locked.max() + 1) + locked
        _, examples, inverse = np.unique(labels, return_index=True, return_inverse=True)
        numbers: dict[tuple[int, bytes], int] = {}
        merged = np.empty(len(examples), np.int32)
        for at in np.argsort(examples).tolist():
            cell = int(cells[examples[at]])
            behaviour, source = self._behaviour(cell)
            self._impose(locks, cell, behaviour, source, rounding)
            merged[at] = numbers.setdefault((locked[examples[at]], behaviour.tobytes()), len(numbers))
        classes = np.full(self._live.shape, IMPOSSIBLE, np.int32)
        classes[self._live] = merged[inverse]
        return classes, self._joined(numbers)

    def edits(self, rounding: float) -> Edits:
        """As `finish`, but only for the classes of the base that the file has a row for."""
        assert self._base is not None
        before, locks = self._base.classes[self._player][self._stage].ravel(), self._locks()
        touched = {recipe[0] for recipe in self._recipes}
        cells = np.flatnonzero(np.isin(before, list(touched)))
        _, examples, inverse = np.unique(self._labels[cells], return_index=True, return_inverse=True)
        numbers: dict[tuple[int, bytes], int] = {}
        kinds = np.empty(len(examples), np.int32)
        for at, cell in enumerate(cells[examples].tolist()):
            behaviour, source = self._behaviour(cell)
            self._impose(locks, cell, behaviour, source, rounding)
            kinds[at] = numbers.setdefault((before[cell], behaviour.tobytes()), len(numbers))
        return Edits(cells, kinds[inverse], self._joined(numbers), len(numbers) > len(touched))

    def _joined(self, numbers: dict[tuple[int, bytes], int]) -> Floats:
        return np.frombuffer(bytearray().join(table for _, table in numbers)).reshape(-1, *self._shape)

    def _locks(self) -> list[Fixed]:
        return self._parser.locking.of(self._player, self._stage)

    def _recipe(self, label: int) -> Recipe:
        return (label,) if label < self._unpatched else self._recipes[label - self._unpatched]

    def _behaviour(self, cell: int) -> tuple[Floats, Ints]:
        """One cell's flattened probabilities, and the file's row that gave each, or 0 if none did."""
        waits, recipe = self._waits.ravel(), self._recipe(int(self._labels[cell]))
        if self._base is None:
            behaviour = waits.astype(np.float64)
        else:
            behaviour = self._base.rows(self._player, self._stage, np.array(recipe[:1])).flatten()
        source = np.zeros(len(waits), np.int64)
        for patch in (self._patches[number] for number in recipe[1:]):
            if (earlier := source[patch.columns]).any():
                raise self._overlap(cell, patch, earlier)
            behaviour[patch.columns], source[patch.columns] = patch.probabilities, patch.numbers
        if self._base is None and not (given := waits | (source > 0)).all():
            situation = self._describe(cell, int(given.argmin()))
            raise InputError(
                f"A situation is missing: player {self._player + 1} with {situation}. Export the whole "
                "strategy, without --board or --history, and keep its columns; or take the rest from "
                "another strategy, with --base."
            )
        return behaviour, source

    def _impose(
        self, locks: list[Fixed], cell: int, behaviour: Floats, source: Ints, rounding: float
    ) -> None:
        """Restores locked probabilities that the file has rounded, and refuses any larger change to them."""
        holding = {
            (lock.where.decision.first, lock.where.line): lock for lock in locks if lock.held.flat[cell]
        }
        for (first, line), (where, _, mix) in holding.items():
            columns = (first + np.arange(len(mix))) * self._shape[1] + line
            errors = abs(behaviour[columns] - mix) * (source[columns] > 0)
            if errors.max() > (1 + len(mix)) * rounding + NOISE:
                at = errors.argmax()
                raise InputError(
                    f"{self._unit} {source[columns[at]]}: {self._describe(cell, columns[at])}: A lock of the "
                    f"game fixes {where.decision.actions[at]} at {mix[at]:.9g}, not "
                    f"{behaviour[columns[at]]:.9g}. Undo the edit, or change the lock and solve again."
                )
            behaviour[columns] = mix

    def _overlap(self, cell: int, patch: Patch, earlier: Ints) -> InputError:
        at = np.flatnonzero(earlier)[0]
        first, second = sorted((earlier[at], patch.numbers[at]))
        return InputError(
            f"{self._unit} {second}: {self._describe(cell, int(patch.columns[at]))}: This is also given by "
            f"{self._unit} {first}. A row stands for all its hands, under every exchange of its suits; to "
            "play single hands differently, export with --expand."
        )

    def _describe(self, cell: int, column: int) -> str:
        deck = self._parser.deck
        board, hand = divmod(cell, len(deck.hands))
        history, _ = self._parser.spell(self._player, self._stage, column)
        return describe(deck.hand_names[hand], deck.spell(deck.boards(self._stage)[board]), history)
