"""Both players' strategies, in a form that does not depend on how a `Game` numbers its sequences."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import IO, Any, NamedTuple

import numpy as np

from abstractions import Game, InputError
from abstractions.catalogue import game_label
from abstractions.game import require_game
from abstractions.support.arrays import Floats
from abstractions.support.errors import require_type


class Contents(NamedTuple):
    """What a kind of strategy puts into a `.saddle` file."""

    game: dict[str, Any]  # further fields of the header's `game`, with its `kind`
    header: dict[str, Any]  # and of the header itself
    members: dict[str, Any]


class Selection(NamedTuple):
    """What an export of poker lists. See `solver.export`."""

    expand: bool = False
    board: str | None = None
    history: str | None = None

    def refuse(self, reason: str) -> None:
        """For an export that has no parts."""
        for name, value in self._asdict().items():
            if value is not None and value is not False:
                raise InputError(
                    f"--{name} is for CSV and JSON exports of poker, and {reason}. Leave it out."
                )


class Seat(NamedTuple):
    """Vectors over one player's sequences, when the other follows a strategy."""

    values: Floats  # of best play after each
    usual: Floats  # that strategy's own behaviour in this seat
    plan: Floats  # and its plan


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
        from abstractions.general.game import GeneralGame
        from abstractions.poker.game import PokerGame
        from solver.strategy.general.strategy import GeneralStrategy
        from solver.strategy.poker.strategy import PokerStrategy

        require_game(game)
        if isinstance(game, GeneralGame):
            return GeneralStrategy.of(game, _checked(game, weights))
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

    @abstractmethod
    def is_of(self, other: "Game | Strategy") -> bool:
        """Whether `other` is this strategy's game, in whatever form, or a strategy of it."""

    @abstractmethod
    def common_game(self, other: Any) -> Game:
        """The smallest exact game that can express both this strategy and another of the same game."""

    @abstractmethod
    def thresholded(self, threshold: float) -> "Strategy":
        """A copy without the actions less likely than `threshold`. A situation's likeliest always stay."""

    @abstractmethod
    def response(self, game: Any, seat: Callable[[int], Seat], top: int) -> tuple["Strategy", list[Any]]:
        """The best response in `self.game()`, and candidates for its `top` largest gains.

        A gain is a named tuple that says where, and ends in the best action, its usual probability and the
        amount. `seat` is called once for each player, in order.
        """

    @abstractmethod
    def contents(self) -> Contents: ...

    @abstractmethod
    def writer(self, as_json: bool, part: Selection) -> Callable[[IO[str]], None]:
        """What writes the CSV or JSON export. A `part` that does not exist is refused at once."""

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a `.saddle` file."""
        from solver.strategy.saddle_file import save

        save(self, path)


def label(subject: Game | Strategy) -> str:
    """What a message calls the game: if possible, a name that loads it."""
    rules = getattr(subject, "rules", None)
    return subject.name if rules is None else game_label(subject.name, rules)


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
