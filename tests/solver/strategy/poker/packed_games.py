"""Small games, and random strategies of them in the engine's own arrays."""

from functools import cache

import numpy as np

from abstractions import Game, Lock, Spot, load
from solver.strategy.strategy import PackedStrategy
from solver.walk.layout import Layout

NUMBER_TYPES = [np.float64, np.float32, np.float16]
LOCKS = [
    Lock("check", "KK", {"check": 0.25, "bet 30": 0.75}),
    Lock("check,check/", "76s", {"bet 30": 1}, board="Ks9h5h2cQd"),
]
FLOP_LOCKS = [
    Lock("", "AsKs", {"check": 0.875, "all-in": 0.125}),
    Lock("check,check/check", None, {"all-in": 1}, board="Jh8h3h2c"),
]
GAMES = {
    "lines": lambda: load("rhode-island:ranks=3"),
    "waits": lambda: load("leduc:blinds=1/2,stacks=7"),
    "locks": lambda: Game(Spot("Ks9h5h2c", 60, 90, ["AA,76s", "KK,AQs"], ["50%"], ["all-in"], locks=LOCKS)),
    "locked flop": lambda: Game(
        Spot("Jh8h3h", 60, 40, ["QhQs,QhQd,AsKs", "JsTs"], ["all-in"], [], locks=FLOP_LOCKS)
    ),
    "flop": lambda: Game(Spot("Jh8h3h", 60, 40, ["QQ,AKs", "JTs,33"], ["all-in"], [])),
}


@cache
def game_named(name):
    return GAMES[name]()


def random_packed(game, number_type=np.float32, seed=0):
    """Three weights in ten are zero, so that some decisions have none."""
    layout, random = Layout(game), np.random.default_rng(seed)
    pair = layout.zeros(number_type)
    for each in pair:
        each[:] = 100 * random.random(len(each)) * (random.random(len(each)) < 0.7)
    return PackedStrategy(layout, pair)
