"""What the driver asks of a method."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Protocol, runtime_checkable

from abstractions import Game, InputError
from solver.evaluation.footprint import vector_bytes
from solver.problem import Plans, Problem
from solver.settings import Settings

ORDINARY_STAKES = 1e4  # units; a few payoffs beyond that must not hide the rest


class Stalled(Exception):
    """Raised by a step that can make no more progress."""


class State(Protocol):
    """A method at work on one problem."""

    def step(self) -> None:
        """One iteration."""

    def plans(self) -> Plans:
        """The current answer: for each player, weights on the sequences in proportion to which it mixes."""


@runtime_checkable
class Resumable(Protocol):
    """A state that a checkpoint can hold."""

    def saved(self) -> dict[str, Any]:
        """All that one step leaves for the next, by name: numbers, or pairs of the state's own vectors."""

    def restore(self, saved: Mapping[str, Any]) -> None:
        """Takes back the numbers, in a state that has just started. Its vectors have been filled in place."""


class Method(ABC):
    """A method's name and settings. Only `start` is required; the defaults suit a first-order method."""

    name: ClassVar[str] = "custom"
    geometric: ClassVar[bool] = False  # whether the gap falls by a steady factor, or like a power of time
    resumable: ClassVar[bool] = False  # whether its state is `Resumable`
    growth: ClassVar[float] = 1.4  # the work on a shard grows like its classes to this power

    @abstractmethod
    def start(self, problem: Problem, settings: Settings) -> State:
        """The state before the first step. `settings.gap` is the target, also where it is the default."""

    def prepare(self) -> None:  # noqa: B027
        """Runs before the clock starts, for slow imports."""

    def splits(self, game: Game) -> bool:
        """Whether it can run on a rank's part of this poker game, taking every sum from the `Problem`."""
        return False

    def memory(self, game: Game, threads: int) -> int:
        """The bytes that the state will need."""
        return 4 * vector_bytes(game)

    def default_gap(self, game: Game) -> float:
        """A target that the method reaches in reasonable time: a thousandth of the ante."""
        return 1e-3 * game.unit

    def interval(self, iteration: int) -> int:
        """The iterations from one certificate to the next."""
        return max(min(iteration, 10), iteration // 20, 1)

    def patience(self, iteration: int) -> int:
        """The iterations without a smaller gap, after a gain at `iteration`, that count as a stall."""
        return max(10_000, 3 * iteration)


class ExactMethod(Method):
    """A method of few, dear steps, each of which is worth a certificate."""

    geometric = True

    def default_gap(self, game: Game) -> float:
        """A millionth of a chip, unless the stakes make that coarse or too fine."""
        stakes = min(game.stakes, ORDINARY_STAKES * game.unit)
        return min(max(1e-6, 1e-10 * stakes), 1e-6 * stakes)

    def interval(self, iteration: int) -> int:
        return 1

    def patience(self, iteration: int) -> int:
        return 20


def require_within(method: Method, setting: str, least: float, most: float) -> None:
    value = getattr(method, setting)
    if not (isinstance(value, int | float) and least <= value <= most):
        raise InputError(f"{method.name} needs {setting} from {least:g} to {most:g}, not {value!r}.")
