"""What the benchmark asks of another solver."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from importlib.util import find_spec
from typing import ClassVar, NamedTuple

from abstractions import Game
from abstractions.support.errors import unknown
from solver.bench.runs import RunSpec
from solver.problem import Plans

INSTALL = 'pip install ".[peers]" in the checkout of Saddle.'


class Answer(NamedTuple):
    """A peer's strategies, as weights on each player's sequences (None if it found none), and its time."""

    iteration: int
    seconds: float
    weights: Plans | None


Answers = Generator[Answer, float, None]  # the caller sends back the certified gap of each answer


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
        """If the peer cannot play `game` here, the status and the note that say why."""
        if find_spec(self.module) is None:
            return "missing", f"Not installed. Run: {INSTALL}"
        return None

    @abstractmethod
    def prepare(self, game: Game, run: RunSpec) -> None:
        """Builds the peer's own form of the game. This counts as building, and not as solving."""

    @abstractmethod
    def answers(self, run: RunSpec) -> Answers:
        """Better and better answers, from a cold start, until the peer can do no more."""
