import numpy as np
import pytest

import solver
from abstractions import Game, InputError, load
from solver import Strategy
from tests.solver.strategy.poker.helpers import assert_same

KUHN = load("kuhn")
UNIFORM, ONES = Strategy.uniform(KUHN), np.ones(13)


def test_negative_weights_count_as_zero(tmp_path):
    game, random = load("leduc"), np.random.default_rng(0)
    weights = [2e-10 * random.normal(size=size) for size in game.sequences]
    Strategy.from_weights(game, weights).save(tmp_path / "a.saddle")
    clipped = Strategy.from_weights(game, [each.clip(0) for each in weights])
    assert_same(solver.load_strategy(tmp_path / "a.saddle"), clipped)
    assert weights[0].min() < 0  # the caller's own are left alone


def test_weights_may_be_lists_of_whole_numbers():
    assert_same(Strategy.from_weights(KUHN, [[2] * 13] * 2), UNIFORM)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ((ONES, ONES[1:]), r"y have shape \(12,\).* 13 and 13"),
        (ONES, "13 parts"),
        (None, "not vectors"),
        ((ONES * np.nan, ONES), "x are not finite"),
        ((ONES, -ONES * np.inf), "y are not finite"),
    ],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(InputError, match=message):
        Strategy.from_weights(KUHN, weights)


def test_only_a_saddle_file_is_saved(tmp_path):
    with pytest.raises(InputError, match=r"solver\.export"):
        UNIFORM.save(tmp_path / "a.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("call", "cure"),
    [
        (lambda: solver.load_strategy("a.csv", game="kuhn"), "abstractions.load"),
        (lambda: solver.load_strategy("a.csv", base="a.saddle"), "`base`.*load_strategy"),
        (lambda: solver.load_strategy(UNIFORM), "name of a file"),
        (lambda: solver.evaluate("a.saddle"), "load_strategy"),
        (lambda: solver.evaluate(solver.Certificate(0, 0, 0)), "result.strategy"),
        (lambda: solver.exploit("a.saddle"), "load_strategy"),
        (lambda: solver.match(UNIFORM, "uniform"), "`second`.*Strategy.uniform"),
        (lambda: solver.export("a.saddle", "a.csv"), "load_strategy"),
        (lambda: solver.export(UNIFORM, "a.csv", board=["Ks"]), "AsTd"),
        (lambda: UNIFORM.save(None), "name of a file"),
        (lambda: Strategy.uniform("kuhn"), "abstractions.load"),
        (lambda: Strategy.from_weights("kuhn", (ONES, ONES)), "abstractions.load"),
        (lambda: Game("kuhn"), "abstractions.load"),
        (lambda: load(KUHN.rules), "Game"),
    ],
)
def test_an_argument_of_the_wrong_type_gets_its_cure(call, cure):
    with pytest.raises(InputError, match=cure):
        call()
