import math
from dataclasses import replace

import pytest

from abstractions import InputError, Rules

RULES = Rules(ranks=3, suits=2, ante=1, bets=(2, 4), cap=2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ranks": 1}, "Too few cards"),
        ({"ranks": 14}, "ranks must be .* 1 to 13"),
        ({"ranks": 2.5}, "ranks must be a whole number"),
        ({"ranks": 5, "top": "4"}, "ranks must be .* 1 to 3"),
        ({"suits": 5}, "suits must be .* 1 to 4"),
        ({"cap": -1}, "cap must be"),
        ({"cap": True}, "cap must be"),
        ({"ante": 0}, "ante must be a positive"),
        ({"ante": "1"}, "ante must be a positive"),
        ({"bets": (2, -4)}, "bet must be a positive.*-4"),
        ({"bets": (2, math.nan)}, "bet must be a positive"),
        ({"bets": ()}, "bets must list"),
        ({"bets": (1,) * 11}, "bets must list"),
        ({"top": "23"}, "top must be"),
        ({"cap": (1, 2, 3)}, "one number for each round, 2 in all"),
        ({"cap": 256}, "cap must be .* 0 to 255"),
        ({"hole_cards": 3}, "hole_cards must be .* 1 to 2"),
        ({"board_cards": 1}, "board_cards must list"),
        ({"hole_cards": 2, "board_cards": (0, 3)}, "Too few cards.* uses 7"),
        ({"ranks": 13, "board_cards": (6, 6)}, "at most 10"),
        ({"blinds": (1, 2, 4)}, "one number for each seat"),
        ({"blinds": (1, -2)}, "blind must be"),
        ({"first": (0, 1)}, "first must be .* 1 to 2"),
        ({"stacks": 1}, "leaves nothing to bet"),
        ({"stacks": math.inf}, "stack must be"),
        ({"ranking": "standerd"}, "Did you mean 'standard'"),
        ({"ranking": "three-card"}, "three cards, not 2"),
    ],
)
def test_impossible_rules_are_named(change, message):
    with pytest.raises(InputError, match=message):
        replace(RULES, **change)


def test_rules_are_equal_however_their_numbers_are_given():
    assert len({RULES, Rules(3, 2, 1.0, [2.0, 4], 2)}) == 1


@pytest.mark.parametrize(
    "same",
    [
        {"cap": [2, 2], "first": 1, "board_cards": [0, 1]},
        {"ante": 0, "blinds": (1, 1)},
        {"stacks": (14, 100)},
        {"ranking": "Standard", "top": "a"},
    ],
)
def test_equal_games_are_equal(same):
    assert len({RULES, replace(RULES, **same)}) == 1


def test_three_cards_rank_as_in_rhode_island_unless_told_otherwise():
    assert Rules(4, 2, 1, (1,), 1, hole_cards=2, board_cards=(1,)).ranking == "three-card"
    assert Rules(4, 2, 1, (1, 1, 1), 1, ranking="standard").ranking == "standard"


def test_stakes_count_the_blinds_and_stop_at_the_shorter_stack():
    rules = replace(RULES, blinds=(1, 2), cap=(1, 3))
    assert (rules.unit, rules.stakes, replace(rules, stacks=(30, 9)).stakes) == (3, 17, 9)
