import numpy as np
import pytest
from hypothesis import assume, given

import solver
from abstractions import Game, InputError, load
from abstractions.poker.betting.histories import Place
from abstractions.poker.betting.tree import Decision
from solver import Strategy
from tests.generators import any_poker, random_strategy, seeds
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


def by_label(game, player, weights):
    return dict(zip(game.sequence_labels(player), weights, strict=True))


@pytest.mark.parametrize("board", ["", "Ks"])
def test_weights_refuse_a_game_that_merges_what_the_strategy_tells_apart(board):
    merged, whole = load("leduc"), load("leduc", "none")
    x, y = map(np.ones, whole.sequences)
    label = f"{board}:{'cc/' if board else ''}:Qh:r"
    x[list(whole.sequence_labels(0)).index(label)] = 3
    strategy = Strategy.from_weights(whole, (x, y))
    with pytest.raises(InputError, match=r'Player 1 plays .*Q.*abstraction="none"'):
        strategy.weights(merged, 0)
    assert by_label(whole, 0, strategy.weights(whole, 0))[label] == 0.75
    assert strategy.weights(merged, 1).tolist() == Strategy.uniform(merged).weights(merged, 1).tolist()


@pytest.mark.parametrize("abstraction", ["none", "suits", "lossless"])
def test_weights_allow_any_game_that_can_express_the_play(abstraction):
    merged, other = load("leduc"), load("leduc", abstraction)
    strategy = random_strategy(merged, seed=0)
    copy = Strategy.from_weights(other, [strategy.weights(other, player) for player in (0, 1)])
    for player in (0, 1):
        assert copy.weights(merged, player) == pytest.approx(strategy.weights(merged, player))


@pytest.mark.parametrize(
    ("game", "player", "message"),
    [
        (load("leduc"), 0, "same game"),
        (load([[1]]), 0, "same game"),
        (KUHN, 2, "0 or 1"),
        ("kuhn", 0, "load"),
    ],
)
def test_weights_refuse_another_game_or_player(game, player, message):
    with pytest.raises(InputError, match=message):
        UNIFORM.weights(game, player)


@given(any_poker, seeds)
def test_mixes_agree_with_the_analysis_at_the_first_decision(rules, seed):
    strategy, place, deck = random_strategy(Game(rules), seed), Place.find(rules), rules.deck
    assume(isinstance(place.node, Decision))
    board = int((strategy.classes[place.decision.player][place.stage] >= 0).any(axis=1).argmax())
    node = solver.analyse(strategy).node(place.history, deck.spell(deck.boards(place.stage)[board]))
    mixes = strategy.mixes(place, np.array([board, board]))
    assert mixes.shape == (2, len(deck.hands), len(node.actions))
    assert mixes[1, list(map(deck.hand_names.index, node.hands))].tolist() == node.frequency.tolist()
