"""Gambit's profile: one line of probabilities, by player, then information set, then action.

The sets come in the order in which a depth-first walk meets them, which is the source order of a tree.
"""

import re
from collections.abc import Callable
from typing import IO, cast

import numpy as np

from abstractions import Game, InputError
from abstractions.general.game import GeneralGame
from abstractions.support.arrays import Floats
from solver.analysis.general import TreeFigures
from solver.formats.general.builder import BehaviourBuilder
from solver.formats.kinds import translate
from solver.formats.load_options import LoadOptions
from solver.formats.translation import Translation
from solver.strategy.general.sets import by_set, describe
from solver.strategy.probabilities import formatted
from solver.strategy.strategy import GeneralStrategy, Strategy

LINE = re.compile(r"^[ \t]*NE[ \t]*,([ \t]*[-+.\d].*)", re.MULTILINE | re.IGNORECASE)


def writer(strategy: Strategy) -> Callable[[IO[str]], object]:
    """Returns a function that writes the profile. A game that Gambit cannot have is refused at once."""
    probabilities = np.concatenate([mix[1:] for mix in _translate(strategy).behaviour(strategy)])
    cells = [np.format_float_positional(each, trim="-") for each in probabilities]
    return lambda file: file.write(",".join(["NE", *cells]) + "\n")


def read(file: IO[str], options: LoadOptions) -> Strategy:
    """Reads the file's one line that begins with `NE`."""
    lines = LINE.findall("\n".join(file.read().splitlines()))
    if len(lines) != 1:
        raise InputError(f"The file has {len(lines)} profiles. Keep one line that begins with NE.")
    translation, cells = _translate(options.game_or("")), lines[0].rstrip(", \t").split(",")
    if len(cells) != (needed := sum(len(sets.actions) for sets in translation.players)):
        raise InputError(
            f"The profile has {len(cells):,} probabilities, but {translation.game.name} has {needed:,} "
            "actions. Check the game, and for a tree that the profile is a behaviour one and not a mixed one."
        )
    builder, probabilities = BehaviourBuilder(translation.players), map(formatted, cells)
    for player, sets in enumerate(translation.players):
        for infoset, count in enumerate(sets.counts.tolist()):
            for action in range(count):
                builder.add(player, infoset, action, next(probabilities))
    behaviour = builder.finish(short=translation.source == "poker" or translation.tree is not None)
    if translation.tree is not None:
        _require_whole_where_reached(cast(GeneralGame, translation.game), behaviour)
    return translation.strategy(behaviour)


def _translate(subject: Game | Strategy) -> Translation:
    translation = translate(subject)
    if translation.source == "sequence form":
        raise InputError(
            f"A Gambit profile refers to a tree or a payoff matrix, and {subject.name} is neither. Use CSV "
            "or JSON."
        )
    return translation


def _require_whole_where_reached(game: GeneralGame, behaviour: list[Floats]) -> None:
    """Refuses a sum below one in a set that play reaches. Gambit may print such sums in the others."""
    assert game.tree is not None
    reached = TreeFigures(game.tree, GeneralStrategy.mixing(game, behaviour)).reach > 1e-6
    for player, sets in enumerate(game.players):
        numbers = game.tree.infoset[reached & (game.tree.owner == player)]
        sums = by_set(np.add, sets, behaviour[player])[numbers]
        for number, total in zip(numbers[sums < 0.99], sums[sums < 0.99], strict=True):
            where = describe(sets, player, number)
            raise InputError(f"The probabilities of {where} sum to {total:.9g}. They must sum to one.")
