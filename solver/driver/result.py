"""What a solve returns."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from solver.evaluation.certificate import Certificate
from solver.strategy.strategy import Strategy

Status = Literal["converged", "iteration_limit", "time_limit", "stalled", "interrupted"]


class Point(NamedTuple):
    """The certified bounds of the best strategies so far."""

    iteration: int
    seconds: float
    lower: float
    upper: float

    @property
    def gap(self) -> float:
        """Never negative. Bounds that cross by more than rounding raise an error before they get here."""
        return max(self.upper - self.lower, 0.0)


@dataclass(frozen=True)
class Result(Certificate):
    """The best strategies of a solve, with their certificate in the real game.

    Attributes:
        abstract_gap: under a lossy abstraction, the gap within it, to which `target`, `status` and `history`
            then refer. Otherwise None.
        target: the gap that the solve aimed for.
        reason: why `auto` chose the method; empty when the caller did.
        precision: that in which the method stored its state, and in which `strategy` is saved.
        seconds: the solve alone, with its certificates.
        build_seconds: making the game's tables.
        compile_seconds: compiling kernels, or loading them from the cache.
        strategy: under MPI, None in all processes but the first.
        checkpoint_iteration: that of the last checkpoint which this solve wrote, or None.
        ranks: how many MPI processes shared the solve.
        exchanged_bytes: the bytes that each of them sent to be summed.
    """

    game: str
    abstraction: str
    abstract_gap: float | None
    method: str
    status: Status
    target: float
    reason: str
    iterations: int
    seconds: float
    build_seconds: float
    compile_seconds: float
    history: tuple[Point, ...] = field(repr=False)
    strategy: Strategy = field(repr=False)
    checkpoint_iteration: int | None = None
    ranks: int = 1
    exchanged_bytes: int = 0
    precision: str = "double"

    def summary(self) -> dict[str, Any]:
        """Everything but the history and the strategy, ready for JSON."""
        first = "game", "method", "precision", "status"
        last = "iterations", "seconds", "build_seconds", "compile_seconds", "target", "reason"
        lossy = () if self.abstract_gap is None else ("abstraction", "abstract_gap")
        kept = () if self.checkpoint_iteration is None else ("checkpoint_iteration",)
        split = () if self.ranks == 1 else ("ranks", "exchanged_bytes")
        return {name: getattr(self, name) for name in (*first, *self.figures(), *lossy, *last, *kept, *split)}
