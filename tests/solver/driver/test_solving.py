import math
import runpy
import signal
from pathlib import Path

import numpy as np
import pytest

import solver
from abstractions import InputError, load
from tests.known import assert_brackets


class Meddling(solver.Method):
    """The interior point, with `meddle(plans)` in place of every step after the fifth."""

    def __init__(self, meddle):
        self.meddle, self.steps = meddle, 0

    def start(self, problem, settings):
        self.inner = solver.named_method("ipm").start(problem, settings)
        self.plans = self.inner.plans
        return self

    def step(self):
        self.steps += 1
        self.inner.step() if self.steps <= 5 else self.meddle(self.plans())

    def interval(self, iteration):
        return 1

    def patience(self, iteration):
        return 10


def stall(_):
    raise solver.Stalled


def press_twice(_):
    signal.raise_signal(signal.SIGINT)
    signal.raise_signal(signal.SIGINT)
    pytest.fail("The second Ctrl-C must break the step off.")


@pytest.mark.parametrize(
    ("meddle", "status"),
    [
        (stall, "stalled"),
        (lambda plans: None, "stalled"),
        (lambda plans: plans[0].fill(np.nan), "stalled"),
        (lambda plans: plans[1].fill(np.inf), "stalled"),
        (lambda plans: signal.raise_signal(signal.SIGINT), "interrupted"),
        (press_twice, "interrupted"),
    ],
)
def test_trouble_keeps_the_best_strategy_so_far(meddle, status):
    game = load("leduc")
    result = solver.solve(game, Meddling(meddle), gap=1e-9)
    assert result.status == status
    assert result.figures() == solver.solve(game, "ipm", max_iterations=5).figures()
    assert solver.evaluate(result.strategy).figures() == pytest.approx(result.figures(), abs=1e-13)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize("limit", [0, 1, 37])
def test_the_iteration_limit_is_exact_and_certified(limit):
    result = solver.solve(load("leduc"), "dcfr", gap=1e-9, max_iterations=limit)
    assert (result.status, result.iterations, result.history[-1].iteration) == (
        "iteration_limit",
        limit,
        limit,
    )


def test_the_time_limit():
    result = solver.solve(load("leduc"), "dcfr", gap=1e-11, time_limit=0.01)
    assert result.status == "time_limit"
    assert_brackets(result)


def test_the_history_only_improves_and_is_reported():
    lengths = []
    result = solver.solve(
        load("leduc"), "dcfr", exploitability=1e-3, progress=lambda p: lengths.append(len(p.history))
    )
    iterations, seconds, lower, upper = np.diff(result.history, axis=0).T
    assert min(iterations.min() - 1, seconds.min(), lower.min(), -upper.max()) >= 0
    assert lengths == list(range(len(result.history) + 1))
    assert result.history[-2].gap > result.target == 2e-3 >= result.gap


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"gap": 0}, "gap must be"),
        ({"gap": math.nan}, "gap must be"),
        ({"exploitability": -1}, "exploitability must be"),
        ({"gap": 1, "exploitability": 1}, "not both"),
        ({"max_iterations": 1.5}, "iteration limit"),
        ({"time_limit": math.inf}, "time limit"),
        ({"threads": 0}, "threads"),
        ({"memory_limit": "lots"}, "as in 4GB"),
        ({"game": "kuhn"}, "abstractions.load"),
        ({"method": Meddling}, "an instance of a Method"),
        ({"progress": True}, "progress must be a function"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        solver.solve(**{"game": load("kuhn"), **arguments})


def test_the_example_of_a_users_own_method():
    example = runpy.run_path(str(Path(__file__).parents[3] / "scripts/own_method.py"))
    result = solver.solve(load("kuhn"), example["FictitiousPlay"](), gap=1e-2)
    assert (result.method, result.status) == ("fictitious", "converged")
    assert_brackets(result)
