import numpy as np
import pytest

import solver
from abstractions import Game, InputError, Spot, load
from abstractions.support.errors import InputWarning
from solver.studies.reports.hands import by_category, by_draw
from tests.solver.studies.brute_force import TURN, random_strategy


@pytest.fixture(scope="module")
def analysis():
    return solver.analyse(random_strategy(Game(TURN)))


def test_the_polarised_river_has_its_textbook_figures():
    """At half pot, one bluff goes with three value bets, and the bluffs break even."""
    spot = Spot("2c4d7h9sJd", 60, 30, ["AA,33", "KK"], bets=["all-in"])
    report = by_category(solver.analyse(solver.solve(Game(spot), "ipm", gap=1e-9).strategy))
    assert report.actions == ("check", "all-in")
    assert [row.name for row in report.rows] == ["overpair", "underpair"]
    figures = [(*row[1:4], *row.frequency) for row in report.rows]
    assert np.array(figures) == pytest.approx(
        np.array([[0.5, 1, 80, 0, 1], [0.5, 0, 0, 2 / 3, 1 / 3]]), abs=1e-6
    )
    assert not report.regroupings


@pytest.mark.parametrize(
    ("group", "members"),
    [
        (by_category, {"overpair": "A", "top pair": "K", "second pair": "J", "air": "7"}),
        (by_draw, {"combo draw": ["7h6h"], "flush draw": ["KhQh"], "gutshot": ["7s6s", "7d6d", "7c6c"]}),
    ],
)
def test_a_row_averages_its_hands_by_their_shares(analysis, group, members):
    node, rows = analysis.node("check,bet 5"), {row.name: row for row in group(analysis, "check,bet 5").rows}
    assert set(rows) - {"no draw"} == set(members)
    assert sum(row.share for row in rows.values()) == pytest.approx(1)
    for name, starts in members.items():
        share = node.share * [hand.startswith(tuple(starts)) for hand in node.hands]
        assert rows[name].share == pytest.approx(share.sum())
        for figure in ("equity", "ev", "frequency"):
            assert getattr(rows[name], figure) == pytest.approx(share @ getattr(node, figure) / share.sum())


def test_categories_are_those_of_the_board_given(analysis):
    names = [row.name for row in by_category(analysis, "check,check", "Ks9h5h2c8h").rows]
    assert names == ["straight flush", "flush", "straight", "overpair", "second pair"]
    with pytest.raises(InputError, match="no draws on the river"):
        by_draw(analysis, "check,check", "Ks9h5h2c8h")


def test_a_decision_that_play_never_reaches_is_a_warning():
    lock = {"history": "", "strategy": {"check": 1}}
    spot = Spot("2c4d7h9sJd", 60, 30, ["AA,33", "KK"], bets=["all-in"], locks=[lock])
    with pytest.warns(InputWarning, match="never comes here"):
        report = by_category(solver.analyse(solver.Strategy.uniform(Game(spot))), "all-in")
    assert [(row.name, row.share) for row in report.rows] == [("overpair", 1)]


def test_limit_poker_has_no_categories():
    with pytest.raises(InputError, match="of hold'em spots"):
        by_category(solver.analyse(solver.Strategy.uniform(load("kuhn"))))
