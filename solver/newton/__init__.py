"""The Newton system of the interior point. Each kind of game has its own factorisation, and its own costs."""

from abstractions import Game
from abstractions.poker.game import PokerGame
from abstractions.poker.partial_game import PartialGame
from solver.newton.base import Newton
from solver.newton.dense import DenseNewton
from solver.newton.sparse import SparseNewton
from solver.newton.tree import TreeNewton


def newton_for(game: Game) -> type[Newton]:
    """The factorisation for a game. MPI processes go by the whole game, so that all choose the same."""
    if not isinstance(game, PokerGame):
        return SparseNewton
    whole = game.whole if isinstance(game, PartialGame) else game
    return DenseNewton if DenseNewton.is_suitable(whole) else TreeNewton
