from dataclasses import replace

import pytest

from abstractions import InputError, Rules, Spot
from abstractions.poker.betting.histories import Place

BLINDS = Rules(4, 2, 0.1, (0.2, 0.7), 2, blinds=(0.2, 0.1), first=(2, 1))
TURN = Spot("2c4d7h9s", 61, 90, ["AA", "KK"], [20], ["all-in"])


@pytest.mark.parametrize(
    ("rules", "history", "verbs", "carried"),
    [
        (BLINDS, "", "fold call raise", 0.1),
        (replace(BLINDS, first=(1, 1)), "", "check raise", 0.1),
        (BLINDS, "c", "check raise", 0.1),
        (BLINDS, "rc/", "check bet", 0.5),
        (BLINDS, "rc/rr", "fold call", 0.5),
        (TURN, "check", "check bet", 30.5),
        (TURN, "bet 20,call/", "check bet", 50.5),
        (TURN, "bet 20,call/bet 20", "fold call raise", 50.5),
    ],
)
def test_each_action_has_its_verb(rules, history, verbs, carried):
    place = Place.find(rules, history)
    assert (place.verbs, place.carried) == (verbs.split(), pytest.approx(carried))


def test_an_all_in_may_be_given_by_its_chips():
    spot = Spot("[2♣ 4♦ 7h] [9s]", 60, 50, ["AA", "KK"], "20, all-in", "all-in")
    assert Place.find(spot, "bet 20, raise to 50").history == "bet 20,all-in"
    assert Place.find(spot, "bet 20 call / bet 30").history == "bet 20,call/all-in"


@pytest.mark.parametrize(
    ("bets", "message"),
    [([1.0], 'chips or pots.*"100%"'), ({"turn": [20]}, "five cards"), ("1,5%", "not a size")],
)
def test_sizes_that_would_silently_give_another_tree(bets, message):
    with pytest.raises(InputError, match=message):
        Spot("2c4d7h9sJd", 60, 300, ["AA", "KK"], bets)
