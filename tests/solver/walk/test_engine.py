"""The walk against the sequence form's own matrices, which share none of its tables."""

import numpy as np
import pytest

from abstractions import Game, Lock, Spot, load
from solver.parallel.threads import ThreadPool
from solver.walk import groups
from solver.walk.engine import Engine, Inspection
from tests.twins import problem_of

LOCK = Lock("check", "KK", {"check": 0.25, "bet 30": 0.75})
GAMES = {
    "kuhn": lambda: load("kuhn"),
    "lines": lambda: load("rhode-island:ranks=3"),
    "waits": lambda: load("leduc:blinds=1/2,stacks=7"),
    "buckets": lambda: load("rhode-island:ranks=3", "expectation:2,4,8"),
    "two cards": lambda: load("leduc:ranks=4,hole_cards=2"),
    "turn": lambda: Game(
        Spot("Ks9h5h2c", 60, 200, ["AA,KQs:0.3,76s,55", "KK,AQs,99,A5s:0.5"], ["50%"], ["3x"])
    ),
    "locks": lambda: Game(Spot("Ks9h5h2c", 60, 90, ["AA,76s", "KK,AQs"], ["50%"], ["all-in"], locks=[LOCK])),
    "blocked": lambda: Game(Spot("2c4d7h9sJd", 60, 30, [{"AsAh": 1, "33": 1e-9}, {"AsKs": 1, "QQ": 1e-9}])),
    "flop": lambda: Game(Spot("Jh8h3h", 60, 40, ["QQ,AKs", "JTs,33"], ["all-in"], [])),
}


def random_weights(engine, number_type):
    weights, random = engine.layout.zeros(number_type), np.random.default_rng(0)
    for each in weights:
        each[:] = random.random(len(each)) * (random.random(len(each)) < 0.7)
    return weights


@pytest.mark.parametrize("number_type", [np.float64, np.float32, np.float16])
@pytest.mark.parametrize("name", GAMES)
def test_responses_and_payoffs_are_exact_for_the_stored_numbers(name, number_type, monkeypatch):
    monkeypatch.setattr(groups, "GROUP_NUMBERS", 0)
    monkeypatch.setattr(groups, "FEWEST_LEAVES", 20)
    game = GAMES[name]()
    engine, problem = Engine(game, ThreadPool(1)), problem_of(game)
    weights = random_weights(engine, number_type)
    plans = [problem.normalise(p, engine.layout.unpack(weights[p], p)) for p in (0, 1)]
    for player in (0, 1):
        utility = problem.utility(player, plans[1 - player])
        assert engine.payoff(player, weights) == pytest.approx(plans[player] @ utility, abs=1e-11)
        best = problem.best_response(player, utility)
        assert engine.best_response(player, weights) == pytest.approx(best, abs=1e-11)


@pytest.mark.parametrize("name", ["lines", "waits", "turn"])
def test_an_inspection_gives_each_boards_reach_and_values(name, monkeypatch):
    monkeypatch.setattr(groups, "GROUP_NUMBERS", 0)
    game = GAMES[name]()
    engine, problem = Engine(game, ThreadPool(1)), problem_of(game)
    weights = random_weights(engine, np.float64)
    plan = problem.normalise(1, engine.layout.unpack(weights[1], 1))
    values = problem.utility(0, plan)
    problem.best_response(0, values)
    inspection = Inspection(engine, 0, weights, best=True)
    for board, (betting, _) in enumerate(game.boards(), 1):
        for player, found, vector in zip((1, 0), inspection.board(board), (plan, values), strict=True):
            expected = vector[slice(*game.block_offsets[player][board : board + 2])]
            ours = found[: betting.slots[player]].swapaxes(1, 2).ravel()
            np.testing.assert_allclose(ours, expected, atol=1e-12)
