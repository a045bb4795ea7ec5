from dataclasses import replace

import pytest

from abstractions import Game, InputError, Lock, Spot

SPOT = Spot("2c4d7h9sJd", 60, 30, ["AA,33", "KK"], ["all-in"], [])


@pytest.mark.parametrize(
    ("lock", "message"),
    [
        (Lock("bet 7", None, {"call": 1}), "Lock 1: There is no action 'bet 7' at the start.* check, all-in"),
        (Lock("all-in", None, {"raise": 1}), "no action 'raise' after 'all-in'.* fold, call"),
        (Lock("check/all-in", None, {"call": 1}), "the round goes on after 'check'"),
        (Lock("all-in fold", None, {"call": 1}), "the hand is over"),
        (Lock("all-in", "AA", {"call": 1}), "Player 2, who acts there, can hold none"),
        (Lock("", "AA", {"check": 1}, "2c4d7h9s"), "boards of this game have 5 cards"),
    ],
)
def test_a_lock_on_what_does_not_exist(lock, message):
    with pytest.raises(InputError, match=message):
        Game(replace(SPOT, locks=[lock]))
