"""The memory that work on a game needs, whatever the method."""

from abstractions import Game
from abstractions.poker.partial_game import PartialGame
from solver.evaluation.certificate import Incumbents
from solver.parallel.machine import INTERPRETER_BYTES
from solver.payoffs import products_for


def vector_bytes(game: Game) -> int:
    """One double for each sequence of both players."""
    return 8 * sum(game.sequences)


def footprint(game: Game) -> int:
    """Bytes for the interpreter, the game's tables, the certificate and the strategy that is returned.

    A strategy from a lossy abstraction is certified in the real game, which takes all that again.
    """
    games = (game, game.real) if game.lossy else (game,)
    return INTERPRETER_BYTES + sum(game_bytes(each, Incumbents.VECTORS + 1) for each in games)


def game_bytes(game: Game, vectors: float) -> int:
    """The game's tables, and so many `vectors` over both players' sequences."""
    return products_for(game).memory(game) + int(vectors * vector_bytes(game))


def gathering_bytes(part: PartialGame) -> int:
    """What the leader holds at the end: the whole game's plans, and the strategy as it is made of them."""
    return footprint(part) + 3 * vector_bytes(part.whole)
