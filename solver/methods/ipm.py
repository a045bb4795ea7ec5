"""A primal-dual interior point whose Newton system is solved along the game tree.

It departs from the textbook in one way. Among millions of variables a few hundred always block the step, so
it does not stop at the boundary: it takes a long step and holds those few back. docs/interior-point.md has
the reasons and the formulas.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from abstractions import Game
from solver.kernels.passes import barrier, subtrees
from solver.kernels.passes.barrier import Iterate
from solver.methods.base import ExactMethod, Stalled
from solver.newton import newton_for
from solver.problem import Plans, Problem, vector_bytes
from solver.settings import Settings

SIGMA = 0.25  # each step aims at this share of μ
LONGEST_STEP = 0.93
GENERAL_PACE = 0.12, 0.98  # those two in a general game, where this saves a fifth of the iterations
LARGEST_CHANGE = 2.5  # the 4-norm mean of dx/x in one step, which grows when whole subtrees move
MOST_GROWTH = 2.0  # of Σ x∘s in a step. Beyond it, holding back has done harm, and the step is shortened
SHORTENING = 0.6 ** np.arange(6)
FIRST_GAP = 0.3  # of the stakes: what the first slacks add to each player's bound

Point = tuple[Iterate, Iterate]


@dataclass(frozen=True)
class InteriorPoint(ExactMethod):
    name = "ipm"
    resumable = True
    growth = 2.0

    def start(self, problem: Problem, settings: Settings) -> "Path":
        return Path(problem)

    def supports_mpi(self, game: Game) -> bool:
        return newton_for(game).supports_mpi

    def memory(self, game: Game, threads: int) -> int:
        return newton_for(game).memory(game, threads) + 10 * vector_bytes(game)


class Path:
    """The current point near the central path. A step is one factorisation, a predictor and a corrector."""

    def __init__(self, problem: Problem) -> None:
        self._problem, self._newton = problem, newton_for(problem.game)(problem)
        self._pace = (SIGMA, LONGEST_STEP) if problem.game.regular else GENERAL_PACE
        self._now = self._begin(0), self._begin(1)
        self._trial = _spare(self._now[0]), _spare(self._now[1])
        self._weight = sum(
            problem.sum(p, now.weight) - float(now.weight[0]) for p, now in enumerate(self._now)
        )
        self._utilities(self._now)
        problem.up_both(barrier.feasible_slacks, self._now)
        self._products = self._linearise(self._now)

    def plans(self) -> Plans:
        return self._now[0].plan, self._now[1].plan

    def step(self) -> None:
        problem, newton, (first, second) = self._problem, self._newton, self._now
        sigma, longest = self._pace
        if not self._weight:  # neither player has a decision
            raise Stalled
        mu = self._products / self._weight
        if not 0 < mu < math.inf:
            raise Stalled
        newton.factor((first.work, second.work))
        newton.solve((first.step, second.step))  # the predictor, which aims at products of zero
        self._weight = self._sum(problem.down_both, barrier.correct, self._now, mu, sigma)
        newton.solve((first.step, second.step))
        change = (
            self._sum(problem.down_both, barrier.measure, self._now) / sum(problem.distribution.whole_sizes)
        ) ** 0.25
        if not change < math.inf:
            raise Stalled
        for length in SHORTENING * LARGEST_CHANGE / max(change, LARGEST_CHANGE / longest):
            problem.down_both(
                barrier.advance, list(zip(self._now, self._trial, strict=True)), length, sigma * mu
            )
            if (products := self._linearise(self._trial)) < MOST_GROWTH * self._products:
                break
        self._now, self._trial, self._products = self._trial, self._now, products

    def saved(self) -> dict[str, Any]:
        vectors = dict(zip(Iterate._fields, zip(*self._now, strict=True), strict=True))
        del vectors["sums"]
        return {"total_weight": self._weight, "products": self._products, **vectors}

    def restore(self, saved: Mapping[str, Any]) -> None:
        self._weight, self._products = saved["total_weight"], saved["products"]

    def _begin(self, player: int) -> Iterate:
        """Uniform play with equal slacks. Equal weights would need huge slacks in a deep tree.

        A general tree may be so deep that uniform reach underflows, so there an action is as likely as its
        subtree is large.
        """
        problem = self._problem
        plan = np.ones(problem.sizes[player])
        if not problem.game.regular:
            problem.up(player, subtrees.accumulate, plan)
        problem.normalise(player, plan, plan)
        mass = problem.sum(player, plan)
        weight, slack = plan / mass, np.full(len(plan), FIRST_GAP * problem.game.stakes / mass)
        residual, step, work = np.zeros((3, len(plan)))
        return Iterate(plan, slack, weight, residual, step, work, np.zeros(len(problem.trees[player].blocks)))

    def _utilities(self, point: Point) -> None:
        self._problem.utilities((point[0].plan, point[1].plan), (point[0].residual, point[1].residual))

    def _linearise(self, point: Point) -> float:
        self._utilities(point)
        return self._sum(self._problem.up_both, barrier.linearise, point)

    def _sum(
        self, run_pass: Callable[..., None], kernel: Callable[..., None], point: Point, *arguments: Any
    ) -> float:
        """Runs a kernel over both treeplexes, and adds up the number that it leaves for each block."""
        run_pass(kernel, point, *arguments)
        return sum(self._problem.total(each.sums) for each in point)


def _spare(now: Iterate) -> Iterate:
    """An iterate for a trial step. It shares with `now` the vectors that a shorter retry does not read."""
    return now._replace(**{name: getattr(now, name).copy() for name in ("plan", "slack", "step", "work")})
