"""The best response to a strategy of a general game, and the information sets in which it gains most."""

from typing import NamedTuple

import numpy as np

from abstractions.general.game import GeneralGame
from abstractions.general.layout import inverse
from abstractions.support.arrays import Floats, starts
from solver.evaluation.bounds import judging, plan_of
from solver.evaluation.certificate import RESOLUTION
from solver.problem import PLAYERS, Problem
from solver.strategy.general.sets import by_set, spread
from solver.strategy.strategy import GeneralStrategy

VECTORS = 5.5  # at the peak, which holds both seats' choices and the response


class Gain(NamedTuple):
    """An information set where the best response earns more than the exploited strategy in the same seat."""

    player: int  # 1 or 2: the responder's seat
    infoset: int  # from 1, as in an export
    infoset_label: str
    action: int  # the best one, from 1
    action_label: str
    usual: float  # how often the exploited strategy takes it
    gain: float  # in the game's units. Over all sets these sum to the gap


def respond(
    strategy: GeneralStrategy, top: int, threads: int | None
) -> tuple[list[float], GeneralStrategy, list[Gain]]:
    """See `exploitation.RESPONSES`. Among tied actions the response keeps the exploited strategy's mix."""
    game = strategy.game()
    with judging(game, [strategy], VECTORS, threads) as problem:
        seats, weights, gains = zip(*(_seat(strategy, game, problem, p, top) for p in PLAYERS), strict=True)
    return list(seats), strategy.mixing(game, weights), [*gains[0], *gains[1]]


def _seat(
    strategy: GeneralStrategy, game: GeneralGame, problem: Problem, player: int, top: int
) -> tuple[float, Floats, list[Gain]]:
    """What the response wins in one seat, its weights there, and its largest gains."""
    sets, places, gains = game.players[player], inverse(game.order[player]), []
    values, firsts = problem.utility(player, plan_of(problem, strategy, 1 - player)), starts(sets.counts, 1)
    won = problem.best_response(player, values)  # which leaves the value of best play after each sequence
    values, usual = values[places], strategy.weights_in(game, player)[places]
    plan = plan_of(problem, strategy, player)[places]
    shortfall = spread(sets, by_set(np.maximum, sets, values), values[0]) - values
    kept = usual * (shortfall == 0)
    weights = np.where(spread(sets, by_set(np.add, sets, kept), 1) > 0, kept, shortfall == 0)
    amounts = by_set(np.add, sets, plan * shortfall)
    for number in np.argsort(-amounts, kind="stable")[:top].tolist():
        if amounts[number] > RESOLUTION * game.stakes:
            action = int(shortfall[firsts[number] : firsts[number + 1]].argmin())
            best = firsts[number] + action
            where = player + 1, number + 1, sets.labels[number], action + 1, sets.actions[best - 1]
            gains.append(Gain(*where, float(usual[best]), float(amounts[number])))
    return won, weights, gains
