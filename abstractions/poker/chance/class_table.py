"""Every hand class of a deal tree in flat arrays, which are made many boards at a time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from abstractions.poker.betting.actions import PokerRules
from abstractions.poker.chance.classes import IMPOSSIBLE
from abstractions.poker.chance.deals import Deal, DealTree
from abstractions.support.arrays import Floats, Ints, starts

DEALS_AT_ONCE = 64


class ClassTable(NamedTuple):
    """One player's classes, counted through all deals of all rounds. Deal k has `starts[k]:starts[k + 1]`.

    Attributes:
        masses: the class's weight in the range times the probability of its boards, before card removal.
        parents: its class on the deal before, counted within that deal; 0 in the first round.
    """

    starts: Ints
    masses: Floats
    parents: Ints


def range_of(rules: PokerRules, player: int) -> tuple[Ints, Floats]:
    """The hands that a player may be dealt, and their weights. The largest weight is 1."""
    weights = np.ones(len(rules.deck.hands)) if rules.weights is None else rules.weights[player]
    hands = np.flatnonzero(weights)
    return hands, weights[hands] / weights.max()


def runs_of(deals: DealTree) -> Iterator[tuple[int, Sequence[Deal]]]:
    """All deals in order, in short runs of one round, each after the number of its first."""
    first = 0
    for level in deals.rounds:
        for at in range(0, len(level), DEALS_AT_ONCE):
            yield first + at, level[at : at + DEALS_AT_ONCE]
        first += len(level)


def first_of_class(numbers: Ints) -> NDArray[np.bool_]:
    """Where each class first appears, in an array whose classes are numbered in order of appearance."""
    highest = np.maximum.accumulate(numbers.ravel())
    return (np.diff(highest, prepend=IMPOSSIBLE) > 0).reshape(numbers.shape)


def counted_through(run: Sequence[Deal], player: int, hands: Ints) -> Ints:
    """The class of `hands` on each board of some deals, counted through them: shape (boards, hands)."""
    labels = np.array([canonical.classes[player] for deal in run for canonical in deal.canonical_boards])[
        :, hands
    ]
    firsts = np.repeat(
        starts([deal.counts[player] for deal in run])[:-1], [len(deal.canonical_boards) for deal in run]
    )
    return np.where(labels == IMPOSSIBLE, IMPOSSIBLE, labels + firsts[:, None])


def class_table(rules: PokerRules, deals: DealTree, player: int) -> ClassTable:
    edges = starts([deal.counts[player] for level in deals.rounds for deal in level])
    table = ClassTable(edges, np.zeros(edges[-1]), np.zeros(edges[-1], np.uint16))
    hands, weights = range_of(rules, player)
    for first, run in runs_of(deals):
        canonical_boards, numbers = (
            [canonical for deal in run for canonical in deal.canonical_boards],
            counted_through(run, player, hands),
        )
        own, chances = (
            slice(edges[first], edges[first + len(run)]),
            [canonical.probability for canonical in canonical_boards],
        )
        table.masses[own] = np.bincount(numbers.ravel() + 1, np.outer(chances, weights).ravel())[1:]
        if earlier := [
            canonical.parent.classes[player] for canonical in canonical_boards if canonical.parent
        ]:
            table.parents[own] = np.array(earlier)[:, hands][first_of_class(numbers)]
    return table
