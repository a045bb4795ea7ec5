"""What the interior point asks of a Newton system, and what a Newton system asks of the problem.

`solve` finds the saddle point of ½dxᵀD₁dx - dxᵀA dy - ½dyᵀD₂dy - pᵀdx + qᵀdy with E dx = 0 and F dy = 0.
"""

from collections.abc import Callable
from typing import Any, ClassVar, Protocol, TypeVar

from abstractions.game import Plans
from solver.parallel.threads import ThreadPool

G = TypeVar("G", covariant=True)


class Passes(Protocol[G]):
    """The members of `solver.Problem` that a Newton system uses, for a game of type `G`."""

    pool: ThreadPool

    @property
    def trees(self) -> Any: ...

    @property
    def game(self) -> G: ...

    def up(self, player: int, kernel: Callable[..., None], *arguments: Any) -> None: ...

    def join(self) -> None: ...


class Newton(Protocol):
    supports_mpi: ClassVar[bool]

    def __init__(self, problem: Passes[Any]) -> None: ...

    def factor(self, curvature: Plans) -> None:
        """Factors the system with the positive diagonals (D₁, D₂)."""

    def solve(self, vectors: Plans) -> None:
        """Overwrites (p, q) with (dx, dy)."""

    @staticmethod
    def memory(game: Any, threads: int) -> int:
        """The bytes of the factor and its workspaces."""

    @staticmethod
    def seconds(game: Any) -> float:
        """An estimate of one iteration of the interior point on two cores."""
