"""The best response to a strategy of a general game, and the information sets in which it gains most."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from abstractions.general.game import GeneralGame
from abstractions.general.layout import inverse
from abstractions.support.arrays import starts
from solver.evaluation.certificate import RESOLUTION
from solver.evaluation.seat import SeatVectors
from solver.strategy.general.sets import by_set, spread
from solver.strategy.strategy import GeneralStrategy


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
    strategy: GeneralStrategy, game: GeneralGame, seat: Callable[[int], SeatVectors], top: int
) -> tuple[GeneralStrategy, list[Gain]]:
    """The best response and its largest gains. Among tied actions it keeps the exploited strategy's mix."""
    weights, gains = [], []
    for player, sets in enumerate(game.players):
        places, firsts = inverse(game.order[player]), starts(sets.counts, 1)
        values, usual, plan = (vector[places] for vector in seat(player))
        shortfall = spread(sets, by_set(np.maximum, sets, values), values[0]) - values
        kept = usual * (shortfall == 0)
        weights.append(np.where(spread(sets, by_set(np.add, sets, kept), 1) > 0, kept, shortfall == 0))
        amounts = by_set(np.add, sets, plan * shortfall)
        for number in np.argsort(-amounts, kind="stable")[:top].tolist():
            if amounts[number] > RESOLUTION * game.stakes:
                action = int(shortfall[firsts[number] : firsts[number + 1]].argmin())
                best = firsts[number] + action
                where = player + 1, number + 1, sets.labels[number], action + 1, sets.actions[best - 1]
                gains.append(Gain(*where, float(usual[best]), float(amounts[number])))
    return strategy.mixing(game, weights), gains
