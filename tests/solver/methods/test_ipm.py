import numpy as np
import pytest
from hypothesis import given

import solver
from abstractions import Game, Spot, load
from tests import naive
from tests.generators import small_rules
from tests.known import VALUES, assert_brackets


@pytest.mark.parametrize("name", VALUES)
def test_known_values_to_nine_digits(name):
    result = solver.solve(load(name), "ipm", gap=1e-9)
    assert result.status == "converged"
    assert result.gap <= 1e-9
    assert_brackets(result)


@pytest.mark.parametrize("options", ["ranks=5", "ranks=6", "ranks=4,cap=4"])
def test_larger_decks_take_few_iterations(options):
    result = solver.solve(load(f"rhode-island:{options}"), "ipm", gap=1e-7, max_iterations=70)
    assert result.status == "converged"


@pytest.mark.parametrize("name", ["kuhn:cap=100", "leduc:cap=30", "rhode-island:ranks=2,suits=2,cap=8"])
def test_deep_betting(name):
    assert solver.solve(load(name), "ipm", gap=1e-7, max_iterations=60).status == "converged"


@given(small_rules)
def test_the_naive_best_response_confirms_the_certificate(rules):
    result = solver.solve(Game(rules), "ipm", gap=1e-9)
    assert result.status == "converged"
    expected = naive.bounds(rules, naive.policy_of(result.strategy))
    assert (result.value, result.lower, result.upper) == pytest.approx(expected, abs=1e-11)


@pytest.mark.parametrize("scale", [1e-5, 1e7])
def test_the_stakes_do_not_matter(scale):
    result = solver.solve(load(f"leduc:ante={scale},bets={2 * scale},{4 * scale}"))
    assert result.status == "converged"
    assert result.value / scale == pytest.approx(VALUES["leduc"][0], abs=2e-5)


@pytest.mark.parametrize("name", ["kuhn", "leduc:ranks=13", "rhode-island:ranks=3"])
def test_rounding_ends_in_a_stall_with_the_best_strategy(name):
    result = solver.solve(load(name), "ipm", gap=1e-30)
    assert result.status == "stalled"
    assert result.gap < 1e-9
    assert_brackets(result)


@pytest.mark.parametrize("seed", [2, 28])
def test_deep_stacks_do_not_undo_its_progress(seed):
    """Without taking steps back, these need about 50 iterations."""
    random = np.random.default_rng(seed)
    ranges = [random.random(1326) ** 8 * (random.random(1326) < 0.03) for _ in range(2)]
    result = solver.solve(Game(Spot("4s8hTc9h2s", 500, 19750, ranges)), "ipm", gap=1e-6, max_iterations=36)
    assert result.status == "converged"
