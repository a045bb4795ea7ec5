"""The expectation-based and the potential-aware abstraction, which differ in the features they cluster."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from abstractions.poker.buckets.clustering import Points, earth_mover_coordinates, share
from abstractions.poker.buckets.signals import SignalTree
from abstractions.support.arrays import Floats, Ints
from abstractions.support.errors import InputError

Features = Callable[[int, Ints], Floats]  # a point for each of some signals of a round

FEWEST_BINS = 2  # a histogram over one bin would tell no hands apart


def expectation(tree: SignalTree, counts: Sequence[int], seed: int) -> list[Ints]:
    """Clusters hands by their chance of winning (Gilpin and Sandholm 2007)."""
    return _top_down(tree, counts, lambda stage, signals: tree.equity[stage][signals, None], seed)


def potential(tree: SignalTree, counts: Sequence[int], earth_mover: bool, seed: int) -> list[Ints]:
    """Clusters hands by their histograms over later buckets (Gilpin, Sandholm and Sørensen 2007)."""
    return _top_down(tree, counts, partial(_potential, tree, counts, earth_mover, seed), seed)


def _potential(
    tree: SignalTree, counts: Sequence[int], earth_mover: bool, seed: int, stage: int, signals: Ints
) -> Floats:
    """The features of `signals`: their histograms over the next round's clusters, or at last their equity.

    Only what follows `signals` is clustered, from the last round up, and each later round gets a share of its
    buckets in proportion to their probability.
    """
    if stage == tree.last:
        return tree.equity[stage][signals, None]
    children = tree.children(stage, signals)
    mass, equity = tree.mass[stage + 1][children], tree.equity[stage + 1][children]
    points = Points(_potential(tree, counts, earth_mover, seed, stage + 1, children), mass)
    bins = points.cluster(max(math.floor(counts[stage + 1] * mass.sum() + 0.5), FEWEST_BINS), seed).labels
    histograms = tree.histograms(stage, signals, bins)
    if not earth_mover:
        return histograms
    return earth_mover_coordinates(histograms, np.bincount(bins, mass * equity) / np.bincount(bins, mass))


def _top_down(tree: SignalTree, counts: Sequence[int], features: Features, seed: int) -> list[Ints]:
    """A bucket for each signal. Each round splits the buckets of the one before, so recall is perfect."""
    buckets = [np.zeros(1, np.int64)]
    with threadpool_limits(1):  # sums in a fixed order, so that a seed repeats
        for stage, (parent, count) in enumerate(zip(tree.parent, counts, strict=True)):
            earlier = buckets[-1][parent]
            families = [np.flatnonzero(earlier == bucket) for bucket in np.unique(earlier)]
            _require_room(counts, stage, len(families))
            points = [Points(features(stage, family), tree.mass[stage][family]) for family in families]
            usable = min(count, len(parent))
            clusters = _numbered(families, share(points, usable, seed))
            buckets.append(_topped_up(clusters, tree.mass[stage], usable))
    return buckets[1:]


def _require_room(counts: Sequence[int], stage: int, parents: int) -> None:
    """Refuses a round with fewer buckets than the `parents` that the round before has."""
    if counts[stage] < parents:
        example = ",".join(map(str, [*counts[:stage], *(max(count, parents) for count in counts[stage:])]))
        raise InputError(
            f"Too few buckets: round {stage + 1} has {counts[stage]}, but needs at least one for each of the "
            f"{parents} of round {stage}, since players remember. The numbers are totals, as in {example}."
        )


def _numbered(families: Sequence[Ints], labels: Sequence[Ints]) -> Ints:
    """A bucket for each signal, from each family's own cluster `labels`, numbered on through the families."""
    buckets, used = np.empty(sum(map(len, families)), np.int64), 0
    for family, clusters in zip(families, labels, strict=True):
        buckets[family] = used + clusters
        used += int(clusters.max()) + 1
    return buckets


def _topped_up(buckets: Ints, mass: Floats, count: int) -> Ints:
    """Splits buckets until there are `count`, since signals with equal features may still differ.

    The likeliest signal of each bucket stays in it. The others get a bucket each, likeliest first.
    """
    order = np.argsort(-mass.round(14), kind="stable")  # rounding errors must not break ties
    keepers = np.unique(buckets[order], return_index=True)[1]
    leavers = np.delete(order, keepers)[: count - len(keepers)]
    buckets = buckets.copy()
    buckets[leavers] = len(keepers) + np.arange(len(leavers))
    return buckets
