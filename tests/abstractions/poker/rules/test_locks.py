import math
from itertools import compress

import pytest

from abstractions import InputError, Lock, Rules
from abstractions.poker.cards.deck import Deck

DECK = Deck("JQKA", 2)


@pytest.mark.parametrize(
    ("hands", "names"),
    [("K", "Ks Kh"), ("ks, Q", "Qs Qh Ks"), ("K+", "Ks Kh As Ah"), ("Q-J", "Js Jh Qs Qh"), ("K,Kh:0", "Ks")],
)
def test_members_of_one_card(hands, names):
    assert list(compress(DECK.hand_names, Lock("", hands, {"c": 1}).members(DECK))) == names.split()


def test_members_of_two_cards_on_a_short_deck():
    deck = Deck("JQKA", 2, 2)
    assert [Lock("", hands, {"c": 1}).members(deck).sum() for hands in ("22+", "AKs", "AJ+", None)] == [
        4,
        2,
        12,
        28,
    ]


def test_probabilities_in_any_spelling():
    assert Lock(["r"], None, {"c": "25%", "f": "3/4"}) == Lock(("r",), None, [("f", 0.75), ("c", 0.25)])
    thirds = Lock("r", None, dict.fromkeys("fcr", 0.333333))
    assert [probability for _, probability in thirds.strategy] == pytest.approx([1 / 3] * 3, abs=1e-15)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"strategy": {"c": 0.5}}, "sum to 1, not 0.5"),
        ({"strategy": {"c": 50, "f": 50}}, '"25%"'),
        ({"strategy": {"c": math.nan}}, "from 0 to 1"),
        ({"strategy": {"c": 1, "f": -0.5, "r": 0.5}}, "'f' must be from 0 to 1"),
        ({"strategy": {"c": "1/0"}}, "from 0 to 1"),
        ({"strategy": [("c", 0.5), ("c", 0.5)]}, "twice"),
        ({"strategy": "call"}, "actions with their probabilities"),
        ({"history": [20]}, "list of actions"),
        ({"hands": "2"}, "no hand of this deck"),
        ({"hands": "KK"}, "such as K, Ks"),
        ({"hands": "K:0.5"}, "without weights"),
        ({"hands": ""}, "one or more hands"),
        ({"board": "2s"}, "not a card of this deck"),
        ({"hand": "K"}, "Did you mean 'hands'"),
    ],
)
def test_a_bad_lock_is_named(change, message):
    with pytest.raises(InputError, match=f"Lock 1: .*{message}"):
        Rules(3, 2, 1, (2, 4), 2, locks=[{"history": "r", "strategy": {"c": 1}} | change])
