import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from abstractions import Game, load
from abstractions.poker.buckets import automated
from abstractions.poker.buckets.signals import SignalTree
from tests.generators import clustered_specs, small_rules

KINDS = ["expectation:3,8,20", "potential:3,8,20", "potential:3,8,20,distance=emd"]


def last_round(spec):
    return load("rhode-island:ranks=5", spec).deals.class_map(0, 2)


@given(small_rules, st.data())
def test_buckets_keep_to_their_numbers_and_never_forget(rules, data):
    spec, counts = data.draw(clustered_specs(rules))
    game, deck = Game(rules, spec), rules.deck
    assert game.classes == tuple(map(min, counts, Game(rules).classes))
    maps = game.class_maps()[0]
    for stage in range(1, rules.rounds):
        live = deck.possible(stage)
        earlier = maps[stage - 1][deck.board_numbers(deck.boards(stage)[:, :-1])]
        assert len(set(zip(maps[stage][live], earlier[live], strict=True))) == game.classes[stage]


@pytest.mark.parametrize("spec", KINDS)
def test_every_bucket_is_used_and_the_recorded_name_repeats_them(spec):
    game = load("rhode-island:ranks=5", f"{spec},seed=7")
    assert game.classes == (3, 8, 20)
    np.testing.assert_array_equal(last_round(game.abstraction), game.deals.class_map(0, 2))


def test_the_seed_reaches_k_means():
    tree = SignalTree(load("rhode-island:ranks=7").rules)
    found = {automated.potential(tree, (1, 12, 9999), False, seed)[1].tobytes() for seed in range(3)}
    assert len(found) > 1


def test_expectation_cuts_each_parent_into_ranges_of_equity():
    tree = SignalTree(load("rhode-island:ranks=5").rules)
    _, earlier, buckets = automated.expectation(tree, (3, 8, 30), seed=0)
    for parent in range(8):
        family = earlier[tree.parent[2]] == parent
        in_order = buckets[family][np.argsort(tree.equity[2][family])]
        assert np.count_nonzero(np.diff(in_order)) == len(set(in_order)) - 1


@pytest.mark.parametrize("earth_mover", [False, True])
def test_potential_tells_a_draw_from_a_made_hand_of_equal_equity(earth_mover):
    # Hand 0 ends as the best or the worst, hand 1 stays middling, and hand 2 is a little better than hand 1.
    tree = SignalTree.__new__(SignalTree)
    vars(tree).update(
        last=1,
        parent=[np.zeros(3, int), np.repeat([0, 1, 2], 2)],
        mass=[np.full(3, 1 / 3), np.full(6, 1 / 6)],
        equity=[np.array([0.5, 0.5, 0.55]), np.array([0, 1, 0.5, 0.5, 0.5, 0.6])],
    )
    draw, middling, better = automated.expectation(tree, (2, 4), seed=0)[0]
    assert draw == middling != better
    draw, middling, better = automated.potential(tree, (2, 4), earth_mover, seed=0)[0]
    assert draw != middling == better


@pytest.mark.parametrize("kind", ["expectation", "potential"])
@pytest.mark.parametrize("counts", [(3, 14, 68), (3, 15, 68), (3, 12, 45)])
def test_buckets_beyond_the_distinct_features_are_used_too(kind, counts):
    assert load("rhode-island:ranks=3", f"{kind}:{','.join(map(str, counts))}").classes == counts


def test_spare_buckets_go_to_the_likeliest_of_the_hands_that_look_equal():
    tree = SignalTree.__new__(SignalTree)
    mass, equity = np.array([0.05, 0.3, 0.2, 0.35, 0.1]), np.array([0.4, 0.4, 0.4, 0.6, 0.6])
    vars(tree).update(last=0, parent=[np.zeros(5, int)], mass=[mass], equity=[equity])
    a, b, c, d, e = automated.expectation(tree, (3,), seed=0)[0]
    assert (a, d) == (b, e)
    assert len({a, c, d}) == 3
