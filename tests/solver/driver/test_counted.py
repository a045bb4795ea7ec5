import pytest

from abstractions import InputError, load
from abstractions.loading import load_or_count
from abstractions.poker.counted_game import CountedGame
from solver.driver.choice import memory_by_method, memory_by_precision
from solver.driver.counted import built_to_solve, counted_memory
from solver.parallel.machine import INTERPRETER_BYTES
from solver.settings import Settings

TWO_CARDS = "rhode-island:ranks=4,hole_cards=2,board_cards=0/3/1"


@pytest.mark.parametrize(
    ("name", "reduction", "precision"),
    [
        (TWO_CARDS, "suits", "auto"),
        ("rhode-island:ranks=7", "suits", "compact"),
        ("rhode-island:ranks=4", "none", "double"),
    ],
)
def test_the_memory_is_that_of_the_built_game(name, reduction, precision):
    game = load(name, reduction)
    built = memory_by_method(game, precision), memory_by_precision(game, Settings())
    counted = counted_memory(CountedGame(game.rules, reduction, name), precision)
    assert counted[0].pop("lp") >= built[0].pop("lp")  # which goes by a bound on the nonzeros
    for mine, theirs in zip(counted, built, strict=True):
        assert list(mine) == list(theirs)
        for key, size in mine.items():
            assert size - INTERPRETER_BYTES == pytest.approx(theirs[key] - INTERPRETER_BYTES, rel=0.05)


@pytest.mark.parametrize("board", ["0/3/1/1,bets=2/2/4/4", "0/3/1,bets=2/2/4"])
def test_holdem_is_refused_without_being_built(monkeypatch, board):
    monkeypatch.delattr(CountedGame, "build")
    name = f"limit:ranks=13,suits=4,blinds=1/2,cap=4,hole_cards=2,board_cards={board}"
    with pytest.raises(InputError, match=r"or more by any method, but .* fewer ranks"):
        built_to_solve(load_or_count(name, size_limit=10**15), 64 * 10**9)


def test_a_game_that_just_fits_is_built():
    game = load(TWO_CARDS)
    least = min(memory_by_precision(game, Settings(threads=1)).values())
    built = built_to_solve(CountedGame(game.rules, "lossless", game.name), least)
    assert (built.name, built.sequences) == (game.name, game.sequences)
    assert built_to_solve(game, 1) is game
