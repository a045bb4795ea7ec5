from itertools import permutations

import numpy as np
import pytest
from hypothesis import given

from abstractions.poker.buckets.signals import SignalTree
from tests import naive
from tests.generators import small_rules


@given(small_rules)
def test_equity_is_the_chance_of_winning_over_real_cards(rules):
    tree, deck = SignalTree(rules), naive.cards(rules)
    for stage, signals in enumerate(tree.spread([np.arange(len(mass)) for mass in tree.mass])):
        for row, board in enumerate(permutations(deck, stage)):
            hand = next(card for card in deck[row % 2 :] + deck if card not in board)
            unseen = [card for card in deck if card != hand and card not in board]
            showdowns = [
                (naive.strength([hand, *board, *rest]), naive.strength([other, *board, *rest]))
                for other, *rest in permutations(unseen, rules.rounds - stage)
            ]
            expected = np.mean([(mine > theirs) + (mine == theirs) / 2 for mine, theirs in showdowns])
            assert tree.equity[stage][signals[row, deck.index(hand)]] == pytest.approx(expected)
        members = np.bincount(signals[signals >= 0])
        np.testing.assert_allclose(tree.mass[stage], members / members.sum())
