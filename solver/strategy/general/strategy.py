"""A strategy of a general game: the game itself, and a probability for each action."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import IO, Any, Self

import numpy as np

from abstractions import Game
from abstractions.general.game import GeneralGame
from abstractions.general.layout import inverse
from abstractions.support.arrays import Floats
from solver.strategy.general.sets import by_set, normalised, spread
from solver.strategy.strategy import Contents, Seat, Selection, Strategy

ROUNDING = 1e-12  # of the largest entry of A: what two readings of one game may differ by


@dataclass(frozen=True, eq=False)
class GeneralStrategy(Strategy):
    """How each player acts in every information set.

    Attributes:
        behaviour: by player, the probability of each sequence's last action, in source order.
    """

    name: str
    _game: GeneralGame = field(repr=False)
    behaviour: Sequence[Floats] = field(repr=False)
    record: dict[str, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, game: GeneralGame, vectors: Sequence[Floats]) -> Self:
        """See `Strategy.from_weights`."""
        return cls.mixing(game, [vectors[player][inverse(game.order[player])] for player in (0, 1)])

    @classmethod
    def mixing(cls, game: GeneralGame, weights: Sequence[Floats]) -> Self:
        """The same, for weights in source order."""
        return cls(game.name, game, list(map(normalised, game.players, weights)))

    @property
    def nbytes(self) -> int:
        return sum(mix.nbytes for mix in self.behaviour)

    def game(self) -> GeneralGame:
        return self._game

    def weights(self, game: GeneralGame, player: int) -> Floats:
        return self.behaviour[player][game.order[player]]

    def is_of(self, other: Game | Strategy) -> bool:
        """Names and labels do not count, since a file may have been renamed."""
        ours, theirs = self._game, other.game() if isinstance(other, GeneralStrategy) else other
        if not isinstance(theirs, GeneralGame):
            return False
        for one, another in zip(ours.players, theirs.players, strict=True):
            if not all(map(np.array_equal, (one.parents, one.counts), (another.parents, another.counts))):
                return False
        return bool(abs(ours.payoff - theirs.payoff).max() <= ROUNDING * abs(ours.payoff).max())

    def common_game(self, other: Self) -> GeneralGame:
        return self._game

    def thresholded(self, threshold: float) -> Self:
        kept = [
            mix * (mix >= np.minimum(threshold, spread(sets, by_set(np.maximum, sets, mix), 1)))
            for sets, mix in zip(self._game.players, self.behaviour, strict=True)
        ]
        return self.mixing(self._game, kept)

    def response(
        self, game: GeneralGame, seat: Callable[[int], Seat], top: int
    ) -> tuple[Strategy, list[Any]]:
        from solver.evaluation.general_response import respond

        return respond(game, seat, top)

    def contents(self) -> Contents:
        from solver.strategy.general.tables import contents

        return contents(self)

    def writer(self, as_json: bool, part: Selection) -> Callable[[IO[str]], None]:
        from solver.formats.general.writing import write_csv, write_json

        part.refuse(f"{self.name} has no boards or hands")
        return partial(write_json if as_json else write_csv, self)
