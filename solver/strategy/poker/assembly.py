"""Lays the patches of an export over the real boards and hands, and finds the classes that they leave."""

import numpy as np

from abstractions import InputError
from abstractions.arrays import Floats, Ints
from abstractions.classes import IMPOSSIBLE
from abstractions.errors import describe
from solver.strategy.poker.entries import Patch
from solver.strategy.poker.meaning import Meaning
from solver.strategy.poker.strategy import PokerStrategy

# A class of the base (0 where there is none), followed by the numbers of the patches that lie on it.
Recipe = tuple[int, ...]


class Assembly:
    """One player's strategy in one round. `unit` is what the patches' numbers count, for messages."""

    def __init__(
        self, meaning: Meaning, player: int, stage: int, base: PokerStrategy | None, unit: str
    ) -> None:
        self._meaning, self._player, self._stage, self._unit = meaning, player, stage, unit
        self._shape = meaning.rounds[stage].slots[player], meaning.rounds[stage].lines
        self._live = meaning.deck.possible(stage)
        self._base = base.behaviour[player][stage] if base else None
        self._recipes: list[Recipe] = [(n,) for n in range(1 if self._base is None else len(self._base))]
        self._labels = base.classes[player][stage].flatten() if base else np.zeros(self._live.size, np.int32)
        self._patches: list[Patch] = []
        self._room = self._shape[0] * self._shape[1]

    def add(self, patch: Patch) -> None:
        cells = self._meaning.cells(patch.group)
        before, inverse = np.unique(self._labels[cells], return_inverse=True)
        self._labels[cells] = len(self._recipes) + inverse
        self._recipes += [(*self._recipes[label], len(self._patches)) for label in before.tolist()]
        self._patches.append(patch)

    def finish(self) -> tuple[Ints, Floats]:
        """The class map and the behaviour. All hands that play alike share a class, on whatever board."""
        cells = np.flatnonzero(self._live)
        labels, examples, inverse = np.unique(self._labels[cells], return_index=True, return_inverse=True)
        numbers: dict[bytes, int] = {}
        merged = np.empty(len(labels), np.int32)
        for at in np.argsort(examples).tolist():
            behaviour = self._behaviour(self._recipes[labels[at]], int(cells[examples[at]]))
            merged[at] = numbers.setdefault(behaviour.tobytes(), len(numbers))
        classes = np.full(self._live.shape, IMPOSSIBLE, np.int32)
        classes[self._live] = merged[inverse]
        return classes, np.frombuffer(bytearray().join(numbers)).reshape(-1, *self._shape)

    def _behaviour(self, recipe: Recipe, cell: int) -> Floats:
        behaviour = np.empty(self._room) if self._base is None else self._base[recipe[0]].flatten()
        source = np.zeros(self._room, np.int32)  # the row that gave each column
        for patch in (self._patches[number] for number in recipe[1:]):
            if (earlier := source[patch.columns]).any():
                raise self._overlap(cell, patch, earlier)
            behaviour[patch.columns], source[patch.columns] = patch.probabilities, patch.numbers
        if self._base is None and not source.all():
            situation = self._describe(cell, int(source.argmin()))
            raise InputError(
                f"A situation is missing: player {self._player + 1} with {situation}. Export the whole "
                "strategy, without --board or --history, and keep its columns; or take the rest from "
                "another strategy, with --base."
            )
        return behaviour

    def _overlap(self, cell: int, patch: Patch, earlier: Ints) -> InputError:
        at = np.flatnonzero(earlier)[0]
        first, second = sorted((earlier[at], patch.numbers[at]))
        return InputError(
            f"{self._unit} {second}: {self._describe(cell, int(patch.columns[at]))}: This is also given by "
            f"{self._unit} {first}. A row stands for all its hands, under every exchange of its suits; to "
            "play single hands differently, export with --expand."
        )

    def _describe(self, cell: int, column: int) -> str:
        deck = self._meaning.deck
        board, hand = divmod(cell, len(deck))
        history, _ = self._meaning.spell(self._player, self._stage, column)
        return describe(deck.names[hand], deck.spell(deck.boards(self._stage)[board]), history)
