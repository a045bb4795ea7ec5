import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import solver
from abstractions import Game, Lock, Spot
from solver.newton import newton_for
from solver.newton.dense import DenseNewton
from tests import naive
from tests.generators import any_poker, locked_poker, seeds
from tests.solver.newton.saddle_point import check_against_a_dense_solve


@pytest.mark.parametrize("games", [any_poker, locked_poker], ids=["free", "locked"])
@given(data=st.data())
def test_blinds_stacks_spots_and_locks(games, data):
    game = Game(data.draw(games))
    assume(sum(game.sequences) < 900)
    check_against_a_dense_solve(game, data.draw(seeds), kind=DenseNewton)


@given(locked_poker)
def test_whole_solves_with_locks_find_the_value_of_the_naive_program(rules):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(DenseNewton, "is_suitable", staticmethod(lambda _: True))
        result = solver.solve(Game(rules), "ipm", gap=1e-8)
    assert result.status == "converged"
    assert result.value == pytest.approx(naive.value(rules), abs=1e-7)


def test_a_river_of_several_tiles_with_locks_has_the_value_of_its_lp():
    locks = [
        Lock("", "TT+", {"check": 0.25, "all-in": 0.75}),
        Lock("bet 30", "AQs,KQs,88", {"call": 0.5, "all-in": 0.5}),
    ]
    ranges = ["55+,AJs+,T8s:0.5", "66+:0.7,ATs+,KQs,65s"]
    game = Game(Spot("Ks9s7h4s2d", 60, 90, ranges, [30, "all-in"], ["all-in"], locks=locks), "none")
    assert newton_for(game) is DenseNewton
    result = solver.solve(game, "ipm", gap=1e-8)
    assert result.status == "converged"
    assert result.value == pytest.approx(solver.solve(game, "lp").value, abs=1e-6)
