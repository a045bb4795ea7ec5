import numpy as np
import pytest
from hypothesis import given

from abstractions import load
from tests.generators import seeds, small_rules
from tests.twins import infosets, plan_of, problem_of


@given(small_rules, seeds)
def test_best_response_and_normalise_match_their_twins(rules, seed):
    problem = problem_of(rules)
    for player, size in enumerate(problem.sizes):
        sets, vector = infosets(problem, player), np.random.default_rng(seed).normal(size=size)
        np.testing.assert_allclose(problem.normalise(player, vector), plan_of(sets, vector), atol=1e-14)
        values = vector.copy()
        for parent, actions in reversed(sets):
            values[parent] += values[actions].max()
        assert problem.best_response(player, vector) == pytest.approx(values[0], abs=1e-11)
        np.testing.assert_allclose(vector, values, atol=1e-11)


@pytest.mark.parametrize("weight", [0.0, -1.0, 5e-324, np.nan])
def test_weights_that_say_nothing_give_even_play(weight):
    problem = problem_of(load("leduc"))
    np.testing.assert_array_equal(problem.normalise(0, np.full(337, weight)), problem.uniform(0))


@pytest.mark.parametrize("vector", [np.zeros(12), np.zeros(26)[::2], np.zeros(13, np.float32)])
def test_a_vector_that_a_kernel_would_overrun_is_refused(vector):
    with pytest.raises(ValueError, match="13 contiguous"):
        problem_of(load("kuhn")).best_response(0, vector)
