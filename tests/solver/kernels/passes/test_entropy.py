import numpy as np
from hypothesis import given
from scipy.special import logsumexp

from solver.kernels.passes import entropy
from tests.generators import seeds, small_rules
from tests.twins import infosets, plan_of, problem_of


@given(small_rules, seeds)
def test_the_smoothed_best_response_matches_its_twin(rules, seed):
    problem, mu = problem_of(rules), 0.3
    sets, size = infosets(problem, 0), problem.sizes[0]
    old, new, mix = np.random.default_rng(seed).normal(size=(3, size))
    weights, centre, out, logs = np.ones(size), np.zeros(size), np.zeros(size), np.zeros(size)
    problem.pool.reserve(entropy.scratch_size(problem.trees[0]))
    problem.up(0, entropy.dilate, np.zeros(size), weights)
    problem.down(0, entropy.recentre, np.exp(mix), 0.1, centre)
    problem.up(0, entropy.soften, (old, new, 0.25), (mu, weights, centre), out, logs)

    values, below, expected = 0.75 * old + 0.25 * new, np.zeros(size), np.zeros(size)
    for parent, actions in reversed(sets):
        weight = 1 + below[actions].max()
        below[parent] += weight
        prior = 0.9 * np.exp(mix[actions] - logsumexp(mix[actions])) + 0.1 / len(actions)
        scores = values[actions] / (mu * weight) + np.log(prior)
        expected[actions] = scores - logsumexp(scores)
        values[parent] += mu * weight * logsumexp(scores)
    np.testing.assert_allclose(out[0], values[0], rtol=1e-7, atol=1e-6)
    np.testing.assert_allclose(logs, expected, atol=1e-7)
    np.testing.assert_allclose(problem.normalise(0, out), plan_of(sets, np.exp(expected)), atol=1e-7)
