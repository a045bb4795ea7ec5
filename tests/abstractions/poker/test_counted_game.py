import operator
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from abstractions import Game, InputError, Lock, load
from abstractions.poker.counted_game import CountedGame, built_or_counted
from abstractions.support import limits
from tests.generators import own_rules, small_rules


@given(own_rules | small_rules, st.sampled_from(["lossless", "suits", "none"]))
def test_the_sizes_are_those_of_the_built_game_or_bound_them(rules, reduction):
    counted, built = CountedGame(rules, reduction, "counted"), Game(rules, reduction)
    agree = operator.ge if counted.upper_bounds else operator.eq
    for size in ("sequences", "infosets", "classes"):
        assert all(map(agree, getattr(counted, size), getattr(built, size)))
    assert agree(counted.most_classes, built.most_classes)
    assert counted.most_nonzeros >= built.nonzeros
    assert counted.mostly_blocked == built.mostly_blocked
    assert counted.total(lambda game: game.sequences[1]) == counted.sequences[1]


def test_only_a_game_that_needs_a_raised_limit_is_counted(monkeypatch):
    def counted(rules, abstraction="lossless", size_limit=10**6):
        return isinstance(built_or_counted(rules, abstraction, name="", size_limit=size_limit), CountedGame)

    rules = load("leduc").rules
    assert not counted(rules)
    monkeypatch.setattr(limits, "SIZE_LIMIT", 10)
    assert counted(rules) and counted(rules, " Suits")
    assert not counted(rules, "gameshrink")
    assert not counted(replace(rules, locks=[Lock("", "Ks", {"check": 1})]))
    with pytest.raises(InputError, match="size limit is 20"):
        counted(rules, size_limit=20)
