import numpy as np
import pytest
from hypothesis import given

import abstractions
import solver
from abstractions import InputError
from abstractions.formats.general import efg
from solver import Strategy
from tests.solver.strategy.general.helpers import BLUFF, PENNIES, load_text, scattered
from tests.trees import trees


def test_weights_come_back_in_the_games_own_numbering(tmp_path):
    game = load_text(tmp_path, BLUFF)
    wanted = {"root": 1, "High:bet": 0.25, "High:check": 0.75, "Raised:call": 1, "Raised:fold": -1e-9}
    x = np.array([wanted.get(label, 0) for label in game.sequence_labels(0)])
    strategy = Strategy.from_weights(game, (x, np.ones(4)))
    assert strategy.behaviour[0].tolist() == [1, 0.25, 0.75, 1, 0, 0.5, 0.5]
    assert dict(zip(game.sequence_labels(0), strategy.weights(game, 0), strict=True))["High:check"] == 0.75


@given(trees())
def test_the_best_response_wins_the_exploitability_and_its_gains_sum_to_the_gap(tree):
    strategy = scattered(efg.read("random", tree.text))
    certificate, response = solver.evaluate(strategy), solver.exploit(strategy, top=100)
    assert certificate.lower - 1e-9 <= tree.value <= certificate.upper + 1e-9
    assert response.value == pytest.approx(certificate.exploitability, abs=1e-12)
    assert solver.match(response.strategy, strategy).seats == pytest.approx(response.seats, abs=1e-12)
    assert sum(gain.gain for gain in response.gains) == pytest.approx(certificate.gap, abs=1e-11)


def test_a_gain_names_its_set_and_action():
    response = solver.exploit(Strategy.uniform(abstractions.load([[4, 0], [1, 2]])))
    assert response.gains == ((2, 1, "", 2, "2", 0.5, 0.75), (1, 1, "", 1, "1", 0.5, 0.25))


def test_a_match_needs_the_same_game_under_whatever_name(tmp_path):
    ours = Strategy.uniform(load_text(tmp_path, PENNIES))
    assert solver.match(ours, Strategy.uniform(abstractions.load([[3, -1], [-2, 1]]))).seats == (0.25, -0.25)
    for other in ([[3, -1], [-2, 2]], [[1, 2, 3]], "kuhn"):
        theirs = Strategy.uniform(abstractions.load(other))
        for pair in ((ours, theirs), (theirs, ours)):
            with pytest.raises(InputError, match="two of the same game"):
                solver.match(*pair)


@pytest.mark.parametrize("seed", range(5))
def test_source_plans_follow_the_users_own_rows_and_columns(tmp_path, seed):
    kuhn, random = abstractions.load("kuhn"), np.random.default_rng(seed)
    rows, columns = map(random.permutation, kuhn.sequences)
    payoff = kuhn.payoff_matrix().toarray()[np.ix_(rows, columns)]
    first, second = (each.toarray() for each in kuhn.constraint_matrices())
    first, second = first[:, rows], second[:, columns]
    np.savez(tmp_path / "own.npz", A=payoff, E=first, F=second)
    solver.solve(abstractions.load(tmp_path / "own.npz"), gap=1e-9).strategy.save(tmp_path / "own.saddle")
    x, y = solver.load_strategy(tmp_path / "own.saddle").source_plans()
    assert x @ payoff @ y == pytest.approx(-1 / 18, abs=1e-8)
    for matrix, plan, totals in zip((first, second), (x, y), kuhn.constraint_vectors(), strict=True):
        assert matrix @ plan == pytest.approx(totals, abs=1e-12)


def test_source_plans_of_a_matrix_and_of_a_file_without_the_empty_sequence(tmp_path):
    payoff = [[4, 0], [1, 2]]
    x, y = solver.solve(abstractions.load(payoff), gap=1e-9).strategy.source_plans()
    assert [*x, *y] == pytest.approx([0.2, 0.8, 0.4, 0.6])
    np.savez(tmp_path / "own.npz", A=payoff, E=[[1, 1]], F=[[1, 1]])
    x, y = solver.solve(abstractions.load(tmp_path / "own.npz"), gap=1e-9).strategy.source_plans()
    assert [*x, *y] == pytest.approx([0.2, 0.8, 1, 0.4, 0.6, 1])


def test_source_plans_need_a_game_that_came_as_matrices(tmp_path):
    for game in (abstractions.load("kuhn"), load_text(tmp_path, BLUFF)):
        with pytest.raises(InputError, match=r"strategy\.weights"):
            Strategy.uniform(game).source_plans()
