import highspy
import numpy as np
import pytest
from scipy import sparse

from abstractions import Game, Spot, load
from abstractions.formats.general import efg
from abstractions.formats.matrices import mps
from abstractions.formats.matrices.writing import write_matrices
from tests.general_games import HEADER
from tests.trees import random_tree


def read_by_highs(game, folder):
    write_matrices(game, folder / "game.mps")
    highs = highspy.Highs()
    highs.silent()
    assert highs.readModel(str(folder / "game.mps")) == highspy.HighsStatus.kOk
    return highs


@pytest.mark.parametrize(("name", "value"), [("kuhn", -1 / 18), ("leduc", -0.085606424078)])
def test_the_optimum_is_player_ones_value_and_the_duals_are_its_plan(name, value, tmp_path):
    game = load(name)
    highs = read_by_highs(game, tmp_path)
    highs.run()
    assert highs.getObjectiveValue() == pytest.approx(value, abs=1e-9)
    x = np.array(highs.getSolution().row_dual[: game.sequences[0]])
    y = np.array(highs.getSolution().col_value[-game.sequences[1] :])
    assert game.constraint_matrices()[0] @ x == pytest.approx(game.constraint_vectors()[0], abs=1e-9)
    assert x @ game.payoff_matrix() @ y == pytest.approx(value, abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_a_general_game_has_its_value(seed, tmp_path):
    tree = random_tree(seed)
    highs = read_by_highs(efg.read("game", tree.text), tmp_path)
    highs.run()
    assert highs.getObjectiveValue() == pytest.approx(tree.value, abs=1e-9)


def test_every_coefficient_is_read_back_bit_for_bit(tmp_path, monkeypatch):
    monkeypatch.setattr(mps, "LINES_AT_ONCE", 100)
    game = load("rhode-island:ranks=2,suits=3,cap=1,ante=0.1")
    program = read_by_highs(game, tmp_path).getLp()
    (E, F), read = game.constraint_matrices(), program.a_matrix_
    expected = sparse.block_array([[E.T, -game.payoff_matrix()], [None, F]])
    assert (sparse.csc_array((read.value_, read.index_, read.start_), expected.shape) != expected).nnz == 0
    assert program.row_names_ == [*names("x", E.shape[1]), *names("v", F.shape[0])]
    assert program.col_names_ == [*names("u", E.shape[0]), *names("y", F.shape[1])]


def test_names_too_long_for_their_field_stay_apart(tmp_path, monkeypatch):
    monkeypatch.setattr(mps, "FIELD", 2)
    highs = read_by_highs(load("kuhn"), tmp_path)
    highs.run()
    assert highs.getObjectiveValue() == pytest.approx(-1 / 18)


def names(letter, count):
    return [f"{letter}{number}" for number in range(count)]


RARE_HANDS = Spot(
    board="Kh9h4h2c7s",
    pot=30,
    stack=90,
    ranges=["AA,KK:0.0001,AQs:0.000001,QJs", "88,AK:0.00001,K9s:0.0001,JJ:0.001"],
    bets=["100%"],
)


def test_rare_hands_are_not_dropped_and_the_scaled_duals_are_a_plan(tmp_path):
    game = Game(RARE_HANDS)
    A, (E, _) = game.payoff_matrix(), game.constraint_matrices()
    assert abs(A.data).min() < 1e-9
    highs = read_by_highs(game, tmp_path)
    read = highs.getLp().a_matrix_
    program = sparse.csc_array((read.value_, read.index_, read.start_)).toarray()[: A.shape[0]]
    scales = abs(program[:, : E.shape[0]]).max(axis=1)
    np.testing.assert_array_equal(program / scales[:, None], sparse.hstack([E.T, -A]).toarray())
    highs.run()
    x = scales * highs.getSolution().row_dual[: A.shape[0]]
    y = np.array(highs.getSolution().col_value[E.shape[0] :])
    assert E @ x == pytest.approx(game.constraint_vectors()[0], abs=1e-7)
    assert x @ A @ y == pytest.approx(highs.getObjectiveValue(), abs=1e-7)


def test_a_value_that_comes_from_tiny_entries_alone_is_kept(tmp_path):
    """Player 1 meets 2,000 situations, each with a payoff of 5e-10 after chance."""
    count = 2000
    lines = ['c "" 1 "" { ' + f'"" 1/{count} ' * count + "} 0"]
    lines += [f'p "" 1 {k + 1} "" {{ "a" }} 0 t "" 1 "" {{ 1e-6, -1e-6 }}' for k in range(count)]
    highs = read_by_highs(efg.read("game", "\n".join([HEADER, *lines])), tmp_path)
    highs.run()
    assert highs.getObjectiveValue() == pytest.approx(1e-6, rel=1e-9)
