"""Small games for the tests of search, and their values by the plainest recursion."""

import math
import random
from functools import cache
from typing import NamedTuple

from solver.search import CHANCE, LEAF, State


class Node(NamedTuple):
    turn: int
    children: tuple = ()
    chances: tuple = ()
    payoff: float = 0.0
    noisy: tuple = ()


class Graph(State):
    """Nodes in a list, the root first. One with several parents is a transposition."""

    def __init__(self, nodes, at=0, limits=(-math.inf, math.inf)):
        self.nodes, self.at, self.node, self.limits = nodes, at, nodes[at], limits

    def turn(self):
        return self.node.turn

    def moves(self):
        return range(len(self.node.children))

    def child(self, move):
        return Graph(self.nodes, self.node.children[move], self.limits)

    def payoff(self):
        return self.node.payoff

    def key(self):
        return self.at

    def chances(self):
        return self.node.chances

    def bounds(self):
        return self.limits

    def noisy(self, move):
        return move in self.node.noisy


def leaf(payoff):
    return Node(LEAF, payoff=payoff)


def random_graph(seed, size=40, reach=9):
    """Has chance, repeated turns, ties, impossible outcomes, and transpositions between unequal depths."""
    rng, nodes = random.Random(seed), []
    scale, shift, grain = rng.choice([1, 0.1, 1e6]), rng.choice([0, 0, 50]), rng.choice([1, 2, 20])
    turns = rng.choice([(0, 1), (0, 1, CHANCE), (0, 0, 1, 1, CHANCE)])
    for at in range(size):
        later = range(at + 1, min(at + reach, size))
        if len(later) < 4 or (at and rng.random() < 0.15):
            nodes.append(leaf(shift + scale * rng.randint(-grain, grain)))
            continue
        children = tuple(rng.choices(later, k=rng.randint(1, 4)))
        weights = [rng.randint(1, 5), *(rng.randint(0, 5) for _ in children[1:])]
        chances = tuple(weight / sum(weights) for weight in weights)
        nodes.append(Node(rng.choice(turns), children, chances, noisy=(rng.randrange(6),)))
    return Graph(nodes, limits=(shift - scale * grain, shift + scale * grain))


def corridor(length):
    """Each player in turn may give up, or go on towards a payoff of 0.5."""
    steps = [Node(at % 2, (length + 1 + at % 2, at + 1)) for at in range(length)]
    return Graph([*steps, leaf(0.5), leaf(-1), leaf(1)], limits=(-1, 1))


def true_values(graph):
    """A function from a node's number to its value."""

    @cache
    def value(at):
        node = graph.nodes[at]
        below = [value(child) for child in node.children]
        if node.turn == CHANCE:
            return sum(chance * each for chance, each in zip(node.chances, below, strict=True))
        return node.payoff if node.turn == LEAF else (max, min)[node.turn](below)

    return value


def efg_text(graph):
    """The graph unfolded into a tree."""
    lines, stack = ['EFG 2 R "graph" { "One" "Two" } ""'], [graph.at]
    while stack:
        node, number = graph.nodes[stack.pop()], len(lines)
        if node.turn == LEAF:
            lines.append(f't "" {number} "" {{ {node.payoff!r} {-node.payoff!r} }}')
        elif node.turn == CHANCE:
            moves = " ".join(f'"" {chance!r}' for chance in node.chances)
            lines.append(f'c "" {number} "" {{ {moves} }} 0')
        else:
            moves = '"" ' * len(node.children)
            lines.append(f'p "" {node.turn + 1} {number} "" {{ {moves}}} 0')
        stack.extend(reversed(node.children))
    return "\n".join(lines)
