from dataclasses import replace

import pytest

import solver
from abstractions import Game, InputError, load
from solver.studies.reports.runouts import by_runout
from tests.solver.studies.brute_force import TURN, arrival, random_strategy


@pytest.fixture(scope="module")
def analysis():
    return solver.analyse(random_strategy(Game(TURN)))


def assert_shares(report, weights):
    total = sum(weights.values())
    assert {row.name: row.share for row in report.rows} == pytest.approx(
        {card: weight / total for card, weight in weights.items() if weight}, rel=1e-6
    )


def test_shares_follow_card_removal_and_the_play_on_both_streets(analysis):
    def weight(board):
        path = [("", TURN.board, "bet 5"), ("bet 5", TURN.board, "call"), ("bet 5,call", board, "check")]
        return arrival(analysis, path, board)

    cards = [card for card in TURN.deck.names if card not in TURN.board]
    report = by_runout(analysis, "bet 5,call,check")
    assert_shares(report, {card: weight(TURN.board + card) for card in cards})
    assert [row.name for row in report.rows[:2]] == ["As", "Ah"]


def test_the_rows_average_to_the_ev_and_equity_before_the_card(analysis):
    node, rows = analysis.node("check,bet 5"), by_runout(analysis, "check,bet 5,call").rows
    calls = node.share * node.frequency[:, node.actions.index("call")]
    before = calls @ node.action_ev[:, node.actions.index("call")] / calls.sum()
    assert sum(row.share * row.ev for row in rows) - 5 == pytest.approx(before)
    assert sum(row.share * row.equity for row in rows) == pytest.approx(calls @ node.equity / calls.sum())


def test_a_card_that_a_player_always_holds_has_no_row():
    strategy = solver.Strategy.uniform(Game(replace(TURN, ranges=["AsAh", "QsQh,JsJh"])))
    shares = {row.name: row.share for row in by_runout(solver.analyse(strategy), "check,check").rows}
    assert len(shares) == 46 and "As" not in shares
    assert (shares["Qs"], shares["Qd"]) == pytest.approx((1 / 88, 1 / 44))


def test_limit_poker_has_runouts_too():
    analysis = solver.analyse(random_strategy(load("leduc")))
    path = [("", "", "r"), ("r", "", "c")]
    weights = {card: arrival(analysis, path, card) for card in analysis.strategy.rules.deck.names}
    assert_shares(by_runout(analysis, "rc/"), weights)


@pytest.mark.parametrize(
    ("history", "board", "message"),
    [
        ("", None, "--history 'check,check'"),
        ("check,check", "Ks9h5h2c3d", "one card short"),
        ("check,check", "Ks9h5h2d", "must begin with Ks9h5h2c"),
        ("check,bet 6", None, "The choices are check, bet 5"),
        ("check,check,check,check", None, "the hand is over"),
    ],
)
def test_refusals(analysis, history, board, message):
    with pytest.raises(InputError, match=message):
        by_runout(analysis, history, board)


def test_a_flop_has_runouts_on_the_turn_and_on_the_river():
    flop = replace(
        TURN, board="Ks9h5h", stack=5, ranges=["AhAd,7h6h", "KhKd,Td8d"], bets=["all-in"], raises=[]
    )
    analysis, turn = solver.analyse(random_strategy(Game(flop))), "Ks9h5h2c"
    path = [("", flop.board, "check"), ("check", flop.board, "check")]
    path += [("check,check", turn, "check"), ("check,check,check", turn, "check")]
    for steps, board, given in ((2, flop.board, None), (4, turn, turn)):
        cards = [card for card in flop.deck.names if card not in board]
        weights = {card: arrival(analysis, path[:steps], board + card) for card in cards}
        assert_shares(by_runout(analysis, ",".join(["check"] * steps), given), weights)
    with pytest.raises(InputError, match="Give one such as Ks9h5h2s"):
        by_runout(analysis, "check,check,check,check")
