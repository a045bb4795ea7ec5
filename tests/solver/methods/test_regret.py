import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, discounted_cfr, exploitability

import solver
from abstractions import load
from solver.settings import Settings
from tests.known import assert_brackets
from tests.twins import infosets, matched, plan_of, problem_of


@pytest.mark.parametrize("method", ["dcfr", "cfr+", "pcfr+"])
def test_leduc_to_five_digits(method):
    result = solver.solve(load("leduc"), method, gap=1e-5)
    assert result.status == "converged"
    assert_brackets(result)


def our_gaps(name, method, count):
    problem = problem_of(load(name))
    state = solver.named_method(method).start(problem, Settings())
    for _ in range(count):
        state.step()
        yield solver.evaluate(solver.Strategy.from_weights(problem.game, state.plans())).gap


@pytest.mark.parametrize("name", ["kuhn", "leduc"])
def test_the_first_iterates_of_cfr_plus_are_those_of_openspiel(name):
    game = pyspiel.load_game(f"{name}_poker")
    theirs = pyspiel.CFRPlusSolver(game)
    for gap in our_gaps(name, "cfr+", 12):
        theirs.evaluate_and_update_policy()
        assert gap == pytest.approx(pyspiel.nash_conv(game, theirs.average_policy()), abs=1e-9)


@pytest.mark.parametrize(
    ("method", "rival"), [("dcfr", discounted_cfr.DCFRSolver), ("cfr+", cfr.CFRPlusSolver)]
)
def test_kuhn_follows_the_python_solvers_of_openspiel(method, rival):
    game = pyspiel.load_game("kuhn_poker")
    theirs = rival(game)
    for gap in our_gaps("kuhn", method, 12):
        theirs.evaluate_and_update_policy()
        assert gap == pytest.approx(exploitability.nash_conv(game, theirs.average_policy()), abs=1e-9)


def test_predictive_cfr_matches_its_twin():
    problem = problem_of(load("leduc:ante=1.1,bets=2.3,4.7"))  # stakes that make no exact ties
    state = solver.named_method("pcfr+").start(problem, Settings())
    sets = [infosets(problem, player) for player in (0, 1)]
    regrets, mixes = np.zeros((2, 2, 337))
    averages = np.zeros((2, 337))
    for iteration in range(1, 7):
        state.step()
        for player, (regret, mix) in enumerate(zip(regrets, mixes, strict=True)):
            averages[player] += iteration**2 * plan_of(sets[player], mix)
            values = problem.utility(player, plan_of(sets[1 - player], mixes[1 - player]))
            forecast = values.copy()
            for parent, a in reversed(sets[player]):
                played = matched(mix[a])
                regret[a] = np.maximum(regret[a] + values[a] - played @ values[a], 0)
                mix[a] = regret[a] + forecast[a] - played @ forecast[a]
                values[parent] += played @ values[a]
                forecast[parent] += matched(mix[a]) @ forecast[a]
            ours, twin = (plan_of(sets[player], each[player]) for each in (state.plans(), averages))
            np.testing.assert_allclose(ours, twin, atol=1e-9)
