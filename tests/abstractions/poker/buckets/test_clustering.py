from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import wasserstein_distance

from abstractions.poker.buckets.clustering import Points, allocate, earth_mover_coordinates, share
from tests.generators import seeds


@given(seeds, st.integers(4, 16), st.sampled_from([1, 1e-12]))
def test_the_allocation_is_the_best_of_all(seed, buckets, scale):
    random = np.random.default_rng(seed)
    errors = [dict(enumerate(scale * np.sort(random.random(4))[::-1], 1)) for _ in range(4)]

    def total(counts):
        return sum(each[k] for each, k in zip(errors, counts, strict=True)) / scale

    counts = allocate(errors, buckets)
    assert sum(counts) <= buckets
    assert total(counts) == pytest.approx(min(total(c) for c in product(*errors) if sum(c) <= buckets))


def test_spare_buckets_go_where_the_error_is():
    tight, wide = (Points(np.array([[0.0], [step], [3 * step]]), np.ones(3)) for step in (0.01, 0.3))
    assert [len(set(labels)) for labels in share([tight, wide], 4, seed=0)] == [1, 3]
    assert [len(set(labels)) for labels in share([tight, wide], 99, seed=0)] == [3, 3]


def test_likely_points_are_kept_apart_first():
    places = np.array([[0.0], [0.2], [0.9], [0.9]])
    even, skewed = (
        Points(places, np.array(mass)).cluster(2, 0).labels for mass in ([1, 1, 1, 1], [99, 99, 0.1, 0.1])
    )
    assert even[0] == even[1] != even[2] == even[3]
    assert skewed[0] != skewed[1] == skewed[2] == skewed[3]


@given(seeds, st.integers(1, 8), st.integers(1, 6))
def test_squared_distances_are_scipys_earth_movers_distances(seed, count, bins):
    random = np.random.default_rng(seed)
    histograms, positions = random.dirichlet(np.ones(bins), count), random.random(bins)
    points = earth_mover_coordinates(histograms, positions)
    for i, j in product(range(count), repeat=2):
        expected = wasserstein_distance(positions, positions, histograms[i], histograms[j])
        assert ((points[i] - points[j]) ** 2).sum() == pytest.approx(expected, abs=1e-9)
