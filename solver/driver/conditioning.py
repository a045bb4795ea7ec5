"""Stand-ins on which the methods work where a game's payoffs are extreme. Certificates use the real one."""

import math
from collections.abc import Iterator

import numpy as np

from abstractions import Game
from abstractions.general.game import GeneralGame
from solver.methods.base import ORDINARY_STAKES
from solver.problem import Plans

LARGEST_SCALE = 2.0**40  # of the stakes and their inverse; the methods take fourth powers
LARGEST_OFFSET = 16  # units from zero to the centre
CAP = 100  # units from the centre, for the huge payoffs of a lopsided game
TRACE = 1e-4  # of the largest weight


def stand_ins(game: Game) -> Iterator[tuple[Game, float]]:
    """Games with the same sequences, to be tried in turn, and the numbers by which their payoffs are divided.

    The last has the game's own equilibria. Huge payoffs often only forbid some moves, and drown the rest in
    rounding, so a lopsided game is first tried with them capped.
    """
    if not isinstance(game, GeneralGame):
        yield game, 1.0
        return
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
    return isinstance(game, GeneralGame) and game.stakes > ORDINARY_STAKES * game.unit


def purified(weights: Plans) -> Plans:
    """Without traces of actions. Beside a huge payoff, a trace can cost more than all the rest."""
    x, y = (np.where(each < TRACE * each.max(), 0.0, each) for each in weights)
    return x, y


def _centred(game: GeneralGame, cap: float, scale: float) -> GeneralGame:
    from abstractions.general.from_tree import tree_game  # which imports SciPy

    payoffs = np.asarray(game.table()) if game.tree is None else game.tree.payoff
    payoffs = np.clip(payoffs - game.centre, -cap, cap) / scale
    if game.tree is None:
        return GeneralGame(game.name, game.players, np.pad(payoffs, (1, 0)), source=game.source)
    return tree_game(game.name, game.tree._replace(payoff=payoffs), game.players, source=game.source)
