"""The state that every search method shares: the clock, the node count, estimates and the best answer."""

import math
import time
from collections.abc import Callable, Generator, Hashable
from random import Random
from statistics import fmean
from typing import Any

from abstractions import InputError
from abstractions.general.tree import LEAF
from solver.search.result import Evaluation, Result, unrolled
from solver.search.state import Move, State, legal_moves

PLAYOUTS = 4  # in the default estimate

# A recursive function that writes `(yield f(x))` for `f(x)`, so that Python's own stack stays shallow.
Call = Generator[Any, Any, Evaluation]


class Stop(Exception):
    """A limit has been reached. The argument is the result's status."""


class Context:
    """One call of `search`: its root position, its limits, and the best answer so far.

    Attributes:
        low, high: the bounds on player 1's payoff.
        nodes: the visits to positions so far.
        depth: that of the last finished pass; 0 before the first, and None if it had no limit.
        best: the answer to return if the search stops now.
    """

    def __init__(
        self,
        root: State,
        time_limit: float | None,
        seed: int,
        evaluate: Callable[[State], float] | None,
        progress: Callable[[Result], None] | None,
    ) -> None:
        self.root, self.random = root, Random(seed)
        self.low, self.high = root.bounds()
        self.nodes = 0
        self.depth: int | None = 0
        self.strategy: dict[Hashable, Move] | None = None
        self._evaluate, self._progress = evaluate, progress
        self._began = time.perf_counter()
        self._deadline = self._began + (time_limit or math.inf)
        middle = self.low / 2 + self.high / 2 if self.bounded else min(max(0.0, self.low), self.high)
        self.best = Evaluation(middle, False, (legal_moves(root)[0], None) if root.turn() in (0, 1) else None)

    @property
    def bounded(self) -> bool:
        return math.isfinite(self.high - self.low)

    def visit(self) -> None:
        """Counts a node, and raises `Stop` if the time is up."""
        self.nodes += 1
        self._check_clock()

    def recurse(self, call: Call) -> Evaluation:
        """Runs a recursive `Call` on a list of generators, so Python's recursion limit does not apply."""
        stack, returned, longest = [call], None, self.root.longest_line
        while True:
            try:
                stack.append(stack[-1].send(returned))
                returned = None
            except StopIteration as end:
                stack.pop()
                if not stack:
                    return end.value
                returned = end.value
            if len(stack) > longest:
                raise Stop("memory_limit")

    def payoff(self, leaf: State) -> float:
        return self._checked("A payoff", leaf.payoff())

    def estimate(self, state: State, playouts: int = PLAYOUTS) -> float:
        """Player 1's value, kept just inside the bounds so that a real win beats a likely one."""
        if self._evaluate:
            value = self._checked("An evaluation", self._evaluate(state))
        else:
            value = fmean(self._playout(state) for _ in range(playouts))
        return min(max(value, math.nextafter(self.low, self.high)), math.nextafter(self.high, self.low))

    def report_partial(self, found: Evaluation) -> None:
        """Keeps the best of the root's moves so far, but only until the first pass has finished."""
        if self.depth == 0:
            self.best = found._replace(proved=False)

    def report(self, found: Evaluation, depth: float) -> None:
        """Keeps the answer of a finished pass, and passes it to the caller's `progress`."""
        self.best, self.depth = found, None if depth == math.inf else int(depth)
        if self._progress:
            self._progress(self.result("running"))

    def result(self, status: str) -> Result:
        value, proved, line = self.best
        seconds = time.perf_counter() - self._began
        status = "solved" if proved else status
        value += 0.0  # no negative zero
        return Result(value, proved, unrolled(line), self.depth, self.nodes, seconds, status, self.strategy)

    def _playout(self, state: State) -> float:
        while state.turn() != LEAF:
            self._check_clock()
            state = state.wander(self.random)
        return self.payoff(state)

    def _check_clock(self) -> None:
        if time.perf_counter() > self._deadline:
            raise Stop("time_limit")

    def _checked(self, what: str, value: float) -> float:
        if not (math.isfinite(value) and self.low <= value <= self.high):
            raise InputError(
                f"{what} of {value:g} is not a finite number within the game's bounds, {self.low:g} to "
                f"{self.high:g}. Scale it, or correct the bounds."
            )
        return float(value)
