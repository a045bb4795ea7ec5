"""`evaluate`, `match` and `exploit` on strategies in the engine's arrays, against the naive game."""

from dataclasses import replace

import numpy as np
import pytest

import solver
from abstractions import Game, Lock, Spot
from abstractions.poker.rules.rake import Rake
from solver.strategy.strategy import PackedStrategy, TableStrategy
from solver.walk.layout import Layout
from tests import naive
from tests.solver.evaluation.test_winnings import naive_winnings
from tests.solver.strategy.poker.packed_games import NUMBER_TYPES, game_named, random_packed

LOCKS = [Lock("", "AhKh", {"check": 0.875, "all-in": 0.125}), Lock("check,check/check", None, {"all-in": 1})]
FLOP = Spot("Jh8h3h", 60, 40, ["QsQd,QsQc,QdQc,AhKh:0.5", "9h7h,AsAd,AsAc,AdAc"], ["all-in"], [], locks=LOCKS)


@pytest.fixture(scope="module")
def flop():
    return Game(FLOP)


@pytest.mark.parametrize("number_type", NUMBER_TYPES)
def test_a_locked_flop_has_the_naive_bounds_and_response(flop, number_type):
    strategy = random_packed(flop, number_type)
    value, lower, upper = naive.bounds(FLOP, naive.policy_of(strategy))
    certificate, response = solver.evaluate(strategy), solver.exploit(strategy, top=10**6)
    assert (certificate.value, certificate.lower, certificate.upper) == pytest.approx(
        (value, lower, upper), abs=1e-10
    )
    assert response.seats == pytest.approx((upper, -lower), abs=1e-10)
    assert response.strategy.number_type == number_type
    assert solver.match(response.strategy, strategy).seats == pytest.approx((upper, -lower), abs=1e-10)
    assert sum(gain.chips for gain in response.gains) == pytest.approx(upper - lower, abs=1e-8)
    assert solver.exploit(strategy, top=7).gains == response.gains[:7]
    played, best = naive.policy_of(strategy), naive.policy_of(response.strategy)
    for player, board, history, hands, action, usual, _ in response.gains[::50]:
        for hand in hands.split():
            assert played(player - 1, board, history, hand)[action] == usual
            assert best(player - 1, board, history, hand)[action] > 0


@pytest.mark.parametrize(("reduction", "number_type"), [("lossless", np.float32), ("none", np.float64)])
def test_a_match_of_two_precisions_and_two_sets_of_classes(flop, reduction, number_type):
    first, second = random_packed(flop, np.float16), random_packed(Game(FLOP, reduction), number_type, 1)
    expected = naive_winnings(first, second)
    assert solver.match(first, second).seats == pytest.approx(expected, abs=1e-10)
    assert solver.match(second, first).seats == pytest.approx((-expected[1], -expected[0]), abs=1e-10)


def test_a_match_of_weights_and_tables():
    game = game_named("waits")
    first, second = random_packed(game, np.float16), solver.Strategy.uniform(Game(game.rules, "none"))
    assert isinstance(second, TableStrategy)
    assert solver.match(first, second).seats == pytest.approx(naive_winnings(first, second), abs=1e-12)


def test_renaming_the_suits_changes_no_figure():
    figures = []
    for suits in ("shdc", "dcsh"):
        board, *ranges = (
            text.translate(str.maketrans("shdc", suits))
            for text in ("Jh8h3s", "QQ,AhKh,AsKs", "JdTd,33,9h7h")
        )
        strategy = solver.Strategy.uniform(Game(Spot(board, 60, 40, ranges, ["all-in"], [])))
        response = solver.exploit(strategy)
        figures.append([*response.seats, solver.evaluate(response.strategy).value, response.gains[0].chips])
    assert figures[0] == pytest.approx(figures[1], abs=1e-10)


def test_a_best_action_of_vanishing_weight_is_played_outright():
    layout = Layout(game_named("waits"))
    pair = random_packed(layout.game, np.float64).pair
    strategy = PackedStrategy(layout, tuple(np.where(each > 0, each, 1e-300) for each in pair))
    response = solver.exploit(strategy)
    assert naive_winnings(response.strategy, strategy) == pytest.approx(response.seats, abs=1e-12)


def test_with_rake_each_side_has_its_own_winnings():
    # Aces meet kings in a pot of 100, and a tenth of the matched pot is raked. After a call the aces win 120
    # and the kings lose 150. Otherwise the winner has 40 and the loser -50.
    spot = Spot("2c4d7h9sJd", 100, 100, ["AsAh", "KsKh"], ["all-in"], [])
    uniform = solver.Strategy.uniform(Game(replace(spot, rake=Rake(0.1))))
    called = 1 / 4 + 1 / 8  # a bet and a call, or a check, a bet and a call
    aces = 120 * called + 40 * (1 / 4 + 1 / 4) - 50 / 8
    kings = -150 * called - 50 * (1 / 4 + 1 / 4) + 40 / 8
    certificate, response = solver.evaluate(uniform), solver.exploit(uniform)
    assert solver.match(uniform, uniform).seats == pytest.approx((aces, kings))
    assert (certificate.lower, certificate.upper) == (None, None)
    assert (certificate.value, certificate.rake) == pytest.approx((aces, -aces - kings))
    assert response.seats == pytest.approx((80, -50))
    assert solver.match(response.strategy, uniform).seats == pytest.approx((80, -50))
    assert sum(gain.chips for gain in response.gains) == pytest.approx(certificate.gap)
    assert certificate.gap == pytest.approx(30 - aces - kings)
    assert response.value == pytest.approx(certificate.exploitability - certificate.rake / 2)
