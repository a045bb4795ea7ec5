"""What the benchmark asks of another solver."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from importlib.util import find_spec
from typing import ClassVar, NamedTuple

from abstractions import Game
from abstractions.support.errors import unknown
from solver.bench.runs import Run
from solver.problem import Plans

INSTALL = 'pip install ".[peers]" in the checkout of Saddle.'


class Answer(NamedTuple):
    """Weights on each player's sequences, and the peer's own time to find them. None if it found none."""

    iteration: int
    seconds: float
    weights: Plans | None


Answers = Generator[Answer, float, None]  # is sent the certified gap after each answer


class Peer(ABC):
    """A peer is prepared once, outside its clock, and may then solve many times.

    Attributes:
        module: what must be installed.
        variants: the best comes first, and is the default.
        counterparts: the methods of Saddle that do the same job.
        abstraction: the form of the game over which its answers are given.
    """

    name: ClassVar[str]
    module: ClassVar[str]
    variants: ClassVar[tuple[str, ...]]
    counterparts: ClassVar[tuple[str, ...]]
    abstraction: ClassVar[str] = "lossless"

    def __init__(self, variant: str = "") -> None:
        if variant and variant not in self.variants:
            raise unknown(f"variant of {self.name}", variant, self.variants)
        self.variant = variant or self.variants[0]

    def obstacle(self, game: Game) -> tuple[str, str] | None:
        """The status and the note of a run that cannot be made."""
        if find_spec(self.module) is None:
            return "missing", f"Not installed. Run: {INSTALL}"
        return None

    @abstractmethod
    def prepare(self, game: Game, run: Run) -> None: ...

    @abstractmethod
    def answers(self, run: Run) -> Answers:
        """Better and better answers, from a cold start, until the peer can do no more."""
