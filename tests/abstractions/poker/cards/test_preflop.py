import itertools

import numpy as np
import pytest
from phevaluator.evaluator import evaluate_cards

from abstractions.poker.cards.deck import RANKS, Deck
from abstractions.poker.cards.preflop import all_ins, starting_hands
from abstractions.poker.cards.preflop_wins import boards_up_to_suits, count_wins
from tests.push_fold import temporary_cache  # noqa: F401


def test_starting_hands_come_in_the_order_of_a_chart():
    deck = Deck(RANKS, 4, 2)
    names, numbers = starting_hands(deck)
    assert (names[:3], names[13:16], names[-1]) == (["AA", "AKs", "AQs"], ["AKo", "KK", "KQs"], "22")
    for hand, number in zip(deck.hand_names, numbers, strict=True):
        ending = "" if hand[0] == hand[2] else "s" if hand[1] == hand[3] else "o"
        assert names[number] == hand[0] + hand[2] + ending


def test_the_flops_up_to_suits_are_the_known_1755():
    boards, sizes = boards_up_to_suits(Deck(RANKS, 4, 2), 3)
    assert (boards.shape, sizes.sum()) == ((1755, 3), 22_100)


@pytest.mark.parametrize(("ranks", "suits", "length"), [("2345A", 2, 5), ("JQKA", 3, 5), ("QKA", 4, 3)])
def test_the_wins_are_those_of_dealing_every_hand_and_board(ranks, suits, length):
    deck = Deck(ranks, suits, 2)
    names, numbers = starting_hands(deck)
    expected, hands = np.zeros((len(names), len(names)), int), deck.hands.tolist()
    for board in itertools.combinations(range(len(deck)), length):
        places = {
            number: evaluate_cards(*(deck.names[card] for card in (*hand, *board)))
            for number, hand in enumerate(hands)
            if not set(hand) & set(board)
        }
        for one, other in itertools.permutations(places, 2):
            if places[one] < places[other] and not set(hands[one]) & set(hands[other]):
                expected[numbers[one], numbers[other]] += 1
    np.testing.assert_array_equal(count_wins(deck, numbers, length), expected)


def test_the_full_deck_has_the_equities_that_players_know():
    names, chance, edge = all_ins()
    against_any = (1 + (chance * edge).sum(axis=1) / chance.sum(axis=1)) / 2
    known = {"AA": 0.8520, "AKs": 0.6704, "72o": 0.3458, "32o": 0.3230}
    assert {hand: against_any[names.index(hand)] for hand in known} == pytest.approx(known, abs=6e-5)
    assert (1 + edge[0, names.index("KK")]) / 2 == pytest.approx(0.8195, abs=6e-5)
    assert chance[0, :2] * 1326 * 1225 == pytest.approx([6 * 1, 6 * 2])
