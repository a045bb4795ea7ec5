"""What a caller says about a file that does not hold its game."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import abstractions
from abstractions import Game, InputError
from abstractions.general.layout import inverse
from abstractions.support.arrays import Floats, Ints
from solver.strategy.strategy import Strategy, label

# Only these names are loaded on a file's word. Some of OpenSpiel's games open a path that a parameter gives.
_LOADABLE = re.compile(
    r"kuhn|leduc|openspiel:(?!.*(file|path|root|dir))[\w(),;= -]+(\.\d[\w(),;= -]*)*", re.I
)


class Given(NamedTuple):
    """The arguments of `load_strategy`."""

    game: Game | None = None
    base: Strategy | None = None
    size_limit: int | None = None

    def game_or(self, name: str) -> Game:
        """The game given, or the base's, or else the one that the file names."""
        if self.game is not None:
            return self.game
        if self.base is not None:
            return self.base.game()
        if not _LOADABLE.fullmatch(name):
            said = f"is of {name[:80]!r}, but does not hold that game" if name else "does not name its game"
            raise InputError(f"The file {said}. Name the game, with --game.")
        return abstractions.load(name, size_limit=self.size_limit)

    def behaviour(self, game: Game, order: Sequence[Ints]) -> list[Floats] | None:
        """The base's, in source order."""
        if self.base is None:
            return None
        if not self.base.is_of(game):
            raise InputError(
                f"The game is {label(game)}, but the base is of {label(self.base)}. "
                "They must be the same game."
            )
        return [self.base.weights_in(game, player)[inverse(order[player])] for player in (0, 1)]
