"""Backward induction, with expectations at chance nodes (expectiminimax). Values are player 1's."""

import math
from collections.abc import Hashable

from abstractions.general.tree import CHANCE, LEAF
from solver.search.context import Call, Context, Stop
from solver.search.result import Evaluation
from solver.search.state import SIGN, Move, State, legal_moves, outcomes

MAX_POSITIONS = 2_000_000


def minimax(context: Context, limit: float) -> str:
    """Searches to depth `limit`, after a pass to depth 1 that gives an answer if it is stopped."""
    for depth in sorted({1, limit}):
        induction = Induction(context)
        found = context.recurse(induction.value(context.root, depth))
        context.strategy = induction.strategy if found.proved else None
        context.report(found, depth)
        if found.proved:
            break
    return "depth_limit"


class Induction:
    """One pass of backward induction, which remembers each position's value and best move."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.known: dict[Hashable, Evaluation] = {}
        self.strategy: dict[Hashable, Move] = {}

    def value(self, state: State, depth: float) -> Call:
        self.context.visit()
        if state.turn() == LEAF:
            return Evaluation(self.context.payoff(state), True)
        if depth == 0:
            return Evaluation(self.context.estimate(state), False)
        key = state.key(), depth
        if key not in self.known:
            if len(self.known) >= MAX_POSITIONS:
                raise Stop("memory_limit")
            combine = self._average if state.turn() == CHANCE else self._choose
            self.known[key] = yield from combine(state, depth)
        return self.known[key]

    def _choose(self, state: State, depth: float) -> Call:
        sign, proved = SIGN[state.turn()], True
        best, choice = Evaluation(-sign * math.inf, False), None
        for move in legal_moves(state):
            found = yield self.value(state.child(move), depth - 1)
            proved &= found.proved
            if sign * found.value > sign * best.value:
                best, choice = found._replace(line=(move, found.line)), move
                if state is self.context.root:
                    self.context.report_partial(best)
        self.strategy[state.key()] = choice
        return best._replace(proved=proved)

    def _average(self, state: State, depth: float) -> Call:
        total, proved = 0.0, True
        for move, chance in outcomes(state):
            found = yield self.value(state.child(move), depth)
            total += chance * found.value
            proved &= found.proved
        return Evaluation(total, proved)
