"""A strategy in the engine's arrays, against tables that are made from the same weights."""

import numpy as np
import pytest

from abstractions import Game
from abstractions.poker.betting.histories import Place
from solver.strategy.strategy import PackedStrategy, Strategy, TableStrategy, strategy_of_weights
from solver.walk.layout import Layout
from tests.solver.strategy.poker.helpers import assert_same
from tests.solver.strategy.poker.packed_games import GAMES, NUMBER_TYPES, game_named, random_packed


def as_tables(strategy):
    return TableStrategy.of(strategy.game(), [strategy.layout.unpack(strategy.pair[p], p) for p in (0, 1)])


@pytest.mark.parametrize("number_type", NUMBER_TYPES)
@pytest.mark.parametrize("name", GAMES)
def test_it_plays_as_the_tables_do(name, number_type):
    strategy = random_packed(game_named(name), number_type)
    tables, rounds = as_tables(strategy), strategy.game().rounds
    assert_same(strategy, tables, 1e-15)
    assert_same(strategy.thresholded(0.3), tables.thresholded(0.3), 1e-15)
    for stage, betting in enumerate(rounds):
        boards = np.arange(strategy.rules.deck.board_count(stage))[-60:]
        for decision in (each for each in betting.decisions if not each.waits):
            for line in {0, betting.lines - 1}:
                place = Place(strategy.rules, rounds, stage, line, decision)
                live = tables.classes[decision.player][stage][boards] >= 0
                ours, theirs = (each.mixes(place, boards)[live] for each in (strategy, tables))
                np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-15)


@pytest.mark.parametrize("name", GAMES)
def test_either_kind_packs_into_a_finer_layout(name):
    strategy = random_packed(game_named(name), np.float16)
    finer = Layout(Game(strategy.rules, "none"))
    assert strategy.packed(finer)[0].dtype == np.float16
    for each in (strategy, as_tables(strategy)):
        assert_same(PackedStrategy(finer, each.packed(finer)), strategy, 1e-15)
    assert strategy.packed(Layout(Game(strategy.rules))) is strategy.pair


def test_only_flops_and_narrow_weights_stay_packed():
    for name, number_type, kind in [
        ("flop", np.float64, PackedStrategy),
        ("lines", np.float32, PackedStrategy),
        ("lines", np.float64, TableStrategy),
    ]:
        packed = random_packed(game_named(name), number_type)
        strategy = strategy_of_weights(packed.layout, packed.pair)
        assert type(strategy) is kind
        assert_same(strategy, packed, 1e-15)


def test_a_flop_is_packed_however_it_is_made():
    game = game_named("flop")
    uniform = Strategy.uniform(game)
    assert isinstance(uniform, PackedStrategy)
    assert_same(uniform, TableStrategy.of(game, [np.ones(size) for size in game.sequences]))
    vectors = [np.random.default_rng(0).normal(size=size) for size in game.sequences]
    strategy = Strategy.from_weights(game, vectors)
    assert isinstance(strategy, PackedStrategy)
    assert_same(strategy, TableStrategy.of(game, vectors), 1e-15)
