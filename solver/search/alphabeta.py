"""Fail-soft alpha-beta in negamax form, with Ballard's Star1 at chance nodes.

A value belongs to the player to move, and to player 1 at chance nodes and leaves. A value at or below alpha
is an upper bound, and one at or above beta is a lower bound. `proved` means that the value or bound depends
on no estimate.
"""

import math
from collections import Counter, OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from abstractions.general.tree import CHANCE, LEAF
from solver.search.context import Call, Context
from solver.search.result import Evaluation
from solver.search.state import SIGN, Move, State, legal_moves, outcomes

SLOW_GROWTH = 4  # passes that grow by less than this factor are spaced further apart


@dataclass(frozen=True)
class Features:
    """The parts of alpha-beta that can be turned off. None of them changes an exact value."""

    table: int = 500_000  # entries of the transposition table; the oldest is dropped first
    ordering: bool = True  # the table's move first, then by history score
    deepening: bool = True
    quiescence: bool = True
    bounds: bool = True  # prune at chance nodes, and look no further than the best possible payoff


class Entry(NamedTuple):
    """An entry of the transposition table: bounds on a position's value, from a search to `depth`."""

    depth: float
    lower: float
    upper: float
    found: Evaluation

    def answers(self, depth: float, alpha: float, beta: float) -> bool:
        """Whether the entry settles a search to `depth` with this window."""
        deep_enough = self.found.proved or self.depth >= depth
        return deep_enough and (self.lower >= beta or self.upper <= alpha or self.lower == self.upper)


def alphabeta(context: Context, limit: float, features: Features) -> str:
    """Iterative deepening, up to depth `limit`. Returns the status.

    Where each pass costs little more than the one before, it skips depths, since such passes mostly repeat.
    """
    searcher, sign = AlphaBeta(context, features), SIGN[context.root.turn()]
    depth, stride, last_cost = 1 if features.deepening else limit, 1, 0
    while True:
        before = context.nodes
        found = context.recurse(searcher.negamax(context.root, depth, -math.inf, math.inf))
        context.report(found._replace(value=sign * found.value), depth)
        if found.proved or depth == limit:
            return "depth_limit"
        cost = context.nodes - before
        stride = 2 * stride if cost < SLOW_GROWTH * last_cost else max(1, stride // 2)
        depth, last_cost = min(depth + stride, limit), cost


class AlphaBeta:
    """The transposition table and the history heuristic, which last from one pass to the next."""

    def __init__(self, context: Context, features: Features) -> None:
        self.context, self.features = context, features
        self.table: OrderedDict[Hashable, Entry] = OrderedDict()
        self.history: tuple[Counter[Move], ...] = Counter(), Counter()  # cutoffs, by the size of the search
        low, high = (context.low, context.high) if features.bounds else (-math.inf, math.inf)
        self.bounds = {1: (low, high), -1: (-high, -low)}

    def negamax(self, state: State, depth: float, alpha: float, beta: float) -> Call:
        self.context.visit()
        turn = state.turn()
        if turn == LEAF:
            return Evaluation(self.context.payoff(state), True)
        key = state.key() if self.features.table else None
        entry = self.table.get(key)
        if entry and entry.answers(depth, alpha, beta):
            return entry.found
        if turn == CHANCE:
            found = yield from self._average(state, depth, alpha, beta)
        else:
            found = yield from self._choose(state, depth, alpha, beta, entry)
        low, high = self.bounds[SIGN[turn]]
        lower = found.value if found.value > alpha or found.value <= low else -math.inf
        upper = found.value if found.value < beta or found.value >= high else math.inf
        self.table[key] = Entry(depth, lower, upper, found)
        if len(self.table) > self.features.table:
            self.table.popitem(last=False)
        return found

    def _child_value(self, sign: int, child: State, depth: float, alpha: float, beta: float) -> Call:
        """A child's value for the player with `sign`. It is negated only if the other player moves next."""
        if SIGN[child.turn()] == sign:
            return (yield self.negamax(child, depth, alpha, beta))
        value, proved, line = yield self.negamax(child, depth, -beta, -alpha)
        return Evaluation(-value, proved, line)

    def _choose(self, state: State, depth: float, alpha: float, beta: float, entry: Entry | None) -> Call:
        """The best move at a player's node, or the first that causes a cutoff."""
        player = state.turn()
        sign = SIGN[player]
        enough = min(beta, self.bounds[sign][1])
        if depth > 0:
            best, moves = Evaluation(-math.inf, True), legal_moves(state)
        else:  # quiescence: accept the estimate, or make a noisy move
            best = Evaluation(sign * self.context.estimate(state), False)
            moves = list(filter(state.noisy, state.moves())) if self.features.quiescence else []
            if best.value >= enough:
                return best
        all_proved, before = best.proved, self.context.nodes
        for move in self._ordered(moves, player, entry):
            window = max(alpha, best.value), beta
            value, proved, line = yield from self._child_value(
                sign, state.child(move), max(depth - 1, 0), *window
            )
            all_proved &= proved
            if value > best.value:
                best = Evaluation(value, proved, (move, line))
                if state is self.context.root:
                    self.context.report_partial(best._replace(value=sign * value))
            if value >= enough:  # a lower bound rests on this move alone
                self.history[player][move] += self.context.nodes - before
                return best
        return best._replace(proved=all_proved)

    def _ordered(self, moves: Sequence[Move], player: int, entry: Entry | None) -> Sequence[Move]:
        if not self.features.ordering:
            return moves
        first = entry.found.line[:1] if entry and entry.found.line else ()
        return sorted(moves, key=lambda move: (move not in first, -self.history[player][move]))

    def _average(self, state: State, depth: float, alpha: float, beta: float) -> Call:
        """The expected value of a chance node. It stops once the mean cannot end inside the window."""
        if depth == 0:
            return Evaluation(self.context.estimate(state), False)
        low, high = self.bounds[1]
        possible = [(move, chance) for move, chance in outcomes(state) if chance > 0]
        unseen = list(accumulate((chance for _, chance in reversed(possible[1:])), initial=0.0))
        total, all_proved = 0.0, True
        for (move, chance), rest in zip(possible, reversed(unseen), strict=True):
            least, most = (total + rest * low, total + rest * high) if rest else (total, total)
            floor = (alpha - most) / chance
            ceiling = max((beta - least) / chance, math.nextafter(floor, math.inf))  # never an empty window
            value, proved, _ = yield from self._child_value(1, state.child(move), depth, floor, ceiling)
            all_proved &= proved
            if value <= floor:  # `min` and `max` keep rounding from passing off a bound as a value
                return Evaluation(min(most + chance * value, alpha), all_proved)
            if value >= ceiling:
                return Evaluation(max(least + chance * value, beta), all_proved)
            total += chance * value
        return Evaluation(total, all_proved)
