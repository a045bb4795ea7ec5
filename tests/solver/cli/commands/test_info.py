import shutil
from pathlib import Path

import pytest

from abstractions import load
from abstractions.poker import sequence_form


def test_the_sizes_are_those_of_the_matrices(saddle):
    sizes, game = saddle("info leduc --json").json, load("leduc")
    assert sizes["sequences"] == [337, 337]
    assert sizes["infosets"] == [matrix.shape[0] - 1 for matrix in game.constraint_matrices()]
    assert sizes["nonzeros"] == game.payoff_matrix().nnz
    assert sizes["classes"] == [3, 9]
    assert sizes["memory_bytes"]["ipm"] > 0


@pytest.mark.parametrize(
    ("arguments", "count"),
    [("rhode-island --abstraction none", "65,160,161"), ("rhode-island:cap=100", "TB, more than the")],
)
def test_huge_games_are_counted_without_building(saddle, monkeypatch, arguments, count):
    monkeypatch.delattr(sequence_form, "treeplex")
    monkeypatch.delattr(sequence_form, "payoff")
    assert count in saddle(f"info {arguments}").out


def test_the_sizes_of_a_lossy_abstraction(saddle):
    sizes = saddle("info leduc --abstraction expectation:2,4 --json").json
    assert (sizes["abstraction"], sizes["classes"]) == ("expectation:2,4,seed=0", [2, 4])


def test_a_holdem_spot_shows_its_board_and_chips(saddle, tmp_path):
    lines = 'game = "holdem"', 'board = "2c4d7h9sJd"', "pot = 60", "stack = 30", 'ranges = ["AA,33", "KK"]'
    (tmp_path / "spot.toml").write_text("\n".join(lines))
    shown = saddle("info spot.toml").out
    assert "2c4d7h9sJd" in shown and "pot 60; stack 30" in shown


@pytest.mark.parametrize("name", ["piosolver.txt", "texassolver.txt", "river-locked.toml", "blinds.game"])
@pytest.mark.filterwarnings("ignore:These commands say how")
def test_a_game_is_converted_to_toml(saddle, tmp_path, name):
    source = Path(__file__).parents[4] / "examples" / name
    shutil.copy(source, tmp_path)
    assert saddle(f"info {name} --json --out new.toml").json["sequences"] == list(load(source).sequences)
    assert load(tmp_path / "new.toml").rules == load(source).rules


@pytest.mark.parametrize(
    ("arguments", "message"),
    [("leduc --out a.csv", "must end in .toml"), ("a.csv --out a.toml", "Only a poker game")],
)
def test_a_conversion_that_cannot_be_made_is_refused(saddle, tmp_path, arguments, message):
    (tmp_path / "a.csv").write_text("1,0\n0,1\n")
    assert message in saddle(f"info {arguments}").err
    assert not (tmp_path / "a.toml").exists()
