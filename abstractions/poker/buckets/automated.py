"""The expectation-based and the potential-aware abstraction, which differ only in how they see a hand."""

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
    """One bottom-up pass over what follows `signals`, whose later rounds get their share of the buckets."""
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
    """Each round divides the buckets of the one before, so that no player forgets anything."""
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
    if counts[stage] < parents:
        example = ",".join(map(str, [*counts[:stage], *(max(count, parents) for count in counts[stage:])]))
        raise InputError(
            f"Too few buckets: round {stage + 1} has {counts[stage]}, but needs at least one for each of the "
            f"{parents} of round {stage}, since players remember. The numbers are totals, as in {example}."
        )


def _numbered(families: Sequence[Ints], labels: Sequence[Ints]) -> Ints:
    """Counts the clusters through the families, and lists them by signal."""
    buckets, used = np.empty(sum(map(len, families)), np.int64), 0
    for family, clusters in zip(families, labels, strict=True):
        buckets[family] = used + clusters
        used += int(clusters.max()) + 1
    return buckets


def _topped_up(buckets: Ints, mass: Floats, count: int) -> Ints:
    """Spends the buckets that clustering left over, since equal features do not make signals equal.

    The likeliest signal of each bucket keeps it. The others get one each, likeliest first, up to `count`.
    """
    order = np.argsort(-mass.round(14), kind="stable")  # rounding errors must not break ties
    keepers = np.unique(buckets[order], return_index=True)[1]
    leavers = np.delete(order, keepers)[: count - len(keepers)]
    buckets = buckets.copy()
    buckets[leavers] = len(keepers) + np.arange(len(leavers))
    return buckets
