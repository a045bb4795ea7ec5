import pytest

import abstractions
import solver
from abstractions import InputError
from solver import export, load_strategy
from tests.solver.strategy.general.helpers import BLUFF, PENNIES, assert_same, load_text, scattered


def test_sets_come_in_the_order_of_a_depth_first_walk(tmp_path):
    game, path = load_text(tmp_path, BLUFF), tmp_path / "profile.txt"
    shares = {"High:bet": 1, "Raised:call": 3, "Raised:fold": 1, "Low:bet": 2**-20, "Low:check": 1 - 2**-20}
    weights = [shares.get(label, 0) for label in game.sequence_labels(0)], [1, 1, 1, 2]
    export(strategy := solver.Strategy.from_weights(game, weights), path, format="gambit")
    assert path.read_text() == "NE,1,0,0.75,0.25,0.00000095367431640625,0.9999990463256836,0.25,0.25,0.5\n"
    assert_same(load_strategy(path, game), strategy)


def test_gambits_own_output_is_read(tmp_path):
    game, path = load_text(tmp_path, PENNIES), tmp_path / "out"
    path.write_text("Compute Nash equilibria by solving a linear program\r\n\r\nNE,3/7,4/7,2/7,5/7\r\n")
    assert solver.evaluate(load_strategy(path, game)).gap < 1e-15
    for text, message in (
        ("NE,1,1,1,0", "sum to 2"),
        ("NE,0.4,0.4,1,0", "sum to 0.8"),
        ("NE,1,0,1", "3 probabilities"),
        ("NE,1,0,1,0\n" * 2, "2 profiles"),
    ):
        path.write_text(text)
        with pytest.raises(InputError, match=message):
            load_strategy(path, game)


def test_a_set_that_play_never_reaches_may_sum_to_less_than_one(tmp_path):
    game, path = load_text(tmp_path, BLUFF), tmp_path / "out"
    path.write_text("NE,0,1,0,0,0,1,3/4,0,0")
    first, second = load_strategy(path, game).behaviour
    assert (first[3:5].tolist(), second[1:].tolist()) == ([0.5, 0.5], [1, 0, 0])


@pytest.mark.parametrize("name", ["kuhn", "leduc", "openspiel:kuhn_poker"])
def test_a_profile_fits_the_tree_that_openspiel_writes(tmp_path, name):
    import pyspiel
    from open_spiel.python.algorithms.gambit import export_gambit

    strategy = scattered(abstractions.load(name))
    export(strategy, tmp_path / "a.txt", format="gambit")
    tree = load_text(
        tmp_path, export_gambit(pyspiel.load_game(f"{'leduc' if name == 'leduc' else 'kuhn'}_poker"))
    )
    figures = solver.evaluate(load_strategy(tmp_path / "a.txt", tree)).figures()
    assert figures == pytest.approx(solver.evaluate(strategy).figures(), abs=1e-12)


@pytest.mark.parametrize(
    ("game", "name", "options", "message"),
    [
        ("leduc:cap=1", "a.txt", {"format": "gambit"}, "no counterpart of leduc:cap=1"),
        ("kuhn", "a.txt", {"format": "gambit", "board": ""}, "writes the whole strategy"),
        ("kuhn", "a.txt", {"format": "gamit"}, "Did you mean 'gambit'"),
        ("kuhn", "a.efg", {"format": "gambit"}, "End it in .txt"),
        ([[1]], "a.json", {"format": "openspiel"}, "needs kuhn, leduc or an openspiel: game"),
    ],
)
def test_refusals(tmp_path, game, name, options, message):
    with pytest.raises(InputError, match=message):
        export(solver.Strategy.uniform(abstractions.load(game)), tmp_path / name, **options)
    assert not list(tmp_path.iterdir())
