import pytest

from solver.search import CHANCE, LEAF, mcts, position, search
from tests.solver.search.games import Graph, Node, leaf


@pytest.mark.parametrize(
    ("moves", "wins", "sign"), [([3, 3, 4, 4], (2, 5), 1), ([0, 3, 3, 4, 4], (2, 5), -1)]
)
def test_it_finds_a_forced_win(moves, wins, sign):
    result = search(position("openspiel:connect_four", moves), "mcts", simulations=2000)
    assert result.move in wins and sign * result.value > 0.7 and not result.exact


@pytest.mark.parametrize("seat", [0, 1])
def test_it_does_not_lose_tic_tac_toe_to_perfect_play(seat):
    for seed in range(3):
        state = position("openspiel:tic_tac_toe", [[0], [1], [4]][seed] if seat else [])
        while state.turn() != LEAF:
            ours = {"method": "mcts", "simulations": 3000} if state.turn() == seat else {}
            state = state.child(search(state, seed=seed, **ours).move)
        assert state.payoff() == 0


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-9, 0), (1e9, 0), (1, 1e6)])
def test_payoffs_may_have_any_scale(scale, shift):
    """The first move is better against random replies, and the gamble better against good ones."""
    inner = [Node(0, (1, 2)), Node(1, (3, 3, 3, 4)), Node(CHANCE, (3, 4), (0.6, 0.4))]
    graph = Graph([*inner, leaf(shift + scale), leaf(shift - scale)])
    result = search(graph, "mcts", simulations=3000)
    assert result.move == 1 and (result.value - shift) / scale == pytest.approx(0.2, abs=0.06)


def test_the_tree_stops_growing(monkeypatch):
    monkeypatch.setattr(mcts, "MAX_NODES", 10)
    result = search(position("openspiel:tic_tac_toe"), "mcts", simulations=500)
    assert len(result.line) == 1 and result.status == "simulation_limit"
