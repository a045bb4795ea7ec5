"""A game of buckets is the naive game over real cards, restricted to strategies that are constant on them."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from abstractions import Game, load
from abstractions.poker.chance.deals import BUCKETS, DealTree
from solver.driver.choice import memory_by_method
from solver.parallel.threads import ThreadPool
from solver.problem import Problem
from tests import naive
from tests.generators import clustered_specs, random_grouping, random_strategy, seeds, small_rules


def assert_true_payoff(game, seed):
    strategy, problem = random_strategy(game, seed), Problem(game, ThreadPool(1))
    x, y = (problem.normalise(seat, strategy.weights(game, seat)) for seat in (0, 1))
    value, _, _ = naive.bounds(game.rules, naive.policy_of(strategy))
    assert x @ game.payoff_matrix() @ y == pytest.approx(value, abs=1e-10)
    assert x @ problem.utility(0, y) == pytest.approx(value, abs=1e-10)


@given(small_rules, st.data(), seeds)
def test_a_strategy_earns_in_an_abstraction_what_it_does_in_the_real_game(rules, data, seed):
    clustered = clustered_specs(rules).map(lambda drawn: drawn[0])
    abstraction = data.draw(clustered | st.sampled_from(["gameshrink", random_grouping(seed, ways=3)]))
    assert_true_payoff(Game(rules, abstraction), seed)


@given(small_rules, seeds)
def test_the_players_may_have_different_buckets(rules, seed):
    coarse, fine = (Game(rules, random_grouping(seed, ways)).class_maps()[0] for ways in (1, 3))
    game = Game(rules)
    game.deals = DealTree(rules, BUCKETS, (coarse, fine))
    assert all(deal.counts[0] == 1 for _, deal in game.boards())
    assert_true_payoff(game, seed)


def test_boards_share_a_deal_only_where_buckets_link_them():
    def bucket(board, hand):
        return hand[0], board[:1] == "K"

    deals = load("leduc", bucket).deals.rounds[1]
    assert [
        [canonical.board_hands.deck.spell(canonical.board) for canonical in deal.canonical_boards]
        for deal in deals
    ] == [
        ["Js", "Qs"],
        ["Ks"],
    ]


def test_a_bucket_for_every_real_hand_is_the_unreduced_game():
    game, unreduced = load("leduc", lambda board, hand: board + hand), load("leduc", "none")
    assert list(game.sequence_labels(0)) == list(unreduced.sequence_labels(0))
    np.testing.assert_allclose(game.payoff_matrix().toarray(), unreduced.payoff_matrix().toarray())


def test_a_label_names_a_hand_of_its_own_bucket():
    game = load("leduc", "gameshrink")
    deck, buckets = game.rules.deck, game.deals.class_map(0, 1)
    situations = [label.split(":") for label in game.infoset_labels(0) if ":cc/:" in label]
    named = [buckets[deck.parse_hand(board), deck.parse_hand(hand)] for board, _, hand in situations]
    assert named == list(range(game.classes[1]))


@given(small_rules, seeds)
def test_nonzeros_are_counted_as_the_dense_blocks_have_them(rules, seed):
    for _, deal in Game(rules, random_grouping(seed, ways=3)).boards():
        assert deal.nonzeros().tolist() == np.count_nonzero(deal.blocks(), axis=(1, 2)).tolist()


def test_estimates_do_not_build_the_blocks_of_a_large_node():
    def bucket(board, hand):  # one hand links all the boards
        return "linked" if hand == "As" else board + hand

    game = load("leduc:ranks=10,suits=4", bucket)
    assert game.real.sequences  # which the estimates need, and is no part of the count
    tracemalloc.start()
    memory_by_method(game)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 16 * max(deal.counts[0] for _, deal in game.boards()) ** 2 / 10
