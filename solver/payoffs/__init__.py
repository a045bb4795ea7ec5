"""Products with the payoff matrix. Each kind of game has its own way, and its own costs."""

from collections.abc import Sequence
from typing import Any, Protocol

from abstractions import Game
from abstractions.poker.game import PokerGame
from abstractions.support.arrays import Floats
from solver.parallel.threads import ThreadPool
from solver.payoffs.blocks import BlockProducts
from solver.payoffs.showdowns import ShowdownProducts
from solver.payoffs.sparse import SparseProducts

Product = tuple[int, Floats, Floats]  # a player, the opponent's plan, and where the player's utilities go


class Products(Protocol):
    def __init__(self, game: Any, pool: ThreadPool) -> None: ...

    def multiply(self, products: Sequence[Product]) -> None:
        """Writes A y for player 0 and -Aᵀ x for player 1, side by side where both are asked for."""

    def bound(self) -> float:
        """A bound on every entry of A."""

    @staticmethod
    def memory(game: Any) -> int:
        """The bytes of the game's tables, and of what the products add."""

    @staticmethod
    def seconds(game: Any) -> float:
        """An estimate of both products and a pass over both treeplexes, on two cores."""


def products_for(game: Game) -> type[Products]:
    if not isinstance(game, PokerGame):
        return SparseProducts
    return ShowdownProducts if ShowdownProducts.is_suitable(game) else BlockProducts
