"""A small turn spot, a random strategy of any game, and probabilities by a loop over every deal."""

import itertools
import math

import numpy as np

import solver
from abstractions import Spot

RANGES = ["AA,KhQh,Jc9c:0.5,76s", "KK:0.25,AhTh,T8s,3d3c"]
TURN = Spot("Ks9h5h2c", 10, 20, RANGES, bets=["50%"], raises=["all-in"])


def random_strategy(game, seed=0):
    generator = np.random.default_rng(seed)
    return solver.Strategy.from_weights(game, [generator.random(size) + 0.05 for size in game.sequences])


def cards(text):
    return {text[i : i + 2] for i in range(0, len(text), 2)}


def arrival(analysis, path, board):
    """The weight of all deals that allow `board` and take `path`: a list of (history, board, action)."""
    rules = analysis.strategy.rules
    weights = rules.weights or np.ones((2, len(rules.deck.hands)))
    reach = [{hand: w for hand, w in zip(rules.deck.hand_names, each, strict=True) if w} for each in weights]
    for history, shown, action in path:
        node = analysis.node(history, shown)
        for hand, mix in zip(node.hands, node.frequency, strict=True):
            reach[node.player][hand] *= mix[node.actions.index(action)]
    return math.fsum(
        reach[0][one] * reach[1][two]
        for one, two in itertools.product(*reach)
        if len(cards(one + two + board)) == len(one + two + board) // 2
    )
