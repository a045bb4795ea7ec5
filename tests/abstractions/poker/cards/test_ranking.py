import itertools
import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import rankdata

from abstractions.poker.cards.deck import RANKS, Deck
from abstractions.poker.cards.ranking import strengths
from tests import naive

DECK = Deck(RANKS, 4)


def ranking(board):
    return "three-card" if len(board) == 2 else "standard"


def strength(text):
    hand, *board = DECK.parse(text)
    return strengths(DECK, tuple(board), ranking(board))[hand]


@pytest.mark.parametrize("length", [0, 1, 2])
def test_every_hand_on_every_board_ranks_as_by_brute_force(length):
    ours, theirs = [], []
    for board in itertools.combinations(range(52), length):
        hands = [hand for hand in range(52) if hand not in board]
        ours += strengths(DECK, board, ranking(board))[hands].tolist()
        theirs += [naive.strength([DECK.names[card] for card in (hand, *board)]) for hand in hands]
    order = {made: place for place, made in enumerate(sorted(set(theirs)), 1)}
    np.testing.assert_array_equal(rankdata(ours, "dense"), [order[made] for made in theirs])


def test_three_card_hands_from_best_to_worst():
    hands = [
        *("AsKsQs", "4s3s2s", "As2s3s"),  # straight flushes
        *("AsAhAd", "2s2h2d"),  # trips
        *("AsKhQd", "4s3h2d", "As2h3d"),  # straights
        *("AsKsJs", "AsKs2s", "5s3s2s"),  # flushes: K-A-2 does not wrap round
        *("AsAhKd", "AsAh2d", "KsKhAd", "3s3h2d", "2s2hAd"),  # pairs, then their kickers
        *("AsKhJd", "AsKh2d", "As4h2d", "5s3h2d"),
    ]
    assert np.all(np.diff([strength(hand) for hand in hands]) < 0)


def test_neither_suits_nor_the_order_of_dealing_break_a_tie():
    assert strength("AsKh9d") == strength("9cAhKs")


def test_two_cards_make_no_flush_or_straight():
    assert strength("2s2h") > strength("AsKs") == strength("AsKh") > strength("AsQs")


@pytest.mark.parametrize(("hole", "length"), [(2, 0), (2, 1), (1, 3), (2, 2), (1, 4), (2, 4), (2, 5), (2, 6)])
@pytest.mark.parametrize(("ranks", "suits"), [("2345A", 3), ("9TJQKA", 2), ("QKA", 4), ("256789", 2)])
def test_the_standard_ranking_is_that_of_the_best_five_cards(ranks, suits, hole, length):
    deck, random = Deck(ranks, suits, hole), np.random.default_rng(length)
    cards = list(zip(deck.rank.tolist(), deck.suit.tolist(), strict=True))
    ours, theirs = [], []
    for _ in range(12):
        board = tuple(random.permutation(len(deck))[:length].tolist())
        for hand, number in zip(deck.hands.tolist(), strengths(deck, board, "standard"), strict=True):
            if not set(hand) & set(board):
                held = [cards[card] for card in (*hand, *board)]
                ours.append(number)
                theirs.append(max(map(naive.ordinary, itertools.combinations(held, min(5, len(held))))))
    order = [made for made, _ in itertools.groupby(sorted(theirs))]
    np.testing.assert_array_equal(rankdata(ours, "dense"), [order.index(made) + 1 for made in theirs])


@pytest.mark.parametrize(("length", "order"), [(0, "standard"), (1, "three-card"), (2, "standard")])
def test_many_short_boards_rank_as_each_does_alone(length, order):
    deck = Deck("9TJQKA", 4, 2, [length])
    boards = deck.boards(0)
    alone = [strengths(deck, tuple(board), order) for board in boards]
    np.testing.assert_array_equal(strengths(deck, boards, order), alone)


def test_a_game_of_fewer_than_five_cards_loads_without_numba():
    code = "import sys, abstractions; abstractions.load('leduc').nonzeros; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
