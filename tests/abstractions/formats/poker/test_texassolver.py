import re

import pytest

from abstractions import InputError, Spot, load
from abstractions.formats.poker.texassolver import parse_texassolver
from abstractions.support.errors import InputWarning
from tests.abstractions.formats.poker.trees import actions

pytestmark = pytest.mark.filterwarnings("error")

TURN = """set_pot 50
set_effective_stack 200
set_board Qs,Jh,2h,7c
set_range_ip KK,AQs:0.5,72o:0.005
set_range_oop AA,65s
set_bet_sizes oop,turn,bet,33,50
set_bet_sizes oop,turn,raise,60
set_bet_sizes ip,turn,bet,50
set_bet_sizes ip,turn,raise,60
set_bet_sizes ip,turn,allin
set_bet_sizes oop,river,bet,50
"""


def test_a_file_as_editors_save_it(tmp_path):
    for text in (TURN, "\ufeffMy spot\r\n\r\n" + TURN.replace("\n", " \r\n"), TURN.upper() + "build_tree"):
        (tmp_path / "spot.txt").write_bytes(text.encode())
        spot = load(tmp_path / "spot.txt").rules
        assert spot == parse_texassolver(TURN)
        assert (spot.board, spot.pot, spot.stack) == ("QsJh2h7c", 50, 200)
        assert spot.ranges == Spot(spot.board, 50, 200, ["AA,65s", "KK,AQs:0.5"]).ranges


@pytest.mark.parametrize(
    ("more", "history", "offered"),
    [
        ("", "", "check, bet 17, bet 25"),
        ("", "bet 25", "fold, call, raise 85, all-in"),
        ("", "bet 25, call", "check, bet 50"),
        ("", "check, bet 25, call", "check"),
        ("set_bet_sizes oop,river,donk,20", "check, bet 25, call", "check, bet 20"),
        ("set_bet_sizes oop,river,allin", "check, bet 25, call", "check, all-in"),
        ("set_bet_sizes oop,turn,bet", "", "check"),
        # 0.67 × 200 = 134 is passed by 25 + 110. With set_raise_limit, 0.67 × 225 = 150.75 is by 25 + 126.
        ("set_bet_sizes oop,turn,bet,218,220", "", "check, bet 109, all-in"),
        ("set_bet_sizes oop,turn,bet,250,252\nset_raise_limit 3", "", "check, bet 125, all-in"),
        ("set_bet_sizes oop,turn,bet,220\nset_allin_threshold 1.0", "", "check, bet 110"),
        ("set_raise_limit 2", "bet 25, raise 85", "fold, call"),
        ("set_bet_sizes oop,turn,bet,210", "bet 105", "fold, call, all-in"),
        # The windowed program leaves out what is not a full raise.
        ("set_bet_sizes ip,turn,raise,10\nset_raise_limit 4", "bet 25", "fold, call, all-in"),
        ("set_bet_sizes oop,turn,bet,210\nset_raise_limit 4", "bet 105", "fold, call"),
    ],
)
def test_the_tree_follows_texassolvers_rules(more, history, offered):
    assert actions(parse_texassolver(TURN + more), history) == offered


def test_four_bets_are_the_limit_and_sizes_are_whole_chips():
    deep = parse_texassolver(TURN.replace("200", "9000").replace("set_bet_sizes ip,turn,allin", ""))
    assert actions(deep, "bet 25, raise 85, raise 217, raise 507") == "fold, call"
    assert actions(parse_texassolver(TURN.replace("set_pot 50", "set_pot 5.5"))) == "check, bet 2, bet 3"


def test_commands_about_solving_are_named():
    with pytest.warns(InputWarning, match="not used: set_accuracy, dump_result. .*--exploitability"):
        spot = parse_texassolver(TURN + "build_tree\nset_accuracy 0.5\nstart_solve\ndump_result a.json")
    assert spot == parse_texassolver(TURN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TURN + "set_rake 5", "Line 12: Unknown TexasSolver command 'set_rake'"),
        (TURN + "set_bet_sizes ip,turn,raise,10", "ip,turn,raise: after 'bet 25' TexasSolver raises to 35"),
        (TURN + "set_pot 60", "already given in line 1"),
        (TURN + "build_tree\nset_board 2c,3c,4c", "set_board: it comes after build_tree"),
        (TURN + "set_bet_sizes btn,turn,bet,50", "Unknown player 'btn'"),
        (TURN + "set_bet_sizes ip,turn,raise,2.5x", "not '2.5x'"),
        (TURN + "set_bet_sizes ip,river,donk,50", "Only oop can donk"),
        (TURN + "set_bet_sizes ip,turn", "write it as in"),
        (TURN + "set_allin_threshold 0,67", "with no comma"),
        (TURN.replace("set_pot 50", "set_pot 2"), "set_pot: Saddle cannot honour"),
        (TURN.replace("set_range_oop AA,65s", ""), "gives no set_range_oop"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_cannot_be_honoured_is_named(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse_texassolver(text)
