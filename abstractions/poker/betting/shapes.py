"""Plays out the rules of betting into the tree of one round, and refuses one that grows too large."""

from collections import Counter
from typing import NamedTuple

from abstractions.poker.betting.actions import BettingRules, BettingState, Chips, NoLimit
from abstractions.poker.betting.edits import Edits, edited_moves, require_none_left
from abstractions.support.errors import InputError

MAX_NODES = 100_000  # in a round, counting once the lines that share a shape
MAX_BETS = 255  # and raises, in a row
MAX_WAYS = 100_000_000  # into a round


class WayIn(NamedTuple):
    """All that the betting of a round depends on, of the betting before it."""

    pot: Chips  # each player's half
    donk: bool = False  # whether player 1 opens with the donk sizes
    edits: Edits = ()  # the added and removed lines that go on into this round


class Shape(NamedTuple):
    """A subtree of one round, without histories or numbers.

    One with no actions ends the round, by a fold if the players' chips differ. Its `donk` and `edits` are
    those of the next round's `WayIn`.
    """

    player: int
    put: tuple[Chips, Chips]
    actions: tuple[str, ...] = ()
    children: tuple["Shape", ...] = ()
    donk: bool = False
    edits: Edits = ()

    def always_asks(self, player: int) -> bool:
        """Whether the player acts on every way to the end of the round."""
        if not self.actions or self.player == player:
            return bool(self.actions)
        return all(child.always_asks(player) for child in self.children)


def round_shapes(bets: BettingRules, stage: int, ways: Counter[WayIn], final: bool) -> dict[WayIn, Shape]:
    """A round's shape for each way in, or a single entry if all have the same shape.

    `ways` counts the lines of earlier betting that give each way in. `final` marks the last round.
    """
    if not ways:
        raise InputError("remove_lines leaves no line that reaches the river. Keep a check or a call.")
    if ways.total() > MAX_WAYS:
        raise InputError(
            f"{ways.total():,} lines of betting reach round {stage + 1}, and the limit is {MAX_WAYS:,}. "
            f"{bets.cure}"
        )
    least = min(ways)
    shape, others = _Grower(bets, stage, final).grow(least), [max(ways)] if bets.fixed_sizes else ways
    if all(_Grower(bets, stage, final).grow(way) == shape for way in others if way != least):
        return {least: shape}
    grower = _Grower(bets, stage, final)
    return {way: grower.grow(way, count) for way, count in ways.items()}


def require_small(bets: BettingRules, state: BettingState, nodes: int) -> None:
    """Refuses a round that has grown to too many `nodes`, or to too many raises in a row."""
    if nodes > MAX_NODES or state.bets > MAX_BETS:
        size = f"{MAX_NODES:,} nodes" if nodes > MAX_NODES else f"{MAX_BETS} bets and raises in a row"
        raise InputError(
            f"The betting tree of round {state.stage + 1} has more than {size}, which is the limit. "
            f"{bets.cure}"
        )


class _Grower:
    """Grows shapes of one round, and counts their nodes together."""

    def __init__(self, bets: BettingRules, stage: int, final: bool) -> None:
        self._bets, self._stage, self._final, self._nodes = bets, stage, final, 0

    def grow(self, way: WayIn, copies: int = 1) -> Shape:
        return self._grow(self._bets.opening(self._stage, way.pot, way.donk), way.edits, copies)

    def _grow(self, state: BettingState, edits: Edits, copies: int) -> Shape:
        bets = self._bets
        self._nodes += copies
        require_small(bets, state, self._nodes)
        if not state.turns:
            if self._final or state.put[0] != state.put[1]:
                require_none_left(edits)
                return Shape(0, state.put)
            return Shape(0, state.put, donk=bets.allows_donk(state), edits=edits)
        if edits:
            assert isinstance(bets, NoLimit)
            moves = edited_moves(bets, state, edits)
        else:
            moves = [(move, ()) for move in bets.moves(state)]
        children = [self._grow(after, below, copies) for (_, after), below in moves]
        return Shape(state.player, state.put, tuple([action for (action, _), _ in moves]), tuple(children))
