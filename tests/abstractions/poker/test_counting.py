from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from abstractions import Game, Rules
from abstractions.poker.cards.deck import RANKS, Deck
from abstractions.poker.counting import count_boards
from tests.generators import own_rules, small_rules


@st.composite
def many_suits(draw):
    board = draw(st.sampled_from([(0, 3), (2, 1), (0, 1, 1), (1, 0, 1), (4,), (0, 2, 0)]))
    ranks, suits = draw(st.sampled_from([(2, 4), (3, 3), (3, 4), (4, 2)]))
    return Rules(ranks, suits, 1, (1,) * len(board), 1, hole_cards=draw(st.integers(1, 2)), board_cards=board)


def listed(game):
    return [Counter(deal.counts[0] for deal in deals) for deals in game.deals.rounds]


@given(many_suits() | own_rules | small_rules, st.sampled_from(["suits", "none"]))
def test_the_counts_are_those_of_the_built_game(rules, reduction):
    built = listed(Game(rules, reduction))
    assert count_boards(rules.deck, reduction) == count_boards(rules.deck, reduction, fewest=True) == built


@given(many_suits() | own_rules | small_rules)
def test_lossless_classes_lie_between_the_bounds(rules):
    built = listed(Game(rules))
    fewest, most = (count_boards(rules.deck, "lossless", fewest) for fewest in (True, False))
    assert fewest[:-1] == built[:-1] == most[:-1]
    for lower, classes, upper in zip(
        *(sorted(each[-1].elements()) for each in (fewest, built, most)), strict=True
    ):
        assert lower <= classes <= upper


@pytest.mark.parametrize(
    ("board_cards", "boards", "classes"),
    [
        ((0, 3, 1, 1), [1, 1_755, 63_193, 2_554_656], [169, 1_286_792, 55_190_538, 2_428_287_420]),
        ((5,), [134_459], [123_156_254]),
    ],
)
def test_holdem_has_its_well_known_counts(board_cards, boards, classes):
    rounds = count_boards(Deck(RANKS, 4, 2, board_cards), "suits")
    assert [each.total() for each in rounds] == boards
    assert [sum(size * count for size, count in each.items()) for each in rounds] == classes
