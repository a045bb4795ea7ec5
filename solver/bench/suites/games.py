"""The games of a benchmark: all that `abstractions.load` takes, seeded random matrices, and one river."""

import re

import numpy as np

import abstractions
from abstractions import Game, InputError, Spot
from abstractions.poker.game import PokerGame

RANDOM_MATRIX, LARGEST_SIDE = "random-matrix", 3000
FULL_RANGE_RIVER = "full-range-river"
FULL_RANGE = Spot("KsTh7s4d2s", 1000, 9500, ["random"] * 2, raises=["50%", "100%", "all-in"])


def load(name: str, abstraction: str = "lossless") -> Game:
    """`random-matrix:N` is always the same N × N matrix of standard normal payoffs."""
    base, _, side = "".join(name.lower().split()).partition(":")
    if (base, side) == (FULL_RANGE_RIVER, ""):
        return PokerGame(FULL_RANGE, abstraction, name=base)
    if base != RANDOM_MATRIX:
        return abstractions.load(name, abstraction)
    if not re.fullmatch("[1-9][0-9]{0,3}", side) or int(side) > LARGEST_SIDE:
        raise InputError(f"Give {RANDOM_MATRIX} a side from 1 to {LARGEST_SIDE}, as in {RANDOM_MATRIX}:500.")
    game = abstractions.load(np.random.default_rng(0).standard_normal((int(side), int(side))))
    game.name = f"{RANDOM_MATRIX}:{side}"
    return game
