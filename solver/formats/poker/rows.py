"""The rows of an export as they were read, before they are checked against a game."""

from array import array
from typing import NamedTuple

from abstractions import InputError
from solver.strategy.probabilities import formatted

TRUTH = ("false", "true")


class HandCells(NamedTuple):
    """The text cells that say which player, board, hands and game a row is about."""

    player: str
    board: str
    hand: str
    hands: str
    suits: str
    game: str


class Rows:
    """An export's rows in compact arrays, at 20 bytes a row. Repeated cells are stored once, by number.

    Attributes:
        unit: what the file's `number`s count, for messages.
        holders, moves: the number of each distinct `HandCells`, and of each (history, action).
    """

    def __init__(self, unit: str) -> None:
        self.unit = unit
        self.holders: dict[tuple[str, ...], int] = {}
        self.moves: dict[tuple[str, ...], int] = {}
        self.number, self.holder, self.move, self.probability = array("i"), array("i"), array("i"), array("d")

    def add(self, number: int, holder: tuple[str, ...], move: tuple[str, ...], probability: str) -> None:
        try:
            self.probability.append(float(probability))
        except ValueError:
            self.probability.append(self._formatted(number, probability))
        self.number.append(number)
        self.holder.append(self.holders.setdefault(holder, len(self.holders)))
        self.move.append(self.moves.setdefault(move, len(self.moves)))

    def error(self, number: int, message: object) -> InputError:
        return InputError(f"{self.unit} {number}: {message}")

    def _formatted(self, number: int, cell: str) -> float:
        try:
            return formatted(cell)
        except InputError as error:
            raise self.error(number, error) from None
