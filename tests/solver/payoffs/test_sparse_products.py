import numpy as np
import pytest

from abstractions import load
from solver.parallel.threads import ThreadPool
from solver.problem import Problem


@pytest.mark.parametrize("density", [0, 0.2, 1])
def test_both_products_are_those_of_the_matrix_on_several_threads(density):
    rng = np.random.default_rng(0)
    game = load(rng.normal(size=(1100, 1000)) * (rng.random((1100, 1000)) < density))
    x, y = (rng.normal(size=size) for size in game.sequences)
    with ThreadPool(3) as pool:
        problem = Problem(game, pool)
        problem.utilities((x, y), out := problem.zeros())
    assert out[0] == pytest.approx(game.payoff_matrix() @ y, abs=1e-11)
    assert out[1] == pytest.approx(-x @ game.payoff_matrix(), abs=1e-11)
