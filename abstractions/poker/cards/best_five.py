"""Kernels that rank the best five of five or more cards, from 1 for 7-5-4-3-2 to 7,462 for a royal flush.

A set of cards is one integer, with bit 16 * suit + rank for each card. A set of ranks has 13 bits. Of two
sets of equally many ranks, the larger integer has the better kickers, so small tables number them in order.
"""

from typing import TypeAlias

import numpy as np

from abstractions.support.arrays import Ints
from abstractions.support.compiling import inline, kernel

Counts: TypeAlias = tuple[int, int, int, int]  # the ranks that are held at least once, twice, 3 and 4 times

ALL_RANKS = (1 << 13) - 1

# The number of the worst hand of each kind.
HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = (
    1 + np.cumsum([0, 1277, 13 * 220, 78 * 11, 13 * 66, 10, 1277, 13 * 12, 13 * 12])
).tolist()

# Tables with an entry for each set of ranks.
_SETS = np.arange(ALL_RANKS + 1)
_SIZE = np.bitwise_count(_SETS)


def _highest(count: int) -> Ints:
    """Each set, cut down to its `count` highest ranks."""
    kept = _SETS
    for _ in range(13 - count):
        kept = np.where(_SIZE[kept] > count, kept & (kept - 1), kept)
    return kept


def _places(count: int, among: Ints) -> Ints:
    """The place from 0 of each set's `count` highest ranks, among the sets of that size in `among`."""
    return np.searchsorted(among[_SIZE[among] == count], _highest(count)).astype(np.int16)


def _straights() -> Ints:
    """The best straight in each set: 0 for none, 1 for A-2-3-4-5, and up to 10."""
    with_low_ace = _SETS << 1 | _SETS >> 12
    return np.max([(low + 1) * (with_low_ace >> low & 31 == 31) for low in range(10)], axis=0).astype(np.int8)


BEST_STRAIGHT = _straights()
_TOP_ONE, _TOP_TWO, _TOP_THREE = (_places(count, _SETS) for count in (1, 2, 3))
_TOP_FIVE = _places(5, _SETS[BEST_STRAIGHT == 0])
_FLUSH = np.select(
    [BEST_STRAIGHT > 0, _SIZE >= 5], [STRAIGHT_FLUSH - 1 + BEST_STRAIGHT.astype(int), FLUSH + _TOP_FIVE]
)
_FLUSH = _FLUSH.astype(np.int16)


@inline
def strength(cards: int) -> int:
    """The number of the best hand in a set of five or more cards. Other kernels call this for one hand."""
    best = _without_flush(_counts(cards))
    for suit in range(4):
        best = max(best, _FLUSH[_in_suit(cards, suit)])
    return best


@kernel
def rank_hands(boards: Ints, hands: Ints, rank_sets: Ints, kinds: Ints, scratch: Ints, out: Ints) -> None:
    """out[b, h] = strength(boards[b] | hands[h]), or 0 where the two share a card.

    Flushes apart, hands of the same ranks are equal, so a board ranks 91 pairs of ranks and not 1,326 hands.

    Args:
        boards, hands: sets of cards.
        rank_sets: the distinct ranks of hands, with shape (kinds, hole cards).
        kinds: each hand's row of `rank_sets`.
        scratch: room for a number for each such row.
    """
    for b in range(len(boards)):
        board, row = boards[b], out[b]
        on_board = _counts(board)
        for kind in range(len(rank_sets)):
            counts = on_board
            for rank in rank_sets[kind]:
                counts = _add(counts, 1 << rank)
            scratch[kind] = _without_flush(counts)
        for h in range(len(hands)):
            row[h] = 0 if hands[h] & board else scratch[kinds[h]]
        for suit in range(4):
            if _SIZE[_in_suit(board, suit)] + rank_sets.shape[1] >= 5:
                for h in range(len(hands)):
                    if row[h]:
                        row[h] = max(row[h], _FLUSH[_in_suit(board | hands[h], suit)])


@inline
def _in_suit(cards: int, suit: int) -> int:
    return cards >> 16 * suit & ALL_RANKS


@inline
def _add(counts: Counts, ranks: int) -> Counts:
    """The counts with one more card of each of `ranks`."""
    one, two, three, four = counts
    return one | ranks, two | one & ranks, three | two & ranks, four | three & ranks


@inline
def _counts(cards: int) -> Counts:
    counts = 0, 0, 0, 0
    for suit in range(4):
        counts = _add(counts, _in_suit(cards, suit))
    return counts


@inline
def _drop(ranks: int, rank: int) -> int:
    """`ranks` in a deck that lacks `rank`: those above it move down by one."""
    return ranks & ((1 << rank) - 1) | ranks >> (rank + 1) << rank


@inline
def _without_flush(counts: Counts) -> int:
    one, two, three, four = counts
    if four:
        rank = _TOP_ONE[four]
        return QUADS + 12 * rank + _TOP_ONE[_drop(one, rank)]
    if three and _SIZE[two] > 1:
        rank = _TOP_ONE[three]
        return FULL_HOUSE + 12 * rank + _TOP_ONE[_drop(two, rank)]
    if BEST_STRAIGHT[one]:
        return STRAIGHT - 1 + BEST_STRAIGHT[one]
    if three:
        rank = _TOP_ONE[three]
        return TRIPS + 66 * rank + _TOP_TWO[_drop(one, rank)]
    if not two:
        return HIGH_CARD + _TOP_FIVE[one]
    rank = _TOP_ONE[two]
    if _SIZE[two] == 1:
        return PAIR + 220 * rank + _TOP_THREE[_drop(one, rank)]
    second = _TOP_ONE[_drop(two, rank)]
    return TWO_PAIR + 11 * _TOP_TWO[two] + _TOP_ONE[_drop(_drop(one, rank), second)]
