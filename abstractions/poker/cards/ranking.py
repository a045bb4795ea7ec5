"""Which hand wins a showdown."""

import itertools

import numpy as np
from phevaluator.evaluator import evaluate_cards

from abstractions.poker.cards.deck import RANKS, SUITS, Board, Deck
from abstractions.support.arrays import Ints

STANDARD, THREE_CARD = "standard", "three-card"
HIGH_CARD, PAIR, FLUSH, STRAIGHT, TRIPS, STRAIGHT_FLUSH = range(6)
ACE = RANKS.index("A")
BASE = len(RANKS) + 1
MOST_EVALUATED = 7


def strengths(deck: Deck, board: Board, ranking: str) -> Ints:
    """For each of `deck.hands`, a number that is larger when it makes a better hand with `board`.

    The number means nothing for a hand that holds a card of the board.
    """
    shared = np.asarray(board, np.int64)
    cards = np.column_stack([deck.hands, np.tile(shared, (len(deck.hands), 1))])
    if ranking == THREE_CARD:
        return _three_cards(deck.rank[cards], deck.suit[cards])
    if cards.shape[1] < 5:
        return _sets(deck.rank[cards])
    live = ~np.isin(deck.hands, shared).any(axis=1)  # the evaluator must not see a card twice
    strength = np.zeros(len(cards), np.int64)
    strength[live] = _best_five((deck.rank * len(SUITS) + deck.suit)[cards[live]])
    return strength


def _sets(ranks: Ints) -> Ints:
    """Without straights and flushes: larger sets of a rank win, and then their ranks, largest set first."""
    copies = (ranks[:, :, None] == ranks[:, None, :]).sum(axis=2)
    ordered = np.sort(copies * BASE + ranks)[:, ::-1]
    return _number(np.column_stack(np.divmod(ordered, BASE)))


def _three_cards(ranks: Ints, suits: Ints) -> Ints:
    ranks = np.sort(ranks)[:, ::-1]
    distinct = 1 + np.count_nonzero(np.diff(ranks), axis=1)
    ranks[(ranks == [ACE, 1, 0]).all(axis=1)] = [1, 0, -1]  # the ace of A-2-3 is low
    straight = (distinct == 3) & (ranks[:, 0] - ranks[:, 2] == 2)
    flush = np.ptp(suits, axis=1) == 0
    category = np.select(
        [straight & flush, distinct == 1, straight, flush, distinct == 2],
        [STRAIGHT_FLUSH, TRIPS, STRAIGHT, FLUSH, PAIR],
        HIGH_CARD,
    )
    low_pair = ranks[:, 1] == ranks[:, 2]
    ranks[low_pair] = ranks[low_pair, ::-1]  # the pair counts before its kicker
    return _number(np.column_stack([category, ranks + 1]))


def _best_five(cards: Ints) -> Ints:
    """`cards` are numbered as in a full deck. The evaluator counts from 1 for a royal flush to 7,462."""
    choices = itertools.combinations(range(cards.shape[1]), min(cards.shape[1], MOST_EVALUATED))
    places = [[evaluate_cards(*hand) for hand in cards[:, choice].tolist()] for choice in choices]
    return 7463 - np.min(places, axis=0)


def _number(digits: Ints) -> Ints:
    return digits @ BASE ** np.arange(digits.shape[1])[::-1]
