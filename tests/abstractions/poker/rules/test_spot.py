import math
from dataclasses import replace
from fractions import Fraction

import pytest

from abstractions import InputError, Spot
from abstractions.poker.betting.tree import betting_rounds
from abstractions.poker.rules.sizes import ALL_IN, Size
from abstractions.support.errors import InputWarning

SPOT = Spot("2c4d7h9s", 61, 30, ["AA,22", "KK"])
HALF, POT = Size(Fraction(1, 2), 0), Size(Fraction(1), 0)


def test_a_spot_is_the_same_however_it_is_spelled():
    other = Spot("2C 4d, 7h 9s", 61.0, 30, [{"22": 1, "AA": 1}, {"KK": 1}], ["All In", "pot", "50.0 %"])
    assert len({SPOT, other, replace(SPOT)}) == 1


def test_a_multiple_is_spelled_so_that_it_reads_back():
    spot = replace(SPOT, raises=["2.50 X", "3×"])
    assert spot.raises.spelled()["player1"]["turn"] == ["2.5x", "3x"]
    assert replace(SPOT, raises=spot.raises.spelled()) == spot


def test_hands_on_the_board_have_no_weight():
    assert [weights.sum() for weights in SPOT.weights] == [9, 6]
    assert (SPOT.rounds, SPOT.stakes, SPOT.unit) == (2, 60.5, 61)


def test_the_most_specific_sizes_hold():
    spot = replace(SPOT, bets={"turn": [20], "player2": {"turn": []}}, raises={"river": {"player1": "50%"}})
    assert [spot.sizes(player, 0, False) for player in (0, 1)] == [(Size(Fraction(0), 20),), ()]
    assert spot.sizes(1, 1, False) == (HALF, POT, ALL_IN)
    assert [spot.sizes(player, 1, True) for player in (0, 1)] == [(HALF,), (POT, ALL_IN)]
    assert replace(spot, board="2c4d7h9sJd").sizes(0, 0, True) == (HALF,)


@pytest.mark.filterwarnings("error")
def test_a_size_that_other_solvers_read_as_a_share_is_a_warning():
    with pytest.warns(InputWarning, match='33 chips. 33% of the pot is written "33%"'):
        assert replace(SPOT, bets=["33"]) == replace(SPOT, bets=[33]) == replace(SPOT, bets=["33c"])
    with pytest.warns(InputWarning, match='0.5 chips. 50% of the pot is written "50%"'):
        replace(SPOT, chip=0.5, bets=[0.5])


def test_donks_where_the_spot_begins_are_a_warning():
    with pytest.warns(InputWarning, match="donks do not apply on the turn"):
        assert replace(SPOT, donks={"turn": []}) == SPOT


def test_the_chip_is_the_finest_decimal_place():
    spot = Spot("2c4d7h9s", 0.1 + 0.2, 97.25, ["AA", "KK"])
    assert (spot.pot, spot.chip, spot.min_bet) == (0.3, 0.01, 0.01)
    assert replace(spot, pot=5, stack=97).chip == 0.01
    assert replace(SPOT, chip=1.0) == SPOT


def test_a_spot_moves_to_another_board_with_its_whole_ranges():
    assert replace(SPOT, board="As4d7h9s") == Spot("As4d7h9s", 61, 30, ["AA,22", "KK"])


def test_a_flop_has_three_streets():
    spot = replace(SPOT, board="2c4d7h", bets={"flop": "50%", "turn": "pot", "river": []})
    assert (spot.rounds, spot.deck.board_cards, spot.deck.board_count(2)) == (3, (3, 1, 1), 2352)
    assert [spot.sizes(0, stage, False) for stage in range(3)] == [(HALF,), (POT,), ()]


def test_rake_is_a_capped_share_of_the_matched_pot():
    spot = Spot("2c4d7h9sJd", 60, 30, ["AA", "KK"], ["all-in"], rake={"rate": "5%", "cap": 5})
    (river,) = betting_rounds(spot)
    raked = dict(zip((leaf.history for leaf in river.leaves), river.raked(spot.rake)[:, 0], strict=True))
    assert (raked["check,check"], raked["all-in,fold"], raked["all-in,call"]) == (3, 3, 5)
    assert river.raked(replace(spot, rake=0.05).rake).max() == 6
    assert replace(spot, rake="0%").rake is None
    assert not river.raked(None).any()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"board": "2c4d7h2c"}, "repeats a card"),
        ({"board": "2c4d"}, "has 2 cards. Give three for a flop"),
        ({"bets": {"flop": ["50%"]}}, "given for the flop, but the board has four cards"),
        ({"rake": {"rate": 5}}, 'rake: rate must be .* "5%"'),
        ({"rake": {"rate": "5%", "cap": -1}}, "rake: cap must be"),
        ({"rake": {"cap": 3}}, "must also give rate"),
        ({"board": ""}, "has 0 cards"),
        ({"board": "2c4d7h9sJdQd"}, "has 6 cards"),
        ({"pot": 0}, "pot must be"),
        ({"pot": 1 / 3}, "at most 6 decimal places"),
        ({"stack": [30, 40]}, "shorter stack"),
        ({"chip": 0}, "chip must be"),
        ({"chip": 0.5, "bets": [2.25]}, "bets: The size 2.25 is no multiple of chip = 0.5"),
        ({"bets": [12.5]}, "12.5 is no multiple of chip = 1"),
        ({"min_bet": 0.5}, "min_bet 0.5 is no multiple"),
        ({"bets": ["0e"]}, "not a size"),
        ({"donks": ["2x"]}, "donks: 2x .* belongs in raises"),
        ({"donks": {"player2": []}}, "Only player 1"),
        ({"merge": -1}, "merge must be"),
        ({"add_all_in": True}, "as in add_all_in = 1.5"),
        ({"remove_lines": "check"}, "must be a list of lines"),
        ({"remove_lines": [[]]}, "must be a list of lines"),
        ({"add_lines": ["check", "bet 20"]}, "one line or several"),
        ({"pot": 60, "stack": 2.5, "chip": 2}, "stack 2.5 is no multiple of chip = 2"),
        ({"ranges": ["AA", " ,"]}, "Player 2's range: It is empty"),
        ({"ranges": ["AA:0", "KK"]}, "Player 1's range: It is empty"),
        ({"ranges": ["2c2d", "KK"]}, "a card of the board"),
        ({"ranges": ["AsAh", "AsKs,AhKh"]}, "no legal deal"),
        ({"ranges": ["AA:1e-200", "KK:1e-200"]}, "Scale the ranges"),
        ({"ranges": ["AA", "KK", "QQ"]}, "out of scope"),
        ({"ranges": "AA"}, "two ranges"),
        ({"ranges": [[1, 1], "KK"]}, "1,326 weights"),
        ({"ranges": [{"AA": math.inf}, "KK"]}, "weight of 'AA'"),
        ({"bets": [0.5]}, 'bets: 0.5 is not a size.*"50%"'),
        ({"bets": ["0%"]}, "not a size"),
        ({"raises": ["1x"]}, "raises: '1x' is not a size"),
        ({"bets": {"river": ["2.5x"]}}, 'bets: 2.5x .* belongs in raises.*"250%"'),
        ({"bets": {"rivr": []}}, "Did you mean 'river'"),
        ({"bets": {"river": [1], "player1": [2]}}, "Two lists apply to player1 on the river"),
    ],
)
def test_an_impossible_spot_is_named(change, message):
    with pytest.raises(InputError, match=message):
        replace(SPOT, **change)
