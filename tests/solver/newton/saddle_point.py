"""The Newton system of poker, written out whole."""

import numpy as np
import scipy.linalg

from solver.newton.tree import TreeNewton
from tests.twins import problem_of


def check_against_a_dense_solve(game, seed, spread=2.0, kind=TreeNewton):
    random = np.random.default_rng(seed)
    curvature = tuple(np.exp(spread * random.normal(size=size)) / 10 for size in game.sequences)
    vectors = tuple(random.normal(size=size) for size in game.sequences)
    A = game.payoff_matrix().toarray()
    rows = scipy.linalg.block_diag(*(matrix.toarray() for matrix in game.constraint_matrices()))
    hessian = np.block([[np.diag(curvature[0]), -A], [A.T, np.diag(curvature[1])]])
    system = np.block([[hessian, rows.T], [rows, np.zeros((len(rows),) * 2)]])
    expected = np.linalg.solve(system, np.concatenate([*vectors, np.zeros(len(rows))]))[: len(hessian)]

    newton = kind(problem_of(game))
    newton.factor(curvature)
    newton.solve(vectors)
    np.testing.assert_allclose(np.concatenate(vectors), expected, atol=1e-9 * max(abs(expected).max(), 1e-3))
