import numpy as np
from hypothesis import given

from abstractions import Game
from tests.generators import any_poker, seeds
from tests.twins import problem_of


@given(any_poker, seeds)
def test_the_products_are_those_of_the_matrix(rules, seed):
    game, random = Game(rules), np.random.default_rng(seed)
    problem, A = problem_of(game), game.payoff_matrix()
    x, y = (random.normal(size=size) for size in game.sequences)
    np.testing.assert_allclose(problem.utility(0, y), A @ y, atol=1e-11)
    np.testing.assert_allclose(problem.utility(1, x), -A.T @ x, atol=1e-11)
    assert problem.products.bound() >= abs(A).max() * (1 - 1e-12)
