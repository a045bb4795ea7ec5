"""The commands that judge a strategy, on a flop with rake."""

import json

import pytest

import solver
from abstractions import Game, Spot
from abstractions.poker.rules.rake import Rake
from tests.solver.strategy.poker.packed_games import random_packed


def test_a_saved_flop_is_evaluated_exploited_and_matched(saddle):
    spot = Spot("Jh8h3h", 60, 40, ["QQ,AKs", "JTs,33"], ["all-in"], [], rake=Rake(0.05))
    strategy = random_packed(Game(spot))
    strategy.save("flop.saddle")
    figures = json.loads(saddle("evaluate", "flop.saddle", "--json")[1])
    assert (figures["gap"], figures["lower"]) == (solver.evaluate(strategy).gap, None)
    assert "after the rake" in saddle("exploit", "flop.saddle", "--out", "best.saddle")[1]
    won = json.loads(saddle("match", "best.saddle", "flop.saddle", "--json")[1])["value"]
    assert won == pytest.approx(figures["exploitability"] - figures["rake"] / 2)
    assert "after the rake" in saddle("match", "flop.saddle", "uniform")[1]
