"""Gambit's profile: one line of probabilities, by player, then information set, then action.

The sets come in the order in which a depth-first walk meets them, which is the source order of a tree.
"""

import re
from collections.abc import Callable
from typing import IO

import numpy as np

from abstractions import Game, InputError
from solver.strategy.general.filling import Filling
from solver.strategy.given import Given
from solver.strategy.probabilities import formatted
from solver.strategy.strategy import Strategy
from solver.strategy.translation import Translation, translate

LINE = re.compile(r"^[ \t]*NE[ \t]*,([ \t]*[-+.\d].*)", re.MULTILINE | re.IGNORECASE)


def writer(strategy: Strategy) -> Callable[[IO[str]], object]:
    probabilities = np.concatenate([mix[1:] for mix in _translate(strategy).behaviour(strategy)])
    cells = [np.format_float_positional(each, trim="-") for each in probabilities]
    return lambda file: file.write(",".join(["NE", *cells]) + "\n")


def read(file: IO[str], given: Given) -> Strategy:
    lines = LINE.findall("\n".join(file.read().splitlines()))
    if len(lines) != 1:
        raise InputError(f"The file has {len(lines)} profiles. Keep one line that begins with NE.")
    translation, cells = _translate(given.game_or("")), lines[0].rstrip(", \t").split(",")
    if len(cells) != (needed := sum(len(sets.actions) for sets in translation.players)):
        raise InputError(
            f"The profile has {len(cells):,} probabilities, but {translation.game.name} has {needed:,} "
            "actions. Check the game. A tree needs a behaviour profile, and not a mixed one."
        )
    filling, probabilities = Filling(translation.players), map(_probability, cells)
    for player, sets in enumerate(translation.players):
        for infoset, count in enumerate(sets.counts.tolist()):
            for action in range(count):
                filling.add(player, infoset, action, next(probabilities))
    # In a set that play never reaches, Gambit may print probabilities that sum to less than one.
    return translation.strategy(filling.finish(short=True))


def _translate(subject: Game | Strategy) -> Translation:
    translation = translate(subject)
    if getattr(translation.game, "source", None) == "sequence form":
        raise InputError(
            f"A Gambit profile refers to a tree or a payoff matrix, and {subject.name} is neither. Use CSV "
            "or JSON."
        )
    return translation


def _probability(cell: str) -> float:
    """Gambit's exact methods print fractions."""
    if fraction := re.fullmatch(r"\s*(\d{1,300})/([1-9]\d{0,300})\s*", cell):
        return int(fraction[1]) / int(fraction[2])
    return formatted(cell)
