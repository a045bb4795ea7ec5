import pytest
from hypothesis import given
from hypothesis import strategies as st

import abstractions
import solver
from solver.search import position, search
from tests.solver.search.games import corridor, efg_text, random_graph
from tests.trees import trees


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("trees") / "game.efg"
    return lambda text: path.write_text(text) and abstractions.load(path)


@given(trees(perfect_information=True))
def test_search_agrees_with_the_normal_form(load, tree):
    for method in "minimax", "alphabeta":
        result = search(position(load(tree.text)), method)
        assert result.exact and result.value == pytest.approx(tree.value, abs=1e-8)


@given(st.integers(0, 2**32))
def test_search_agrees_with_the_interior_point(load, seed):
    graph = random_graph(seed, size=20)
    game = load(efg_text(graph))
    gap = 1e-7 * (graph.limits[1] - graph.limits[0])
    solved = solver.solve(game, "ipm", gap=gap)
    assert solved.status == "converged"
    for state in graph, position(game):
        for method in "minimax", "alphabeta":
            assert search(state, method).value == pytest.approx(solved.value, rel=0, abs=gap)


def test_a_deep_file(load):
    result = search(position(load(efg_text(corridor(10_000)))), "minimax")
    assert (result.value, result.line) == (0.5, (2,) * 10_000)
