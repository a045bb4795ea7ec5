"""The best response to a poker strategy, and the situations in which it gains most."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from abstractions.support.arrays import Floats, Ints, Records
from solver.evaluation.bounds import packing_bytes, walking
from solver.evaluation.certificate import RESOLUTION
from solver.kernels.walk.decisions import TINY
from solver.kernels.walk.tables import Numbers
from solver.problem import PLAYERS
from solver.strategy.poker.slots import decision_slots
from solver.strategy.strategy import PackedStrategy, PokerStrategy, Strategy, strategy_of_weights
from solver.walk.engine import Inspection, Pair
from solver.walk.layout import Layout

# A gain before it is put into words. The fields are in the order by which gains are sorted.
FOUND = np.dtype(
    [("loss", float)]
    + [(name, np.int32) for name in ("player", "stage", "first", "board", "column", "line", "best")]
)
BOARD_ARRAYS = 8  # of doubles, each as large as a board's weights, that working out its response takes


class Gain(NamedTuple):
    """A situation where the best response earns more than the exploited strategy would in the same seat.

    Like a row of an export, it stands for `hands` and for what an exchange of alike suits turns them into.
    """

    player: int  # 1 or 2: the responder's seat
    board: str
    history: str
    hands: str
    action: str  # the best one
    usual: float  # how often the exploited strategy takes it
    chips: float  # a hand. Over all situations these sum to the gap


def respond(
    strategy: PokerStrategy, top: int, threads: int | None
) -> tuple[list[float], Strategy, list[Gain]]:
    """See `exploitation.RESPONSES`. The response has the exploited strategy's precision."""
    layout = Layout(strategy.game())
    largest = _Largest(top, RESOLUTION * layout.game.stakes)
    seats, response = _best_play(strategy, layout, largest, threads)
    gains = [_gain(strategy, layout, *each) for each in largest.found().tolist()]
    return seats, strategy_of_weights(layout, response), gains


class _Largest:
    """Keeps the `top` largest gains that exceed `noise`."""

    def __init__(self, top: int, noise: float) -> None:
        self._top, self._least = top, np.nextafter(noise, np.inf) if top else np.inf
        self._parts, self._count = [np.zeros(0, FOUND)], 0

    def offer(self, where: tuple[int, int, int], slots: Ints, chips: Floats, shortfall: Floats) -> None:
        """Takes the gains of a (player, round, board), which have shape (decisions, lines, classes)."""
        if not (large := chips >= self._least).any():
            return
        decisions, lines, columns = np.nonzero(large)
        part = np.empty(len(lines), FOUND)
        part["player"], part["stage"], part["board"] = where
        part["first"], part["line"], part["column"] = slots[0, decisions], lines, columns
        part["loss"], part["best"] = -chips[large], shortfall[:, large].argmin(axis=0)
        self._parts.append(part)
        self._count += len(part)
        if self._count > 2 * self._top:
            kept = self.found()
            self._parts, self._count, self._least = [kept], len(kept), -kept["loss"][-1]

    def found(self) -> Records:
        every = np.concatenate(self._parts)
        return every[np.lexsort([every[name] for name in reversed(FOUND.names or ())])[: self._top]]


def _best_play(
    strategy: PokerStrategy, layout: Layout, largest: _Largest, threads: int | None
) -> tuple[list[float], Pair]:
    """What the response wins in each seat, and its weights. It offers every gain to `largest`."""
    with walking(layout, [strategy], _response_bytes(strategy, layout), threads) as engine:
        usual, response = strategy.packed(layout), layout.zeros(strategy.number_type)
        seats = [Inspection(engine, player, usual, best=True) for player in PLAYERS]
        for board, (betting, deal) in enumerate(layout.game.boards(), 1):
            # One player's pass finds the other's reach, which is that player's realisation plan.
            plans, values = zip(*(seat.board(board) for seat in seats), strict=True)
            for player in PLAYERS:
                old, new = (layout.block(each[player], player, board) for each in (usual, response))
                for slots, stored in decision_slots(betting, player):
                    shortfall = values[player][slots]
                    np.subtract(shortfall.max(axis=0), shortfall, out=shortfall)
                    new[stored] = _choice(shortfall == 0, old[stored])
                    chips = np.einsum("a...,a...->...", plans[1 - player][slots], shortfall)
                    largest.offer((player, deal.stage, board), slots, chips, shortfall)
    return [seat.payoff for seat in seats], response


def _choice(best: NDArray[np.bool_], usual: Numbers) -> Numbers:
    """Among equally good actions it keeps the usual mix, so the response differs only where that gains."""
    bits = f"i{usual.itemsize}"  # weights sort as their bits do, and NumPy is slow with 16-bit floats
    tiny, one = np.array([TINY, 1]).astype(usual.dtype).view(bits)
    kept = best & (usual.view(bits) > tiny)
    return (usual.view(bits) * kept + one * (best & ~kept.any(axis=0))).view(usual.dtype)


def _response_bytes(strategy: PokerStrategy, layout: Layout) -> int:
    """Tables need a copy for the engine, whose place the response's own tables take afterwards."""
    response = sum(layout.sizes) * np.dtype(strategy.number_type).itemsize
    board = BOARD_ARRAYS * 8 * int(np.diff(layout.starts, axis=0).max())
    tables = 0 if isinstance(strategy, PackedStrategy) else strategy.nbytes
    return response + board + max(packing_bytes(layout, strategy), tables)


def _gain(strategy: PokerStrategy, layout: Layout, loss: float, *where: int) -> Gain:
    """Puts a record of `FOUND` into words."""
    player, stage, first, board, column, line, best = where
    deck, betting, deal = strategy.rules.deck, layout.game.rounds[stage], layout.deals[board]
    assert deal is not None
    decision = next(each for each in betting.decisions_of(player) if each.first == first)
    hands = np.flatnonzero(deal.canonical_boards[0].classes[player] == column)
    number = strategy.classes[player][stage][deck.board_numbers(np.array(deal.board, np.int64)), hands[:1]]
    return Gain(
        player + 1,
        deck.spell(deal.board),
        betting.histories[line] + decision.history,
        " ".join(deck.hand_names[hand] for hand in hands),
        decision.actions[best],
        float(strategy.rows(player, stage, number)[0, first + best, line]),
        -loss,
    )
