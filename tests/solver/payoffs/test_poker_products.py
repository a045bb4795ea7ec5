import numpy as np
from hypothesis import given

from abstractions import Game, Spot
from solver.parallel.threads import ThreadPool
from solver.payoffs.showdowns import ShowdownProducts
from solver.problem import Problem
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


def test_showdown_sweeps_give_the_same_bits_on_one_and_two_threads():
    game = Game(Spot("Ks9s7h4d", 60, 200, ["22+,A2+,K9+", "55+,A8+,QJ,T9s:0.5"], [30, "all-in"], ["all-in"]))
    plans = tuple(np.random.default_rng(0).random(size) for size in game.sequences)
    results = []
    for threads in (1, 2):
        with ThreadPool(threads) as pool:
            problem = Problem(game, pool)
            assert isinstance(problem.products, ShowdownProducts)
            assert len(problem.products._schedule[0]) >= threads  # or one thread would do it all
            problem.utilities(plans, utilities := problem.zeros())
        results.append(np.concatenate(utilities))
    assert results[0].any()
    np.testing.assert_array_equal(*results)
