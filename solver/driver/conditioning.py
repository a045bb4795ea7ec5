"""Rescaled copies of a game with extreme payoffs, for the methods. Certificates use the game itself."""

import math
from collections.abc import Iterator
from functools import singledispatch

import numpy as np

from abstractions import Game
from abstractions.general.game import GeneralGame
from solver.methods.base import ORDINARY_STAKES
from solver.problem import Plans

LARGEST_SCALE = 2.0**40  # of the stakes and their inverse; the methods take fourth powers
LARGEST_OFFSET = 16  # units from zero to the centre
CAP = 100  # units from the centre, for the huge payoffs of a lopsided game
NEGLIGIBLE = 1e-4  # of the largest weight


@singledispatch
def conditioned_games(game: Game) -> Iterator[tuple[Game, float]]:
    """Games with the same sequences, to be tried in turn, and the numbers by which their payoffs are divided.

    The last has the game's own equilibria. Huge payoffs often only forbid some moves, and drown the rest in
    rounding, so a lopsided game is first tried with them capped.
    """
    yield game, 1.0


@conditioned_games.register
def _conditioned_general_games(game: GeneralGame) -> Iterator[tuple[Game, float]]:
    if is_lopsided(game) and (game.tree is not None or game.table() is not None):
        yield _centred(game, CAP * game.unit, game.unit), game.unit
    scale = 2.0 ** math.floor(math.log2(game.stakes))
    if abs(game.centre) > LARGEST_OFFSET * game.unit:
        yield _centred(game, math.inf, scale), scale
    elif 1 / LARGEST_SCALE < scale < LARGEST_SCALE:
        yield game, 1.0
    else:
        payoff, (low, high) = game.payoff.copy(), game.extremes
        payoff.data /= scale
        ends = low / scale, high / scale
        yield GeneralGame(game.name, game.players, payoff, source=game.source, payoff_range=ends), scale


def is_lopsided(game: Game) -> bool:
    """Whether a few payoffs dwarf the rest."""
    return not game.regular and game.stakes > ORDINARY_STAKES * game.unit


def purified(weights: Plans) -> Plans:
    """Sets tiny weights to zero. A tiny chance of a huge loss can outweigh the rest of the game."""
    x, y = (np.where(each < NEGLIGIBLE * each.max(), 0.0, each) for each in weights)
    return x, y


def _centred(game: GeneralGame, cap: float, scale: float) -> GeneralGame:
    """A copy whose payoffs are measured from the centre, clipped at `cap` and divided by `scale`."""
    from abstractions.general.from_tree import tree_game  # which imports SciPy

    payoffs = np.asarray(game.table()) if game.tree is None else game.tree.payoff
    payoffs = np.clip(payoffs - game.centre, -cap, cap) / scale
    if game.tree is None:
        return GeneralGame(game.name, game.players, np.pad(payoffs, (1, 0)), source=game.source)
    return tree_game(game.name, game.tree._replace(payoff=payoffs), game.players, source=game.source)
