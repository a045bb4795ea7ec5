import itertools
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from solver.search import CHANCE, LEAF, Features, State, position, search
from solver.search.alphabeta import AlphaBeta
from solver.search.context import Context
from tests.solver.search.games import Graph, Node, leaf, random_graph, true_values

seeds = st.integers(0, 2**32)
EVERY_CHOICE = [
    Features(table, *switches)
    for table in (0, 3, 1000)
    for switches in itertools.product((False, True), repeat=4)
]


def near(value, graph):
    return pytest.approx(value, rel=0, abs=1e-12 * max(map(abs, graph.limits)))


def liar(graph, seed):
    rng = random.Random(seed)
    return lambda _: rng.choice([*graph.limits, rng.uniform(*graph.limits)])


@settings(max_examples=40)
@given(seeds)
def test_every_choice_of_features_gives_the_value_and_a_line_that_keeps_it(seed):
    graph = random_graph(seed, size=24)
    value = true_values(graph)
    for features in EVERY_CHOICE:
        result, state = search(graph, features=features, evaluate=liar(graph, seed)), graph
        assert result.exact and result.value == near(value(0), graph)
        for move in result.line:
            assert state.turn() in (0, 1)
            state = state.child(move)
            assert value(state.at) == near(value(0), graph)
        assert state.turn() in (CHANCE, LEAF)


@settings(max_examples=150)
@given(seeds)
def test_all_that_the_table_calls_proved_is_true_whatever_the_estimates(seed):
    graph = random_graph(seed)
    value, context = true_values(graph), Context(graph, None, 0, liar(graph, seed), None)
    searcher, slack = AlphaBeta(context, Features()), 1e-12 * max(map(abs, graph.limits))
    for depth in range(1, 12):
        context.recurse(searcher.negamax(graph, depth, -math.inf, math.inf))
        for at, entry in searcher.table.items():
            own = -value(at) if graph.nodes[at].turn == 1 else value(at)
            assert not entry.found.proved or entry.lower - slack <= own <= entry.upper + slack


@given(seeds, st.integers(1, 5))
def test_a_depth_limit_gives_what_minimax_gives(seed, depth):
    graph = random_graph(seed)
    guesses = {"depth": depth, "evaluate": lambda state: random.Random(state.at).uniform(*graph.limits)}
    ours = search(graph, features=Features(table=0, quiescence=False), **guesses)
    assert ours.value == near(search(graph, "minimax", **guesses).value, graph)


class Uniform(State):
    """The first move is always the best."""

    def __init__(self, width, depth, seen, path=()):
        self.width, self.depth, self.seen, self.path = width, depth, seen, path

    def turn(self):
        return LEAF if len(self.path) == self.depth else len(self.path) % 2

    def moves(self):
        return range(self.width)

    def child(self, move):
        return Uniform(self.width, self.depth, self.seen, (*self.path, move))

    def payoff(self):
        self.seen.append(self.path)
        return -sum(move * (-1 / self.width) ** ply for ply, move in enumerate(self.path))

    def key(self):
        return self.path


@pytest.mark.parametrize(("b", "d"), [(2, 1), (2, 9), (3, 4), (3, 7), (5, 5), (7, 4)])
def test_perfect_ordering_visits_the_minimal_tree(b, d):
    seen = []
    assert search(Uniform(b, d, seen), features=Features(deepening=False)).value == 0
    assert len(seen) == b ** math.ceil(d / 2) + b ** (d // 2) - 1


@pytest.mark.parametrize("seed", range(4))
def test_tic_tac_toe_is_proved_a_draw_in_under_11000_nodes(seed):
    result = search(position("openspiel:tic_tac_toe"), seed=seed)
    assert (result.value, result.exact, len(result.line)) == (0, True, 9) and result.nodes < 11_000


def test_a_win_is_proved_without_seeing_the_rest_of_the_game():
    result = search(position("openspiel:connect_four", [3, 3, 4, 4]))
    assert (result.value, result.exact) == (1, True) and result.move in (2, 5) and result.depth <= 4


def test_a_real_win_beats_an_estimate_at_the_bound():
    graph = Graph([Node(0, (1, 2)), Node(1, (3,)), leaf(1), leaf(-1)], limits=(-1, 1))
    result = search(graph, depth=1, evaluate=lambda _: 1)
    assert (result.move, result.exact) == (1, True)


def test_quiescence_sees_the_recapture_beyond_the_limit():
    nodes = [Node(0, (1, 2)), Node(1, (3, 4), noisy=(1,)), leaf(0), leaf(1), leaf(-8)]
    blind, calm = (
        search(Graph(nodes), depth=1, evaluate=lambda _: 1, features=Features(quiescence=on))
        for on in (False, True)
    )
    assert (blind.move, blind.value, calm.move, calm.value) == (0, 1, 1, 0)


def test_bounds_prune_at_chance_nodes():
    nodes = [Node(0, (1, 2)), leaf(0.5), Node(CHANCE, (3, 4, 4), (0.5, 0.25, 0.25)), leaf(-1), leaf(1)]
    plain, pruned = (
        search(Graph(nodes, limits=(-1, 1)), features=Features(deepening=False, bounds=on))
        for on in (False, True)
    )
    assert (plain.nodes, pruned.nodes) == (6, 4) and pruned.exact and pruned.value == 0.5


def test_the_table_is_bounded():
    context = Context(position("openspiel:tic_tac_toe"), None, 0, None, None)
    searcher = AlphaBeta(context, Features(table=50))
    assert context.recurse(searcher.negamax(context.root, 9, -math.inf, math.inf)).value == 0
    assert len(searcher.table) == 50
