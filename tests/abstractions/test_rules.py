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
    ],
)
def test_impossible_rules_are_named(change, message):
    with pytest.raises(InputError, match=message):
        replace(RULES, **change)


def test_rules_are_equal_however_their_numbers_are_given():
    assert len({RULES, Rules(3, 2, 1.0, [2.0, 4], 2)}) == 1
