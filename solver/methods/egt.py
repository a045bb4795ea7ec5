"""Nesterov's excessive gap technique (2005), on the dilated entropy (Hoda, Gilpin, Peña and Sandholm 2010).

Each player's best response is smoothed by μ × entropy. The method keeps the *excessive gap condition*, that
the two smoothed best responses together win nothing, while it shrinks the two μ; the true gap is then at most
Σ μ × largest entropy. The weights are those of Farina, Kroer and Sandholm (2021), and the restarts those of
Habara, Fukuda and Yamashita (2023).
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from abstractions import Game
from abstractions.support.arrays import Floats
from solver.kernels.passes import entropy
from solver.methods.base import Method, Stalled, require_within
from solver.problem import PLAYERS, Plans, Problem, vector_bytes
from solver.settings import Settings

CHECK_EVERY = 20  # steps between looks at the gap, for a restart
SMALLEST_TAU = 1e-9
REGROWTH = 1.03  # of τ, after a step that kept the condition
NO_LOGS = np.zeros(0)


@dataclass(frozen=True, kw_only=True)
class ExcessiveGap(Method):
    name = "egt"
    resumable = True
    textbook: bool = False  # the parameters of Nesterov's proof: no step search, balancing or restarts
    restart: float = 0.2  # restart when the gap has fallen to this share; 0 for never
    spread: float = 50.0  # a new centre has a share of even play: this times the gap over the stakes

    def __post_init__(self) -> None:
        require_within(self, "restart", 0, 0.9)
        require_within(self, "spread", 1e-6, 1e6)

    def start(self, problem: Problem, settings: Settings) -> "Textbook | Adaptive":
        return Textbook(problem) if self.textbook else Adaptive(problem, self)

    def supports_mpi(self, game: Game) -> bool:
        return True

    def memory(self, game: Game, threads: int) -> int:
        return 8 * vector_bytes(game)

    def default_gap(self, game: Game) -> float:
        return game.unit * (1e-3 if max(game.sequences) < 100_000 else 1e-2)


class _Smoothed:
    """A pair of plans, their utilities, and the steps that keep the excessive gap condition."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.mu, self._steps = problem, [1.0, 1.0], 0
        self._plans = [problem.uniform(player) for player in PLAYERS]
        self._weights = [np.ones(size) for size in problem.sizes]
        self._utilities, self._centres, self._new_plans, self._new_utilities, self._logs, self._work = (
            problem.zeros() for _ in range(6)
        )
        for player in PLAYERS:
            problem.pool.reserve(entropy.scratch_size(problem.trees[player]))
            problem.up(player, entropy.dilate, self._work[player], self._weights[player])
        self._recentre(1.0)

    def plans(self) -> Plans:
        return self._plans[0], self._plans[1]

    def saved(self) -> dict[str, Any]:
        vectors = {"plan": self._plans, "utility": self._utilities, "centre": self._centres}
        return {"mu": tuple(self.mu), "steps": self._steps, **vectors}

    def restore(self, saved: Mapping[str, Any]) -> None:
        self.mu, self._steps = list(saved["mu"]), saved["steps"]

    def excess(self, tau: float = 0.0, mu: list[float] | None = None) -> float:
        """The sum of both smoothed best responses' values, after moving a share `tau` to the new plans.

        The response of the player with the larger μ stays in the workspace, for the next step.
        """
        mu = mu or self.mu
        return sum(self._soften(p, tau, mu[p], keep_logs=p == _larger(mu)) for p in PLAYERS)

    def _recentre(self, evenness: float) -> None:
        """Centres the entropy on the current plans, mixed with a share `evenness` of uniform play."""
        for player in PLAYERS:
            self.problem.down(player, entropy.recentre, self._plans[player], evenness, self._centres[player])

    def _soften(
        self, player: int, share: float, mu: float, centre: Floats | None = None, keep_logs: bool = False
    ) -> float:
        """Puts a smoothed best response in the workspace, and returns its value."""
        utility = self._utilities[player], self._new_utilities[player], share
        smoothing = mu, self._weights[player], self._centres[player] if centre is None else centre
        logs = self._logs[player] if keep_logs else NO_LOGS
        self.problem.up(player, entropy.soften, utility, smoothing, self._work[player], logs)
        return float(self._work[player][0])

    def _play(self, player: int) -> None:
        """Makes the response in the workspace the player's new plan, and finds the opponent's new utility."""
        plan = self.problem.normalise(player, self._work[player], self._new_plans[player])
        self.problem.utility(1 - player, plan, self._new_utilities[1 - player])

    def _respond(self, player: int, share: float, mu: float, centre: Floats | None = None) -> None:
        self._soften(player, share, mu, centre)
        self._play(player)

    def _open(self) -> None:
        """Proposes the first plans for the present μ: a response to the centre, and a response to that."""
        self._new_utilities[0].fill(0.0)
        self._respond(0, 1.0, self.mu[0])
        self._respond(1, 1.0, self.mu[1])
        self._respond(0, 1.0, self.mu[0])

    def _propose(self, player: int, tau: float, softened: bool = False) -> list[float]:
        """Proposes the step that shrinks a player's μ by the share `tau`, and returns the new pair of μ."""
        mu = self.mu.copy()
        if not softened:
            self._soften(player, 0.0, mu[player], keep_logs=True)
        self._play(player)
        self._respond(1 - player, tau, mu[1 - player])
        mu[player] *= 1 - tau
        self._respond(player, 1.0, mu[player] / tau, centre=self._logs[player])
        return mu

    def _accept(self, tau: float, mu: list[float]) -> None:
        self.mu = mu
        plans, utilities = (
            zip(self._plans, self._new_plans, strict=True),
            zip(self._utilities, self._new_utilities, strict=True),
        )
        self.problem.down_both(entropy.blend, list(zip(plans, utilities, strict=True)), tau)

    def _best_value(self, player: int, utility: Floats) -> float:
        np.copyto(self._work[player], utility)
        return self.problem.best_response(player, self._work[player])


