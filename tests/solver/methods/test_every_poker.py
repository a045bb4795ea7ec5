"""Whole games of every kind of poker, against the naive builder over real cards."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import solver
from abstractions import Game, InputError, Lock, Spot
from abstractions.poker.chance.deals import REDUCTIONS
from tests import naive
from tests.generators import any_poker, locked_poker, random_strategy, seeds

SPOT = Spot("2c4d7h9sJd", 60, 30, ["AA,33", "KK"], ["all-in"], [])


def assert_true_bounds(strategy):
    ours, expected = solver.evaluate(strategy), naive.bounds(strategy.rules, naive.policy_of(strategy))
    assert (ours.value, ours.lower, ours.upper) == pytest.approx(expected, abs=1e-10)


@settings(max_examples=40)
@given(any_poker | locked_poker, st.sampled_from(REDUCTIONS), seeds)
def test_the_certificate_is_that_of_all_pairs_of_real_hands(rules, reduction, seed):
    assert_true_bounds(random_strategy(Game(rules, reduction), seed))


@settings(max_examples=40)
@given(any_poker | locked_poker)
def test_the_interior_point_finds_the_value_of_the_naive_program(rules):
    result = solver.solve(Game(rules), "ipm", gap=1e-8)
    assert result.status == "converged"
    assert result.value == pytest.approx(naive.value(rules), abs=1e-7)


@pytest.mark.parametrize("method", ["ipm", "egt", "dcfr", "cfr+", "pcfr+", "lp"])
def test_a_mixed_lock_on_part_of_a_range(method):
    lock = Lock("all-in", "KsKh,KsKd,TsTh", {"fold": 0.125, "call": 0.875})
    spot = Spot("2c4d7h9sJd", 60, 90, ["AA,33,AsKs", "KK,TT"], [15, "all-in"], ["all-in"], locks=[lock])
    result = solver.solve(Game(spot), method, gap=1e-3)
    assert result.status == "converged"
    assert result.lower - 1e-7 <= naive.value(spot) <= result.upper + 1e-7
    assert result.lower > naive.value(replace(spot, locks=())) + 0.1
    assert_true_bounds(result.strategy)


def test_smoothing_says_that_it_cannot_keep_a_lock():
    with pytest.raises(InputError, match=r"locks.*dcfr"):
        solver.solve(Game(replace(SPOT, locks=[Lock("all-in", "KK", {"call": 1})])), "smoothing")


@pytest.mark.parametrize(
    ("changes", "ev", "mixes"),
    [
        ({}, 40, {("", "AsAh"): 1, ("", "3s3h"): 1 / 3, ("all-in", "KsKh"): 2 / 3}),
        ({"ranges": ["AA:0.25,33", "KK"]}, 16, {("", "3s3h"): 1 / 12}),
        ({"ranges": ["AsAh", "KsKh"]}, 60, {}),
        ({"board": "AsKsQsJsTs", "ranges": ["99,33", "88"]}, 30, {}),
        ({"locks": [Lock(["all-in"], "KK", {"call": 1})]}, 45, {("", "3s3h"): 0}),
        ({"locks": [Lock(["all-in"], "KK", {"fold": 1})]}, 60, {("all-in", "KsKh"): 0}),
    ],
)
def test_spots_that_can_be_solved_by_hand(changes, ev, mixes):
    """Their equilibria are unique where `mixes` gives the chance of the last action."""
    result = solver.solve(Game(replace(SPOT, **changes)), gap=1e-9)
    assert result.ev == pytest.approx((ev, 60 - ev), abs=1e-8)
    policy = naive.policy_of(result.strategy)
    for (history, hand), chance in mixes.items():
        assert [*policy(int(bool(history)), SPOT.board, history, hand).values()][-1] == pytest.approx(
            chance, abs=1e-6
        )


def test_neither_the_names_of_the_suits_nor_the_reduction_changes_the_value():
    spot = Spot("KsQs7h2h", 20, 15, ["AA,AKs,7d6d,7c6c", "QQ,JTs:0.5"], ["all-in"], [])
    renamed = Spot("KcQc7d2d", 20, 15, ["AA,AKs,7s6s,7h6h", "QQ,JTs:0.5"], ["all-in"], [])
    games = [Game(spot), Game(renamed), Game(spot, "suits"), Game(spot, "none")]
    assert games[0].sequences < games[2].sequences < games[3].sequences
    values = [solver.solve(game, "ipm", gap=1e-9).value for game in games]
    assert values == pytest.approx([values[0]] * 4, abs=2e-9)


def test_ranges_that_all_but_exclude_each_other_keep_their_digits():
    spot = replace(SPOT, ranges=[{"AsAh": 1, "3s3h": 1e-13}, {"AsAd": 1, "KsKh": 3e-13}])
    assert_true_bounds(random_strategy(Game(spot), seed=0))
