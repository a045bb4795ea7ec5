"""k-means, and the integer program that shares a round's buckets among families.

A *family* is the set of signals that follow one bucket of the round before.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse
from scipy.spatial import distance
from sklearn.cluster import k_means

from abstractions.poker.buckets.signals import alike
from abstractions.support.arrays import Floats, Ints

STARTS = 5  # of k-means, which keeps the best
ERROR_SCALE = 1e8  # the integer program's tolerances are absolute, and errors can be tiny


class Clustering(NamedTuple):
    labels: Ints
    error: float  # the squared distances to the centres, weighted by mass


class Points:
    """Weighted points to cluster. Points that coincide always share a cluster."""

    def __init__(self, coordinates: Floats, mass: Floats) -> None:
        self._number = alike(coordinates)
        self._distinct = coordinates[np.unique(self._number, return_index=True)[1]]
        self._mass = np.bincount(self._number, mass)

    def __len__(self) -> int:
        return len(self._mass)

    def cluster(self, count: int, seed: int) -> Clustering:
        """Makes `count` clusters by k-means, or one for each distinct point if those are fewer."""
        if count >= len(self):
            return Clustering(self._number, 0.0)
        _, labels, error = k_means(
            self._distinct, count, sample_weight=self._mass, n_init=STARTS, random_state=seed
        )
        return Clustering(np.unique(labels, return_inverse=True)[1][self._number], error)


def share(families: Sequence[Points], buckets: int, seed: int) -> list[Ints]:
    """Each family's cluster labels, chosen for the least total error with `buckets` clusters in all."""
    surplus = max(sum(map(len, families)) - buckets, 0)  # the distinct points that cannot have a bucket each
    most = buckets - (len(families) - 1)
    options = [
        {k: points.cluster(k, seed) for k in range(max(len(points) - surplus, 1), min(len(points), most) + 1)}
        for points in families
    ]
    counts = allocate([{k: each.error for k, each in found.items()} for found in options], buckets)
    return [found[k].labels for found, k in zip(options, counts, strict=True)]


def allocate(errors: Sequence[dict[int, float]], buckets: int) -> list[int]:
    """A count k for each family, with the least sum of `errors[family][k]` and at most `buckets` in all."""
    family, count = np.array([(number, k) for number, each in enumerate(errors) for k in each]).T
    cost = np.array([error for each in errors for error in each.values()])
    one_each = sparse.csr_array((np.ones(len(cost)), (family, np.arange(len(cost)))))
    answer = optimize.milp(
        ERROR_SCALE * cost / (cost.max() or 1),
        constraints=[(one_each, 1, 1), (count[None], 0, buckets)],
        integrality=1,
        bounds=(0, 1),
        options={"mip_rel_gap": 0, "presolve": False},
    )
    return count[answer.x > 0.5].tolist()


def earth_mover_coordinates(histograms: Floats, positions: Floats) -> Floats:
    """Points whose squared distances are the earth mover's distances between histograms over a line.

    On a line that distance is the area between the cumulative sums, and classical scaling embeds it exactly.
    So k-means on these points minimises the mean distance between the histograms of a cluster.
    """
    number, order = alike(histograms), np.argsort(positions)
    distinct = histograms[np.unique(number, return_index=True)[1]]
    areas = distinct[:, order].cumsum(axis=1) * np.diff(positions[order], append=positions.max())
    apart = distance.cdist(areas, areas, "cityblock")
    values, vectors = np.linalg.eigh((apart[0] + apart[:, :1] - apart) / 2)
    coordinates = vectors * np.sqrt(np.where(values > 1e-12, values, 0))
    return coordinates[number]
