"""Gathers the probabilities that a file gives, and checks that they make a whole strategy."""

from collections.abc import Sequence

import numpy as np

from abstractions import InputError
from abstractions.general.tree import Infosets
from abstractions.support.arrays import Floats, starts
from solver.strategy.general.sets import by_set, describe, spread
from solver.strategy.probabilities import NOISE, rounding


class BehaviourBuilder:
    """Collects action probabilities one at a time. Players, sets and actions count from 0.

    `base` holds each player's probabilities in source order, and supplies the sets that the file leaves out.
    `firsts` gives, by player, the sequence of each set's first action.
    """

    def __init__(self, players: Sequence[Infosets], base: Sequence[Floats] | None = None) -> None:
        self._players, self._base = players, base
        self.firsts = [starts(sets.counts, 1).tolist() for sets in players]
        self._given = [np.full(firsts[-1], np.nan) for firsts in self.firsts]

    def add(self, player: int, infoset: int, action: int, probability: float) -> None:
        given, sequence = self._given[player], self.firsts[player][infoset] + action
        if not -NOISE <= probability <= 1 + NOISE:
            fault = f"must have a probability from 0 to 1 (or 100%), not {probability:.15g}."
        elif given[sequence] >= 0:
            fault = "is given twice. Keep one."
        else:
            given[sequence] = max(0.0, probability)
            return
        raise InputError(f"Action {action + 1} of {describe(self._players[player], player, infoset)} {fault}")

    def finish(self, short: bool = False) -> list[Floats]:
        """Each player's probabilities. Refuses a set whose sum is further from one than rounding explains.

        With `short`, a sum may be anything below one.
        """
        allowed = rounding(np.concatenate(self._given))
        return [self._whole(player, allowed, short) for player in (0, 1)]

    def _whole(self, player: int, allowed: float, short: bool) -> Floats:
        sets, mix = self._players[player], self._given[player]
        mix[0] = 1
        absent = by_set(np.add, sets, np.isnan(mix) * 1.0) == sets.counts
        if self._base is not None:
            mix = np.where(spread(sets, absent * 1.0, 0), self._base[player], mix)
        sums = by_set(np.add, sets, mix)
        if (right := (sums - 1 if short else abs(sums - 1)) <= sets.counts * allowed + NOISE).all():
            return mix
        number = int(right.argmin())
        where = describe(sets, player, number)
        if absent[number]:
            raise InputError(
                f"Nothing is given for {where}. Check the game, or take the rest from another strategy, "
                "with --base."
            )
        if np.isnan(sums[number]):
            action = np.isnan(mix[self.firsts[player][number] :]).argmax()
            raise InputError(
                f"Action {action + 1} of {where} is missing. List every action, with 0 for one that is "
                "never taken."
            )
        raise InputError(f"The probabilities of {where} sum to {sums[number]:.9g}. They must sum to one.")
