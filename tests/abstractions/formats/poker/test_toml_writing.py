from dataclasses import replace

import pytest
from hypothesis import given

from abstractions import Lock, Spot
from abstractions.formats.poker.toml import parse_toml
from abstractions.formats.poker.writing import to_toml
from tests.generators import any_poker

FLOP = Spot("QsJh2h", 5.5, 97.5, ["AA,KK:0.5,AKs,AsKd:1e-14", "22,76"], ["33%", "e"], ["3x"])


def read_back(rules):
    return parse_toml(to_toml(rules), None)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "change",
    [
        {},
        {"bets": {"flop": [1.5, 2, "0.3c"], "player2": {"river": ["2e75%"]}}, "min_bet": 1, "cap": 0},
        {"donks": {"turn": []}, "reraises": {"player2": ["all-in"]}},
        {"donks": [], "reraises": {"river": []}, "add_all_in": 1.5, "force_all_in": 0.2, "merge": 1e-7},
        {"add_lines": [["bet 11"]], "remove_lines": [["check", "bet 1.8", "raise 5.4"]]},
        {"rake": {"rate": "5%", "cap": 3}, "pot": 6, "stack": 97},
        {"rake": 0.05, "ranges": [{"AA": 3, "KsKh": 0.1}, "random"]},
        {
            "locks": [
                Lock("check", "top pair", {"bet 1.8": "1/3", "check": "2/3"}, "Q♠ J♥ 2♥"),
                Lock([], None, {"check": 1}),
            ]
        },
        {"board": "QsJh2h3c4d", "bets": {"turn": ["10%"], "river": []}, "reraises": []},
    ],
)
def test_a_spot_reads_back(change):
    spot = replace(FLOP, **change)
    assert read_back(spot) == spot


@given(any_poker)
def test_any_game_reads_back(rules):
    assert read_back(rules) == rules


def test_the_text_is_as_short_as_a_player_would_write_it():
    assert to_toml(FLOP).splitlines()[4:] == [
        'ranges = ["AA,KK:0.5,AKs,AsKd:1e-14", "22,76s,76o"]',
        'bets = ["e", "33%"]',
        'raises = ["3x"]',
        "chip = 0.1",
    ]
