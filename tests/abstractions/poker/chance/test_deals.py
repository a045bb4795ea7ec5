"""The reductions are exact: bounds computed on classes are those of the naive game over real cards."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import solver
from abstractions import Game, load
from abstractions.poker.chance import classes
from abstractions.poker.chance.deals import REDUCTIONS
from solver.parallel.threads import ThreadPool
from solver.problem import Problem
from solver.strategy.strategy import TableStrategy
from tests import naive
from tests.generators import random_strategy, seeds, small_rules


def assert_true_bounds(strategy):
    found = solver.evaluate(strategy, threads=1)
    expected = naive.bounds(strategy.rules, naive.policy_of(strategy))
    assert (found.value, found.lower, found.upper) == pytest.approx(expected, abs=1e-10)


def singling_out(rules, player, board, hand):
    """The partition in which one player treats one hand on one board unlike any other."""
    deck = rules.deck
    partition = [
        [np.zeros((len(deck.boards(number)), len(deck)), int) for number in range(rules.rounds)] for _ in "12"
    ]
    partition[player][len(board)][deck.board_numbers(np.array(board, int)), hand] = 1
    return partition


@given(small_rules, st.sampled_from(REDUCTIONS), seeds)
def test_a_random_strategy_has_its_true_bounds(rules, reduction, seed):
    assert_true_bounds(random_strategy(Game(rules, reduction), seed))


@pytest.mark.parametrize(
    "name",
    [
        "rhode-island:ranks=3,cap=1",  # every kind of hand, in four suits
        "rhode-island:ranks=13,suits=1,cap=1",  # A-2-3
        "rhode-island:ranks=2,suits=2,cap=4",  # no card is left in the deck
    ],
)
def test_larger_games_have_their_true_bounds(name):
    assert_true_bounds(random_strategy(load(name), seed=1))


@given(small_rules, st.data(), seeds)
def test_a_strategy_that_singles_out_a_hand_has_its_true_bounds(rules, data, seed):
    hand, *others = data.draw(st.permutations(range(len(rules.deck))))
    board, player = others[: data.draw(st.integers(0, rules.rounds - 1))], data.draw(st.integers(0, 1))
    game = Game(rules, partition=singling_out(rules, player, board, hand))
    labels = game.deals.class_map(player, len(board))
    assert np.count_nonzero(labels == labels[rules.deck.board_numbers(np.array(board, int)), hand]) == 1
    assert_true_bounds(random_strategy(game, seed))


@given(small_rules, st.permutations(REDUCTIONS), seeds)
def test_a_strategy_may_give_the_players_unequal_classes(rules, reductions, seed):
    first, second = (random_strategy(Game(rules, reduction), seed) for reduction in reductions[:2])
    halves = (first.classes[0], second.classes[1]), (first.behaviour[0], second.behaviour[1])
    assert_true_bounds(TableStrategy("mixed", rules, *halves))


@pytest.mark.parametrize("player", [0, 1])
def test_the_sequence_form_may_give_the_players_unequal_classes(player, monkeypatch):
    # Card removal makes exact classes the same for both players, so one's are split further here.
    def lopsided(first, second, _):
        pair = [first, second]
        pair[player] = classes.split(pair[player], np.arange(len(first)))
        return tuple(pair)

    monkeypatch.setattr(classes, "refine", lopsided)
    game = load("rhode-island:ranks=3,suits=3,cap=1")
    assert game.sequences[player] > game.sequences[1 - player]
    strategy, problem = random_strategy(game, seed=2), Problem(game, ThreadPool(1))
    x, y = (problem.normalise(seat, strategy.weights(game, seat)) for seat in (0, 1))
    value, _, _ = naive.bounds(game.rules, naive.policy_of(strategy))
    assert x @ game.payoff_matrix() @ y == pytest.approx(value, abs=1e-10)
    for plan, E, e in zip((x, y), game.constraint_matrices(), game.constraint_vectors(), strict=True):
        np.testing.assert_allclose(E @ plan, e, atol=1e-12)


@given(small_rules, st.sampled_from(REDUCTIONS))
def test_the_deals_of_each_round_have_probability_one(rules, reduction):
    for level in Game(rules, reduction).deals.rounds:
        assert sum(deal.blocks()[0].sum() for deal in level) == pytest.approx(1)


def test_each_reduction_merges_more_than_the_one_before():
    none, suits, lossless = (load("rhode-island:ranks=4", name).classes for name in reversed(REDUCTIONS))
    assert none == (16, 16 * 15, 16 * 15 * 14)
    assert suits[:2] == lossless[:2] == (4, 4 * 7)
    assert lossless[2] < suits[2] < none[2]
