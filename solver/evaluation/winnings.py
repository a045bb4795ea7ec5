"""The exact winnings of one strategy against another."""

from dataclasses import dataclass

from abstractions import Game, InputError
from solver.evaluation.bounds import judging, plan_of
from solver.problem import PLAYERS
from solver.strategy.strategy import Strategy, label, require_strategy

VECTORS = 2  # over both players' sequences, at the peak of a match


@dataclass(frozen=True)
class Winnings:
    """What a strategy wins against another, in chips a hand.

    Attributes:
        seats: as player 1, and as player 2.
    """

    seats: tuple[float, float]

    @property
    def value(self) -> float:
        """The average over the seats."""
        return sum(self.seats) / 2


def match(first: Strategy, second: Strategy, *, threads: int | None = None) -> Winnings:
    """What `first` wins against `second` in the real game, summed over every deal and not sampled."""
    require_strategy("first", first)
    require_strategy("second", second)
    with judging(_common_game(first, second), (first, second), VECTORS, threads) as problem:
        as_first, as_second = (
            float(plan_of(problem, first, seat) @ problem.utility(seat, plan_of(problem, second, 1 - seat)))
            for seat in PLAYERS
        )
    return Winnings((as_first, as_second))


def _common_game(first: Strategy, second: Strategy) -> Game:
    if not first.is_of(second):
        one, other = label(first), label(second)
        raise InputError(
            f"The first strategy is of {one}, but the second is of {other}. A match needs two of the same "
            f"game: make another, as with `saddle solve {one} --out other.saddle`."
        )
    return first.common_game(second)
