import itertools

import numpy as np
import pytest
from phevaluator.evaluator import evaluate_cards

from abstractions.poker.cards.best_five import strength
from abstractions.poker.cards.deck import RANKS, Deck
from abstractions.poker.cards.ranking import strengths
from abstractions.support.compiling import kernel

DECK = Deck(RANKS, 4, 2)


def reference(cards):
    """The evaluator takes at most seven cards, and counts down from the worst hand."""
    return 7463 - min(evaluate_cards(*some) for some in itertools.combinations(cards, min(len(cards), 7)))


@kernel
def one_by_one(hands, out):
    for row in range(len(hands)):
        cards = 0
        for card in hands[row]:
            cards |= 1 << (16 * (card % 4) + card // 4)
        out[row] = strength(cards)


def test_each_of_the_7462_hands_has_the_references_number():
    multisets = [r for r in itertools.combinations_with_replacement(range(13), 5) if len(set(r)) > 1]
    hands = [[4 * rank + place % 4 for place, rank in enumerate(ranks)] for ranks in multisets]
    hands += [[4 * rank for rank in ranks] for ranks in itertools.combinations(range(13), 5)]
    ours = np.empty(len(hands), np.int64)
    one_by_one(np.array(hands), ours)
    assert sorted(ours) == list(range(1, 7463))
    assert ours.tolist() == [reference(hand) for hand in hands]


@pytest.mark.parametrize("length", [3, 4, 5, 6])
def test_many_boards_at_once_have_the_references_numbers(length):
    random = np.random.default_rng(length)
    # Few ranks or few suits make the rare hands common.
    packs = [np.arange(52), np.arange(36, 52), np.arange(0, 52, 2), np.r_[0:20:2, 48, 50]]
    boards = np.array([random.permutation(pack)[:length] for pack in packs for _ in range(4)])
    ours, live = strengths(DECK, boards, "standard"), DECK.apart(boards)
    assert ours.dtype == np.int16
    assert not ours[~live].any()
    rows, hands = np.nonzero(live)
    cards, singly = np.hstack([boards[rows], DECK.hands[hands]]), np.empty(len(rows), np.int64)
    one_by_one(cards, singly)
    assert ours[live].tolist() == singly.tolist() == [reference(each) for each in cards.tolist()]
