import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from abstractions import Game, load
from abstractions.poker.chance import classes
from tests.generators import any_poker, locked_poker, seeds, small_rules
from tests.solver.newton.saddle_point import check_against_a_dense_solve


@given(small_rules, seeds)
def test_random_games(rules, seed):
    game = Game(rules)
    assume(game.sequences[0] < 500)
    check_against_a_dense_solve(game, seed)


@pytest.mark.parametrize("games", [any_poker, locked_poker], ids=["free", "locked"])
@given(data=st.data())
def test_blinds_stacks_spots_and_locks(games, data):
    game = Game(data.draw(games))
    assume(sum(game.sequences) < 900)
    check_against_a_dense_solve(game, data.draw(seeds))


@pytest.mark.parametrize(
    "name",
    [
        "kuhn:ranks=13,cap=5",
        "leduc:ranks=7,cap=1",
        "leduc:ranks=2,cap=5",
        "rhode-island:ranks=2,suits=2,cap=1",
    ],
)
def test_several_tiles_and_several_registers_of_lines(name):
    check_against_a_dense_solve(load(name), seed=0)


def test_curvature_that_spans_many_orders():
    check_against_a_dense_solve(load("leduc"), seed=1, spread=4.0)


@pytest.mark.parametrize("player", [0, 1])
@pytest.mark.parametrize(
    "name", ["kuhn:ranks=5,suits=2,cap=3", "leduc:suits=3", "rhode-island:ranks=1,cap=2"]
)
def test_players_with_unequal_numbers_of_classes(name, player, monkeypatch):
    refine = classes.refine

    def lopsided(*arguments):
        pair = list(refine(*arguments))
        pair[player] = classes.split(pair[player], np.arange(len(pair[player])))
        return tuple(pair)

    monkeypatch.setattr(classes, "refine", lopsided)
    game = load(name)
    assert game.sequences[player] > game.sequences[1 - player]
    check_against_a_dense_solve(game, seed=2)
