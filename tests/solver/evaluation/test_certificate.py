"""Bounds that cross are reported as a fault. The kernels here are wrong on purpose."""

import numpy as np
import pytest

import solver
from abstractions import load
from solver.cli import main
from solver.errors import InternalError
from solver.kernels.payoffs import payoff, sparse
from solver.problem import Problem
from solver.walk import groups
from solver.walk.engine import Engine


@pytest.fixture
def spoil(monkeypatch):
    """Makes every payoff product and walk wrong by `errors[player]`, and so each best response."""

    def spoil(*errors):
        right = Problem.utility

        def wrong(problem, player, plan, out=None):
            utility = right(problem, player, plan, out)
            utility[0] += errors[player]
            return utility

        monkeypatch.setattr(Problem, "utility", wrong)
        walk = Engine.walk
        monkeypatch.setattr(
            Engine, "walk", lambda engine, *more: walk(engine, *more) + errors[more[0].player]
        )

    return spoil


def test_a_walk_with_wrong_chips_is_not_taken_for_convergence(monkeypatch):
    right = groups._chips

    def wrong(*arguments):
        winning, flat = right(*arguments)
        return winning, flat - 0.5

    monkeypatch.setattr(groups, "_chips", wrong)
    with pytest.raises(InternalError, match=r"lower bound.*exceeds the upper bound.*fault of Saddle's"):
        solver.solve(load("leduc"), "dcfr", max_iterations=1000)


@pytest.mark.parametrize(
    ("game", "module", "name", "method"),
    [("leduc", payoff, "utility", method) for method in ("egt", "lp")]
    + [(np.eye(9) + np.eye(9)[::-1], sparse, "multiply", method) for method in ("dcfr", "egt", "lp")],
)
def test_a_wrong_payoff_kernel_is_not_taken_for_convergence(game, module, name, method, monkeypatch):
    right = getattr(module, name)

    def wrong(*arguments):
        right(*arguments)
        arguments[-1][0] = -0.5  # both players lose this much more, so the game is no longer zero-sum

    monkeypatch.setattr(module, name, wrong)
    with pytest.raises(InternalError, match=r"lower bound.*exceeds the upper bound.*fault of Saddle's"):
        solver.solve(load(game), method, max_iterations=1000)


def test_evaluating_checks_the_bounds_too(spoil):
    strategy = solver.solve(load("kuhn"), gap=1e-10).strategy
    spoil(0, -1e-8)
    with pytest.raises(InternalError, match=r"lower bound.*exceeds"):
        solver.evaluate(strategy)


def test_a_value_outside_bounds_that_do_not_cross_is_a_fault(spoil):
    strategy = solver.solve(load("leduc"), "dcfr", max_iterations=20).strategy
    spoil(0, -0.99 * solver.evaluate(strategy).gap)
    with pytest.raises(InternalError, match="exceeds the value"):
        solver.evaluate(strategy)


@pytest.mark.parametrize(("game", "words"), [([[1, 0], [0, 2]], "has the value nan"), ("kuhn", "bound, nan")])
def test_a_kernel_that_gives_no_number_is_a_fault(spoil, game, words):
    spoil(np.nan, 0)
    with pytest.raises(InternalError, match=words):
        solver.solve(load(game), "dcfr")


def test_bounds_that_cross_by_rounding_give_a_gap_of_about_zero(spoil):
    spoil(-1e-15, -1e-15)
    result = solver.solve(load([[1, -1], [-1, 1]]), "dcfr")
    assert result.history[-1].lower > result.history[-1].upper
    assert result.lower <= result.value <= result.upper < result.lower + 1e-14


def test_the_command_reports_the_fault_and_saves_nothing(spoil, capsys, tmp_path):
    spoil(-0.5, -0.5)
    assert main(["solve", "kuhn", "--method", "dcfr", "--out", str(tmp_path / "kuhn.saddle")]) == 4
    out, err = capsys.readouterr()
    assert (out, list(tmp_path.iterdir())) == ("", [])
    assert err.splitlines()[-1].startswith("Error: In kuhn the lower bound")
