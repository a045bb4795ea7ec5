"""Backward induction, with expectations at chance nodes (expectiminimax). Values are player 1's."""

import math
from collections.abc import Hashable

from abstractions.general.tree import CHANCE, LEAF
from solver.search.result import Finding
from solver.search.run import Call, Run, Stop
from solver.search.state import SIGN, Move, State, legal_moves, outcomes

MAX_POSITIONS = 2_000_000


def minimax(run: Run, limit: float) -> str:
    """Looks one move ahead first, so as to have an answer if it is stopped."""
    for depth in sorted({1, limit}):
        induction = Induction(run)
        found = run.recurse(induction.value(run.root, depth))
        run.strategy = induction.strategy if found.proved else None
        run.report(found, depth)
        if found.proved:
            break
    return "depth_limit"


class Induction:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.known: dict[Hashable, Finding] = {}
        self.strategy: dict[Hashable, Move] = {}

    def value(self, state: State, depth: float) -> Call:
        self.run.visit()
        if state.turn() == LEAF:
            return Finding(self.run.payoff(state), True)
        if depth == 0:
            return Finding(self.run.estimate(state), False)
        key = state.key(), depth
        if key not in self.known:
            if len(self.known) >= MAX_POSITIONS:
                raise Stop("memory_limit")
            combine = self._average if state.turn() == CHANCE else self._choose
            self.known[key] = yield from combine(state, depth)
        return self.known[key]

    def _choose(self, state: State, depth: float) -> Call:
        sign, proved = SIGN[state.turn()], True
        best, choice = Finding(-sign * math.inf, False), None
        for move in legal_moves(state):
            found = yield self.value(state.child(move), depth - 1)
            proved &= found.proved
            if sign * found.value > sign * best.value:
                best, choice = found._replace(line=(move, found.line)), move
                if state is self.run.root:
                    self.run.suggest(best)
        self.strategy[state.key()] = choice
        return best._replace(proved=proved)

    def _average(self, state: State, depth: float) -> Call:
        total, proved = 0.0, True
        for move, chance in outcomes(state):
            found = yield self.value(state.child(move), depth)
            total += chance * found.value
            proved &= found.proved
        return Finding(total, proved)
