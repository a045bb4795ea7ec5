"""The games of a benchmark: all that `abstractions.load` takes, seeded random matrices, and named spots."""

import re
from pathlib import Path

import numpy as np

import abstractions
from abstractions import Game, InputError, Spot
from abstractions.formats.poker.reading import read_rules
from abstractions.poker.game import PokerGame
from solver.bench.suites.spots import SPOTS

RANDOM_MATRIX, LARGEST_SIDE = "random-matrix", 3000


def load(name: str, abstraction: str = "lossless") -> Game:
    """The game of this name. `random-matrix:N` is a fixed N × N matrix of standard normal payoffs."""
    plain = _plain(name)
    if plain in SPOTS:
        return PokerGame(SPOTS[plain](), abstraction, name=plain)
    base, _, side = plain.partition(":")
    if base != RANDOM_MATRIX:
        return abstractions.load(name, abstraction)
    if not re.fullmatch("[1-9][0-9]{0,3}", side) or int(side) > LARGEST_SIDE:
        raise InputError(f"Give {RANDOM_MATRIX} a side from 1 to {LARGEST_SIDE}, as in {RANDOM_MATRIX}:500.")
    game = abstractions.load(np.random.default_rng(0).standard_normal((int(side), int(side))))
    game.name = f"{RANDOM_MATRIX}:{side}"
    return game


def find_spot(name: str) -> Spot | None:
    """The hold'em spot that has this name or is in this TOML file, without making its game."""
    if _plain(name) in SPOTS:
        return SPOTS[_plain(name)]()
    rules = read_rules(name) if Path(name).suffix.lower() == ".toml" else None
    return rules if isinstance(rules, Spot) else None


def _plain(name: str) -> str:
    return "".join(name.lower().split())
