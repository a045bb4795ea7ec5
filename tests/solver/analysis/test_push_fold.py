import numpy as np
import pytest

import abstractions
import solver
from abstractions.general.game import GeneralGame
from solver.analysis.push_fold import charts
from tests.push_fold import solved, temporary_cache  # noqa: F401


@pytest.mark.parametrize(("stack", "value", "pushes"), [(20, -0.09074151, 0.583), (40, -0.36637943, 0.402)])
def test_the_interior_point_finds_the_known_value_and_range(stack, value, pushes):
    result = solved(f"push-fold:stack={stack},blinds=1/2")
    assert (result.status, result.value) == ("converged", pytest.approx(value, abs=1e-8))
    small, big = charts(result.strategy)
    assert small.share == pytest.approx(pushes, abs=5e-4)
    assert big.frequency[[big.hands.index("AA"), big.hands.index("72o")]] == pytest.approx([1, 0], abs=1e-4)


@pytest.mark.parametrize("name", ["a.saddle", "a.csv", "a.json"])
def test_a_saved_or_exported_strategy_comes_back_with_its_charts(name, tmp_path):
    strategy, path = solved().strategy, tmp_path / name
    strategy.save(path) if path.suffix == ".saddle" else solver.export(strategy, path)
    again = solver.load_strategy(path, None if path.suffix == ".saddle" else strategy.game())
    assert solver.evaluate(again).gap < 2e-9
    for ours, theirs in zip(charts(strategy), charts(again), strict=True):
        np.testing.assert_allclose(theirs.frequency, ours.frequency, atol=1e-12)


def test_other_games_have_no_chart_whatever_their_file_claims():
    game = abstractions.load([[1, 0], [0, 1]])
    claiming = GeneralGame("a", game.players, game.payoff, source="push-fold")
    assert [charts(solver.Strategy.uniform(each)) for each in (game, claiming)] == [[], []]
