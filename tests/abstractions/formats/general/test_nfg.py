import pytest

from abstractions import InputError
from abstractions.formats.general import nfg

PAYOFFS = 'NFG 1 D "wide" { "Row" "Column" } { 2 3 }\n\n1 9  4 6  2 8  1/2 19/2  3 7  0 10'
OUTCOMES = """NFG 1 R "wide" { "Row" "Column" }
{ { "up" "down" } { "" "a \\"}\\"" "" } } "a comment"
{ { "" 1, -1 } { "" 2 -2 } { "" 3, -3, } { "unused" 7 7 } { "" 4 -4 } { "" .5 -.5 } }
1 5 2 6 3 0
"""


@pytest.mark.parametrize("text", [PAYOFFS, PAYOFFS.replace("  ", ",\r\n"), OUTCOMES, OUTCOMES.rstrip()])
def test_player_1s_strategy_changes_fastest(text, monkeypatch):
    monkeypatch.setattr(nfg, "AT_ONCE", 5)
    assert nfg.read("game", text).payoff.toarray()[1:, 1:].tolist() == [[1, 2, 3], [4, 0.5, 0]]


def test_strategies_have_their_names_or_their_numbers():
    assert [own.actions for own in nfg.read("game", OUTCOMES).players] == [["up", "down"], ["", 'a "}"', ""]]
    assert [own.actions for own in nfg.read("game", PAYOFFS).players] == [["1", "2"], ["1", "2", "3"]]


def test_a_game_of_zeros_has_stakes():
    game = nfg.read("game", 'NFG 1 R "" { "" "" } { 2 1 } { } 0 0')
    assert (game.nonzeros, game.pure_bounds, game.stakes) == (0, (0, 0), 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PAYOFFS[:-3], "line 3, column 32: Expected number 12 of the 12 payoffs of a 2 by 3 game"),
        (PAYOFFS + " 5", "line 3, column 36: Expected the end of the file after the 12 payoffs"),
        (PAYOFFS.replace("4 6", "four 6"), "line 3, column 6: Expected number 3 .* found 'four'"),
        (PAYOFFS.replace("1/2", "1/0"), "line 3, column 16: Expected a fraction"),
        (PAYOFFS.replace("1/2", "1/0;"), "line 3, .* Expected a fraction"),
        (PAYOFFS.replace("2 8", "2 9"), "general-sum.*10 in row ., column ., but to 11 in row 1, column 2"),
        (PAYOFFS.replace("2 3", "0 3"), "line 1, column 37: Expected a number of strategies"),
        (PAYOFFS.replace("2 3", "2 3 4"), "line 1, column 41: Expected '}'"),
        (PAYOFFS.replace("2 3", "1000000000 1000000000"), "too large.*entries"),
        (PAYOFFS.replace('"Row"', ""), "has 1 player "),
        (
            OUTCOMES.replace("6 3 0", "6 7 0"),
            "line 4, column 9: Expected the number of an outcome, from 0 to 6",
        ),
        (OUTCOMES.replace("6 3 0", "6 3"), "Expected number 6 of the 6 outcome numbers"),
        (OUTCOMES.replace("6 3 0", "6 4 0"), "general-sum.*14 in row 1, column 3"),
        (OUTCOMES.replace("2 -2", "2"), "line 3, column 23: Expected player 2's payoff"),
    ],
    ids=range(14),
)
def test_errors_point_at_the_evidence(text, message):
    with pytest.raises(InputError, match=message):
        nfg.read("game", text)
