"""The Newton system of the interior point. Each kind of game has its own factorisation, and its own costs.

`solve` finds the saddle point of ½dxᵀD₁dx - dxᵀA dy - ½dyᵀD₂dy - pᵀdx + qᵀdy with E dx = 0 and F dy = 0.
"""

from typing import Any, Protocol

from abstractions import Game
from abstractions.general.game import GeneralGame
from abstractions.poker.game import PokerGame
from abstractions.poker.partial_game import PartialGame
from solver.newton.dense import DenseNewton
from solver.newton.sparse import SparseNewton
from solver.newton.tree import TreeNewton
from solver.problem import Plans, Problem


class Newton(Protocol):
    def __init__(self, problem: Problem) -> None: ...

    def factor(self, curvature: Plans) -> None:
        """Takes the positive diagonals (D₁, D₂)."""

    def solve(self, vectors: Plans) -> None:
        """Overwrites (p, q) with (dx, dy)."""

    @staticmethod
    def memory(game: Any, threads: int) -> int:
        """The bytes of the factor and its workspaces."""

    @staticmethod
    def seconds(game: Any) -> float:
        """About what an iteration of the interior point takes on two cores."""


def newton_for(game: Game) -> type[Newton]:
    if isinstance(game, GeneralGame):
        return SparseNewton
    assert isinstance(game, PokerGame)
    return (
        DenseNewton
        if DenseNewton.suits(game.whole if isinstance(game, PartialGame) else game)
        else TreeNewton
    )
