import numpy as np
import pytest
from hypothesis import given

import solver
from abstractions import Game, load
from tests.generators import seeds, small_rules


def check_products(game, seed):
    A, operator = game.payoff_matrix(), solver.payoff_operator(game)
    x, y = (np.random.default_rng(seed).normal(size=size) for size in A.shape)
    np.testing.assert_allclose(operator @ y, A @ y, atol=1e-12)
    np.testing.assert_allclose(operator.T @ x, A.T @ x, atol=1e-12)


@given(small_rules, seeds)
def test_the_operator_multiplies_like_the_matrix(rules, seed):
    check_products(Game(rules), seed)


@pytest.mark.parametrize("ranks", range(2, 14))
def test_every_size_of_tile(ranks):
    check_products(load(f"leduc:ranks={ranks},cap={ranks + 3}"), seed=ranks)
