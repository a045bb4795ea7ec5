import cvxpy
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from abstractions import load
from solver.kernels.passes.projection import knots_for, project
from tests.generators import seeds, small_rules
from tests.twins import problem_of


def projected(problem, point):
    nearest = point.copy()
    project(problem.trees[0], nearest, knots_for(len(point)))
    return nearest


@given(small_rules, seeds, st.sampled_from([0.0, 1e-3, 1.0, 1e3]), st.booleans())
def test_no_plan_is_nearer_than_the_projection(rules, seed, scale, ties):
    problem = problem_of(rules)
    noise = np.random.default_rng(seed).normal(size=problem.sizes[0])
    point = scale * (noise.round() if ties else noise)
    nearest, tolerance = projected(problem, point), 1e-10 * (1 + scale)
    E, e = problem.game.constraint_matrices()[0], problem.game.constraint_vectors()[0]
    np.testing.assert_allclose(E @ nearest, e, atol=tolerance)
    assert nearest.min() >= 0
    away = point - nearest  # no plan lies further in this direction
    assert problem.best_response(0, away.copy()) <= away @ nearest + tolerance * (1 + scale)


def test_the_projection_agrees_with_cvxpy():
    problem = problem_of(load("leduc"))
    point, x = np.random.default_rng(0).normal(size=337), cvxpy.Variable(337, nonneg=True)
    E, e = problem.game.constraint_matrices()[0], problem.game.constraint_vectors()[0]
    cvxpy.Problem(cvxpy.Minimize(cvxpy.sum_squares(x - point)), [E @ x == e]).solve("CLARABEL")
    np.testing.assert_allclose(projected(problem, point), x.value, atol=1e-4)
