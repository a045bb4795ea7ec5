"""What a search finds."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from solver.search.state import Move

Line = tuple[Move, Any] | None  # a move and the Line after it, so that lines share their tails


class Evaluation(NamedTuple):
    """The value of one position, and the best line of play from it."""

    value: float
    proved: bool  # whether it depends on no estimate
    line: Line = None


@dataclass(frozen=True)
class Result:
    """The answer of a search. docs/search.md describes the fields."""

    value: float  # player 1's
    exact: bool
    line: tuple[Move, ...]  # best play, as far as the end, chance's next turn or the depth limit
    depth: int | None  # of the last whole pass; None if it had no limit
    nodes: int
    seconds: float
    status: str
    strategy: Mapping[Hashable, Move] | None = field(default=None, repr=False)  # by key, from minimax

    @property
    def move(self) -> Move | None:
        """None if the game is over, or it is chance's turn."""
        return self.line[0] if self.line else None


def unrolled(line: Line) -> tuple[Move, ...]:
    """The moves of a `Line`, as a tuple."""
    moves = []
    while line is not None:
        move, line = line
        moves.append(move)
    return tuple(moves)
