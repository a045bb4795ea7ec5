import itertools
import runpy
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from abstractions import InputError
from solver.search import CHANCE, Features, context, position, search
from tests.solver.search.games import Graph, Node, corridor, leaf

METHODS = ["minimax", "alphabeta", "mcts"]
ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("method", METHODS[:2])
def test_ten_thousand_moves_deep(method):
    result = search(corridor(10_000), method)
    assert (result.value, result.exact, result.line) == (0.5, True, (1,) * 10_000)
    assert result.nodes < 300_000


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("ticks", [0.5, 100])
def test_the_time_limit_gives_a_legal_move(monkeypatch, method, ticks):
    monkeypatch.setattr(context, "time", SimpleNamespace(perf_counter=itertools.count().__next__))
    state = position("openspiel:chess")
    result = search(state, method, time_limit=ticks)
    assert (result.status, result.exact) == ("time_limit", False) and result.move in state.moves()
    assert result.seconds < ticks + 5 and abs(result.value) <= 1


@pytest.mark.parametrize("method", METHODS)
def test_ctrl_c_keeps_the_best_so_far(method):
    def press(_):
        raise KeyboardInterrupt

    state = position("openspiel:connect_four", [0, 3, 0, 3, 0])
    result = search(state, method, progress=press)
    assert (result.status, result.exact) == ("interrupted", False) and result.move in state.moves()


@pytest.mark.parametrize("limits", [{"depth": 2}, {"method": "mcts", "simulations": 200}])
def test_a_seed_repeats_a_run(limits):
    state = position("openspiel:connect_four")
    first, again, other = (replace(search(state, seed=seed, **limits), seconds=0) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("method", METHODS)
def test_a_finished_game(method):
    result = search(Graph([leaf(3)]), method)
    assert (result.value, result.exact, result.move, result.nodes) == (3, True, None, 1)


def test_an_endless_game_stops_at_the_longest_line(monkeypatch):
    monkeypatch.setattr(Graph, "longest_line", 100)
    result = search(Graph([Node(0, (1,)), Node(1, (0,))]), features=Features(deepening=False))
    assert (result.status, result.move) == ("memory_limit", 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "alpha-beta"}, "Did you mean 'alphabeta'"),
        ({"depth": 0}, "depth must be"),
        ({"time_limit": float("nan")}, "time limit must be"),
        ({"simulations": 5}, "belong to the method mcts"),
        ({"method": "mcts", "features": Features()}, "belong to the method alphabeta"),
        ({"evaluate": lambda _: 5}, "evaluation of 5 .* bounds, -1 to 1"),
        ({"evaluate": lambda _: float("nan")}, "evaluation of nan"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        search(corridor(5), **options)


def test_false_bounds_are_refused():
    with pytest.raises(InputError, match="payoff of 2"):
        search(Graph([Node(0, (1,)), leaf(2)], limits=(-1, 1)))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("broken", "message"), [(Node(1), "no moves"), (Node(CHANCE, (2, 2), (0.5, 0.6)), "add up to 1")]
)
def test_broken_rules_are_refused(method, broken, message):
    with pytest.raises(InputError, match=message):
        search(Graph([Node(0, (1,)), broken, leaf(0)]), method, evaluate=lambda _: 0)


def test_the_example_game():
    sticks = runpy.run_path(str(ROOT / "scripts" / "own_game.py"))["Sticks"]
    result = search(sticks(3))  # a roll wins at once four times in six, and otherwise loses
    assert result.move == "roll" and result.value == pytest.approx(1 / 3)


def test_search_needs_no_numba():
    check = "import sys, solver.search; assert not {'numba', 'pyspiel'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)
