"""Plays out the rules of betting into the tree of one round, and refuses one that grows too large."""

from collections import Counter
from typing import NamedTuple

from abstractions.poker.betting.actions import BettingRules, BettingState, Chips
from abstractions.support.errors import InputError

MAX_NODES = 100_000  # in a round, counting once the lines that share a shape
MAX_WAGERS = 255  # in a row
MAX_WAYS = 100_000_000  # into a round


class Shape(NamedTuple):
    """A node with all below it. One with no actions ends the round, by a fold if the chips differ."""

    player: int
    put: tuple[Chips, Chips]
    actions: tuple[str, ...] = ()
    children: tuple["Shape", ...] = ()

    def always_asks(self, player: int) -> bool:
        """Whether the player acts on every way to the end of the round."""
        if not self.actions or self.player == player:
            return bool(self.actions)
        return all(child.always_asks(player) for child in self.children)


def shapes_by_pot(bets: BettingRules, stage: int, pots: Counter[Chips]) -> dict[Chips, Shape]:
    """The round's shape after each of `pots`, which counts the ways in; just one, if they are all alike."""
    if pots.total() > MAX_WAYS:
        raise InputError(
            f"{pots.total():,} lines of betting reach round {stage + 1}, and the limit is {MAX_WAYS:,}. "
            f"{bets.cure}"
        )
    least = min(pots)
    shape, others = _Grower(bets, stage).grow(least), [max(pots)] if bets.fixed_sizes else pots
    if all(_Grower(bets, stage).grow(pot) == shape for pot in others if pot != least):
        return {least: shape}
    grower = _Grower(bets, stage)
    return {pot: grower.grow(pot, ways) for pot, ways in pots.items()}


class _Grower:
    def __init__(self, bets: BettingRules, stage: int) -> None:
        self._bets, self._stage, self._nodes = bets, stage, 0

    def grow(self, pot: Chips, ways: int = 1) -> Shape:
        return self._grow(self._bets.opening(self._stage, pot), ways)

    def _grow(self, state: BettingState, ways: int) -> Shape:
        self._nodes += ways
        if self._nodes > MAX_NODES or state.wagers > MAX_WAGERS:
            size = f"{MAX_NODES:,} nodes" if self._nodes > MAX_NODES else f"{MAX_WAGERS} wagers in a row"
            raise InputError(
                f"The betting tree of round {self._stage + 1} has more than {size}, which is the limit. "
                f"{self._bets.cure}"
            )
        if not state.turns:
            return Shape(0, state.put)
        actions, states = zip(*self._bets.moves(state), strict=True)
        return Shape(state.player, state.put, actions, tuple([self._grow(after, ways) for after in states]))
