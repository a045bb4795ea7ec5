"""Counterfactual regret minimisation with alternating updates: one loop, three rules.

- CFR+: Tammelin 2014, with linear averaging.
- DCFR: Brown and Sandholm 2019.
- PCFR+: Farina, Kroer and Sandholm 2021, with quadratic averaging.
"""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from abstractions import Game
from solver.kernels.passes import regret
from solver.methods.base import Method, require_within
from solver.problem import PLAYERS, Plans, Problem, vector_bytes
from solver.settings import Settings


@dataclass(frozen=True, kw_only=True)
class _Rule(Method):
    """A variant of CFR: how it discounts regrets and weights the average strategy."""

    gamma: float = 2.0  # iteration t has weight t^gamma in the average

    resumable = True
    predictive: ClassVar[bool] = False

    def __post_init__(self) -> None:
        require_within(self, "gamma", 0, 20)

    @abstractmethod
    def discounts(self, iteration: int) -> tuple[float, float]:
        """The factors by which positive and negative regrets are multiplied after an iteration."""

    def start(self, problem: Problem, settings: Settings) -> "Regrets":
        return Regrets(problem, self)

    def supports_mpi(self, game: Game) -> bool:
        return True

    def memory(self, game: Game, threads: int) -> int:
        return (6 if self.predictive else 4) * vector_bytes(game)


@dataclass(frozen=True, kw_only=True)
class CfrPlus(_Rule):
    name = "cfr+"
    gamma: float = 1.0

    def discounts(self, iteration: int) -> tuple[float, float]:
        return 1.0, 0.0


@dataclass(frozen=True, kw_only=True)
class PredictiveCfrPlus(CfrPlus):
    name = "pcfr+"
    predictive = True
    gamma: float = 2.0


@dataclass(frozen=True, kw_only=True)
class DiscountedCfr(_Rule):
    name = "dcfr"
    alpha: float = 1.5  # positive regrets keep t^alpha / (t^alpha + 1)
    beta: float = 0.0  # and negative ones the same with beta

    def __post_init__(self) -> None:
        super().__post_init__()
        require_within(self, "alpha", -20, 20)
        require_within(self, "beta", -20, 20)

    def discounts(self, iteration: int) -> tuple[float, float]:
        return 1 / (1 + iteration**-self.alpha), 1 / (1 + iteration**-self.beta)


class Regrets:
    """The regrets and the current and average strategies. A step updates the players in turn."""

    def __init__(self, problem: Problem, rule: _Rule) -> None:
        self._problem, self._rule, self._iteration = problem, rule, 0
        self.current = [problem.uniform(player) for player in PLAYERS]
        self._regrets, self._average, self._values = (problem.zeros() for _ in range(3))
        self._mix = problem.zeros() if rule.predictive else self._regrets
        self._forecast = problem.zeros() if rule.predictive else self._values

    def step(self) -> None:
        problem, rule = self._problem, self._rule
        self._iteration += 1
        discounts, weight = rule.discounts(self._iteration), float(self._iteration) ** rule.gamma
        for player in PLAYERS:
            mix, regrets = self._mix[player], self._regrets[player]
            values = problem.utility(player, self.current[1 - player], self._values[player])
            if rule.predictive:  # the forecast is that these utilities come again
                np.copyto(self._forecast[player], values)
            problem.up(player, regret.update, values, mix, regrets, discounts)
            if rule.predictive:
                problem.up(player, regret.predict, self._forecast[player], mix, regrets)
            problem.down(player, regret.advance, mix, self.current[player], self._average[player], weight)

    def plans(self) -> Plans:
        return self._average

    def saved(self) -> dict[str, Any]:
        mix = {"mix": self._mix} if self._rule.predictive else {}
        vectors = {"plan": self.current, "regrets": self._regrets, "average": self._average}
        return {"steps": self._iteration, **vectors, **mix}

    def restore(self, saved: Mapping[str, Any]) -> None:
        self._iteration = saved["steps"]