class Textbook(_Smoothed):
    """Nesterov's proved step sizes, with which after k steps the gap is at most `bound / (k + 1)`."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        # In the 1-norm, A has the norm of its largest entry, and the entropy has modulus 1 / max ‖x‖₁.
        norms = [self._best_value(player, np.ones(problem.sizes[player])) for player in PLAYERS]
        ranges = [
            self._best_value(player, -self._weights[player] * self._centres[player]) for player in PLAYERS
        ]
        (largest,) = problem.pool.processes.maximum([problem.products.bound()])
        lipschitz = (largest or 1.0) * math.sqrt(math.prod(norms))
        skew = math.sqrt(ranges[1] / ranges[0]) if min(ranges) > 0 else 1.0  # a player may have no choice
        self.bound = 4 * lipschitz * math.sqrt(math.prod(ranges))
        self.mu = [2 * lipschitz * skew, lipschitz / skew]
        self._open()
        self._accept(1.0, self.mu)

    def step(self) -> None:
        tau = 2 / (self._steps + 3)
        self._accept(tau, self._propose(self._steps % 2, tau))
        self._steps += 1


class Adaptive(_Smoothed):
    """Takes the largest steps that keep the condition, and restarts with the entropy centred anew."""

    def __init__(self, problem: Problem, options: ExcessiveGap) -> None:
        super().__init__(problem)
        self._options, self._first_mu = options, 1e-5 * problem.game.stakes
        self._tau, self._opening_gap = 0.5, math.inf
        with suppress(Stalled):  # which the first step then reports
            self._begin()
            self._opening_gap = self._gap()

    def step(self) -> None:
        if self._opening_gap == math.inf:
            raise Stalled
        softened = self._steps % CHECK_EVERY != 0  # finding the gap overwrites the workspace
        while self.excess(self._tau, mu := self._propose(_larger(self.mu), self._tau, softened)) > 0:
            self._tau, softened = self._tau / 2, False
            if self._tau < SMALLEST_TAU:
                self._restart(self._gap())
                return
        self._accept(self._tau, mu)
        self._tau = min(REGROWTH * self._tau, 0.5)
        self._steps += 1
        if (
            self._steps % CHECK_EVERY == 0
            and (gap := self._gap()) < self._options.restart * self._opening_gap
        ):
            self._restart(gap)

    def saved(self) -> dict[str, Any]:
        numbers = {"tau": self._tau, "first_mu": self._first_mu, "opening_gap": self._opening_gap}
        return super().saved() | numbers | {"response": self._work, "logs": self._logs}

    def restore(self, saved: Mapping[str, Any]) -> None:
        super().restore(saved)
        self._tau, self._first_mu, self._opening_gap = saved["tau"], saved["first_mu"], saved["opening_gap"]

    def _gap(self) -> float:
        return sum(self._best_value(player, self._utilities[player]) for player in PLAYERS)

    def _restart(self, gap: float) -> None:
        self._recentre(min(max(self._options.spread * gap / self.problem.game.stakes, 1e-15), 1.0))
        self._begin()
        self._opening_gap = gap

    def _begin(self) -> None:
        """Searches upward, from below the last one, for a first μ at which the condition holds."""
        self._first_mu /= 4
        while True:
            self._first_mu *= 1.5
            if not self._first_mu < 1e6 * self.problem.game.stakes:
                raise Stalled
            self.mu = [self._first_mu] * 2
            self._open()
            if self.excess(1.0) <= 0:
                break
        self._accept(1.0, self.mu)
        self._tau, self._steps = 0.5, 0


def _larger(mu: list[float]) -> int:
    return int(mu[1] > mu[0])
