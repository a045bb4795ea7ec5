"""The memory that work on a game needs, whatever the method."""

from abstractions import Game
from solver.evaluation.certificate import BestPlans
from solver.parallel.machine import INTERPRETER_BYTES
from solver.payoffs import products_for
from solver.problem import vector_bytes


def footprint(game: Game) -> int:
    """Bytes for the interpreter, the game's tables, the certificate and the strategy that is returned.

    A strategy from a lossy abstraction is certified in the real game, which takes all that again.
    """
    games = (game, game.real) if game.lossy else (game,)
    return INTERPRETER_BYTES + sum(game_bytes(each, BestPlans.VECTORS + 1) for each in games)


def game_bytes(game: Game, vectors: float) -> int:
    """The game's tables, and so many `vectors` over both players' sequences."""
    return products_for(game).memory(game) + int(vectors * vector_bytes(game))


def gathering_bytes(local: Game, whole: Game) -> int:
    """What the leading MPI process holds at the end, as it makes a strategy of the whole game's plans."""
    return footprint(local) + 3 * vector_bytes(whole)
