import pytest
from hypothesis import given
from hypothesis import strategies as st

from solver.search import minimax, position, search
from tests.solver.search.games import random_graph, true_values


@given(st.integers(0, 2**32))
def test_the_strategy_is_best_in_every_subgame(seed):
    graph = random_graph(seed)
    value, result = true_values(graph), search(graph, "minimax")
    assert result.exact and result.value == pytest.approx(value(0))
    reached = {0}
    for at, node in enumerate(graph.nodes):
        if at in reached:
            reached.update(node.children)
            if node.turn in (0, 1):
                assert value(node.children[result.strategy[at]]) == pytest.approx(value(at))


def test_tic_tac_toe_has_4520_decisions():
    assert len(search(position("openspiel:tic_tac_toe"), "minimax").strategy) == 4520


def test_a_game_too_large_to_hold_gives_the_best_so_far(monkeypatch):
    monkeypatch.setattr(minimax, "MAX_POSITIONS", 100)
    result = search(position("openspiel:connect_four", [3, 0, 3, 0, 3, 1]), "minimax")
    assert (result.status, result.exact, result.move, result.strategy) == ("memory_limit", False, 3, None)
