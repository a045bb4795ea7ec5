import math
from dataclasses import replace
from itertools import compress

import pytest

import solver
from abstractions import Game, InputError, Lock, Rules, Spot
from abstractions.poker.cards.deck import Deck

DECK = Deck("JQKA", 2)


@pytest.mark.parametrize(
    ("hands", "names"),
    [("K", "Ks Kh"), ("ks, Q", "Qs Qh Ks"), ("K+", "Ks Kh As Ah"), ("Q-J", "Js Jh Qs Qh"), ("K,Kh:0", "Ks")],
)
def test_members_of_one_card(hands, names):
    assert (
        list(compress(DECK.hand_names, Lock("", hands, {"c": 1}).held(DECK, DECK.boards(0))[0]))
        == names.split()
    )


def test_members_of_two_cards_on_a_short_deck():
    deck = Deck("JQKA", 2, 2)
    assert [
        Lock("", hands, {"c": 1}).held(deck, deck.boards(0)).sum() for hands in ("22+", "AKs", "AJ+", None)
    ] == [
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


TURN = Spot("Kh9h4c2d", 60, 30, ["AA,33", "KQs,QJs,99"], ["all-in"])


@pytest.mark.parametrize(
    ("hands", "board", "held", "free"),
    [
        ("top pair, flush draw", "Kh9h4c2d", "KsQs QhJh", "QsJs 9s9c"),
        ("Top Pair; 99", "Kh9h4c2d", "KsQs 9s9c", "QhJh"),
        ("top pair, KsQs:0, sets", "Kh9h4c2d", "KdQd 9s9c", "KsQs"),
        ("KsQs:0, top pair", "Kh9h4c2d", "KsQs", "9s9c"),
        ("top pair", "Kh9h4c2d7s", "KsQs", "AsQs"),
        ("top pair", "Kh9h4c2dAd", "AsQs", "KsQs"),
    ],
)
def test_a_category_depends_on_the_board(hands, board, held, free):
    deck, stage = TURN.deck, len(board) // 2 - 4
    table = Lock("", hands, {"check": 1}).held(deck, deck.boards(stage))
    assert table.shape == (deck.board_count(stage), 1326)
    row = table[deck.boards(stage).tolist().index(list(deck.parse_board(board)))]
    assert [hand for hand in f"{held} {free}".split() if row[deck.parse_hand(hand)]] == held.split()


def test_a_lock_by_category_is_worth_as_much_as_one_on_its_hands():
    def value(hands):
        return solver.solve(Game(replace(TURN, locks=[Lock("all-in", hands, {"fold": 1})])), "ipm").value

    assert value("top pair, flush draw") == pytest.approx(value("KQs,QhJh"), abs=1e-3)
    assert value("top pair, flush draw") > value("flush draw") + 1


def test_an_unknown_category_is_refused_with_the_nearest():
    with pytest.raises(
        InputError, match=r"Lock 1: Unknown hand category 'top piar'. Did you mean 'top pair'"
    ):
        replace(TURN, locks=[Lock("", "AA, top piar", {"check": 1})])
    with pytest.raises(InputError, match="Cannot read 'AsKx'"):
        replace(TURN, locks=[Lock("", "top pair, AsKx", {"check": 1})])


def test_categories_need_two_hole_cards_and_a_flop():
    with pytest.raises(InputError, match="Lock 1: Hand categories need two hole cards"):
        Game(Rules(3, 2, 1, (2, 4), 2, locks=[Lock("r", "top pair", {"c": 1})]))
