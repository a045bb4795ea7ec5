"""Counts, over every board, the showdowns that each starting hand wins against each other."""

import math

import numpy as np

from abstractions.poker.cards.deck import Deck
from abstractions.poker.cards.ranking import STANDARD, strengths
from abstractions.support.arrays import Ints
from abstractions.support.compiling import kernel

BOARDS_AT_ONCE = 200  # a board adds at most 12 × 12 to a count, so this many fit in 16 bits
LANES = 32  # rows are padded to a multiple of this, so that their loops run in whole SIMD vectors


def count_wins(deck: Deck, groups: Ints, board_length: int) -> Ints:
    """Entry (i, j) counts the ways to deal a hand of group i, one of j, and a board on which the first wins.

    `groups` gives each of `deck.hands` a number, which a renaming of the suits must not change.
    """
    boards, weights = boards_up_to_suits(deck, board_length)
    size = int(groups.max()) + 1
    width = LANES * math.ceil(size / LANES)
    total, holding = np.zeros((size, width), np.int64), np.empty((len(deck) + 1, width), np.int16)
    for weight in np.unique(weights):
        alike = boards[weights == weight]
        for first in range(0, len(alike), BOARDS_AT_ONCE):
            made = strengths(deck, alike[first : first + BOARDS_AT_ONCE], STANDARD)
            wins = np.zeros(total.shape, np.int16)
            _add_wins(made, np.argsort(made, kind="stable"), deck.hands, groups, holding, wins)
            total += weight * wins
    return total[:, :size]


def boards_up_to_suits(deck: Deck, length: int) -> tuple[Ints, Ints]:
    """One of each set of boards that differ only by a renaming of the suits, and the size of that set.

    The full deck has 134,459 such boards of five cards.
    """
    sets = np.zeros(1, np.int64)  # as bits, 16 for each suit; those of the first n cards come first
    bits = [1 << int(16 * suit + rank) for suit, rank in zip(deck.suit, deck.rank, strict=True)]
    for held in range(length):
        sets = np.concatenate([sets[: math.comb(card, held)] | bit for card, bit in enumerate(bits)])
    by_suit = sets.astype("<i8", copy=False).view("<u2").reshape(-1, 4)
    by_suit[:, : deck.suits].sort()
    distinct, sizes = np.unique(by_suit.view("<i8"), return_counts=True)
    on_board = np.column_stack([distinct & bit != 0 for bit in bits])
    return np.nonzero(on_board)[1].reshape(-1, length), sizes


@kernel
def _add_wins(made: Ints, order: Ints, hands: Ints, groups: Ints, holding: Ints, wins: Ints) -> None:
    """Sweeps each board's hands from the weakest up, and adds to `wins` those that each one beats.

    Args:
        made, order: each hand's strength, or 0 if the board blocks it, and the hands sorted by that. Both
            have the shape (boards, hands).
        holding: scratch. Row c counts by group the weaker hands that hold card c, and the last row all.
    """
    weaker = holding[len(holding) - 1]
    for board in range(len(made)):
        strength, ranked, counted = made[board], order[board], 0
        holding[:] = 0
        for hand in ranked:
            if not strength[hand]:
                counted += 1
                continue
            while strength[ranked[counted]] < strength[hand]:
                other = ranked[counted]
                weaker[groups[other]] += 1
                holding[hands[other, 0], groups[other]] += 1
                holding[hands[other, 1], groups[other]] += 1
                counted += 1
            row, first, second = wins[groups[hand]], holding[hands[hand, 0]], holding[hands[hand, 1]]
            for group in range(len(row)):
                row[group] += weaker[group] - first[group] - second[group]
