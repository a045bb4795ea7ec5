from dataclasses import replace

import pytest

from abstractions import Spot
from abstractions.catalogue import named_rules
from abstractions.poker.betting.histories import Place

SPOT = Spot("2c4d7h9s", 60, 100, ["AA,33", "KK"], bets=[20], raises=["100%"])


@pytest.mark.parametrize(
    ("change", "history", "actions"),
    [
        ({"stack": 30, "bets": [10, 15, "25%", "200%"]}, "", "check, bet 10, bet 15, all-in"),
        ({"stack": 30, "raises": ["all-in"]}, "bet 20", "fold, call, all-in"),
        ({"pot": 61, "bets": ["50%", "33%"]}, "", "check, bet 20, bet 31"),
        ({"bets": ["0.1%"]}, "", "check, bet 1"),
        ({"bets": [1, 2, 9], "min_bet": 5}, "check", "check, bet 5, bet 9"),
        ({"raises": ["50%", 30]}, "bet 20", "fold, call, raise 50, raise 70"),
        ({"raises": [1]}, "bet 20", "fold, call, raise 40"),
        ({"raises": [1, 25]}, "bet 20, raise 45", "fold, call, raise 70"),
        ({"raises": [1, 50]}, "bet 20, raise 70", "fold, call, all-in"),
        (
            {"raises": ["1.5x", "2.5x", "2.53x", "9x"]},
            "bet 20",
            "fold, call, raise 40, raise 50, raise 51, all-in",
        ),
        ({"stack": 500, "raises": ["3x"]}, "bet 20, call, bet 20, raise 60", "fold, call, raise 180"),
        ({}, "bet 20, all-in", "fold, call"),
        ({"bets": ["12.5%"]}, "", "check, bet 8"),
        ({"raises": [25]}, "Check bet 20 raise to 45", "fold, call, raise 70"),
        ({"bets": [5], "raises": [5], "cap": 2}, ["bet 5", "raise 10"], "fold, call"),
        ({"cap": 1}, "bet 20", "fold, call"),
        ({"cap": 1, "bets": {"turn": [20], "river": ["50%", 80]}}, "bet 20, call", "check, bet 50, all-in"),
        ({"bets": {"player1": [], "player2": [7]}}, "check", "check, bet 7"),
    ],
)
def test_no_limit_actions(change, history, actions):
    assert list(Place.find(replace(SPOT, **change), history).decision.actions) == actions.split(", ")


@pytest.mark.parametrize(
    ("history", "player", "actions", "paid"),
    [
        ("", 1, "fcr", (3, 2)),
        ("c", 0, "cr", (3, 3)),
        ("cr", 1, "fcr", (5, 3)),
        ("rr", 1, "fc", (7, 5)),
        ("rc/", 0, "cr", (5, 5)),
        ("rc/r", 1, "fc", (8, 5)),
    ],
)
def test_blinds_are_live_and_a_short_stack_goes_all_in(history, player, actions, paid):
    place = Place.find(named_rules("leduc:blinds=2/1,first=2/1,stacks=50/8"), history)
    assert (place.decision.player, "".join(place.decision.actions), place.paid) == (player, actions, paid)


@pytest.mark.parametrize("typed", ["crc/r", "C R C / R", "check,bet,call/bet", "check r call r", "crcr"])
def test_a_limit_history_is_typed_in_letters_or_in_words(typed):
    assert Place.find(named_rules("leduc"), typed).history == "crc/r"
