"""Both players' strategies, in a form that does not depend on how a `Game` numbers its sequences."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from abstractions import Game, InputError
from abstractions.arrays import Floats
from abstractions.errors import require_type
from abstractions.game import require_game


class Strategy(ABC):
    """How each player acts in every real situation. Each kind of game has its kind of strategy.

    Attributes:
        name: the game's name.
        record: how it was found, ready for JSON: the solve's `result`, `settings` and `history`.
    """

    name: str
    record: dict[str, Any]

    @staticmethod
    def from_weights(game: Game, weights: Sequence[Floats]) -> "Strategy":
        """The strategy that mixes in proportion to a weight on each sequence, such as a plan's.

        Negative weights, which other solvers leave by rounding, count as zero.
        """
        from abstractions.poker import PokerGame
        from solver.strategy.poker import PokerStrategy

        require_game(game)
        assert isinstance(game, PokerGame)
        return PokerStrategy.of(game, _checked(game, weights))

    @staticmethod
    def uniform(game: Game) -> "Strategy":
        """Every action equally often."""
        require_game(game)
        return Strategy.from_weights(game, [np.ones(size) for size in game.sequences])

    @property
    @abstractmethod
    def nbytes(self) -> int:
        """The memory that its tables hold."""

    @abstractmethod
    def game(self) -> Game:
        """An exact form of the game, in which this strategy can be judged."""

    @abstractmethod
    def weights(self, game: Any, player: int) -> Floats:
        """The probability of each sequence's last action, in a form of the game that can express it."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.saddle` file."""
        from solver.strategy.saddle_file import save

        save(self, path)


def require_strategy(name: str, strategy: Strategy) -> None:
    cure = "Use result.strategy, solver.load_strategy(path) or solver.Strategy.uniform(game)."
    require_type(name, strategy, Strategy, cure)


def _checked(game: Game, weights: Sequence[Floats]) -> list[Floats]:
    wanted = "Give a pair (x, y) of {:,} and {:,} numbers, one for each sequence.".format(*game.sequences)
    try:
        vectors = [np.asarray(vector, np.float64) for vector in weights]
    except (TypeError, ValueError):
        raise InputError(f"The weights are not vectors of numbers. {wanted}") from None
    if len(vectors) != 2:
        raise InputError(f"The weights have {len(vectors):,} parts. {wanted}")
    for name, vector, size in zip("xy", vectors, game.sequences, strict=True):
        if vector.shape != (size,):
            raise InputError(f"The weights {name} have shape {vector.shape}. {wanted}")
        with np.errstate(all="ignore"):
            if not np.isfinite(np.abs(vector).sum()):
                raise InputError(f"The weights {name} are not finite. Check that their solver succeeded.")
    return vectors
