"""Monte Carlo tree search with Kocsis and Szepesvári's UCT rule. Values are player 1's."""

import math
from dataclasses import dataclass, field
from itertools import count

from abstractions.general.tree import CHANCE, LEAF
from solver.search.context import Context
from solver.search.result import Evaluation, Line
from solver.search.state import SIGN, Move, State, legal_moves, sample

EXPLORATION = 1.0  # for payoffs that span 1
MAX_NODES = 1_000_000  # after which the tree stops growing, and the simulations go on
FIRST_REPORT = 1000  # simulations; further reports come at each doubling


@dataclass(slots=True)
class Node:
    turn: int
    visits: int = 0
    mean: float = 0.0
    children: dict[Move, "Node"] = field(default_factory=dict)


def mcts(context: Context, limit: float, simulations: float) -> str:
    """Runs simulations, each to depth `limit` at most. Returns the status."""
    tree, due = Tree(context, limit), FIRST_REPORT
    try:
        for done in count(1):
            tree.simulate()
            if done >= simulations:
                break
            if done == due:
                context.report(tree.best(), tree.height)
                due *= 2
    finally:
        if tree.root.visits:
            context.report(tree.best(), tree.height)
    return "simulation_limit"


class Tree:
    """The search tree, with the visits and the mean payoff of each node."""

    def __init__(self, context: Context, limit: float) -> None:
        self.context, self.limit = context, limit
        self.root, self.size, self.height = Node(context.root.turn()), 1, 0
        self.least, self.most = math.inf, -math.inf  # of the payoffs so far, which give their scale

    def simulate(self) -> None:
        """Selects a path, adds a node to its end, plays out from there, and backs the payoff up."""
        state, node, depth = self.context.root, self.root, 0
        path = [node]
        self.context.visit()
        while node.turn != LEAF and depth < self.limit and (node.visits or node is self.root):
            move = sample(state, self.context.random) if node.turn == CHANCE else self._select(node, state)
            state, depth = state.child(move), depth + (node.turn != CHANCE)
            self.context.visit()
            child = node.children.get(move) or Node(state.turn())
            if move not in node.children and self.size < MAX_NODES:
                node.children[move] = child
                self.size += 1
            path.append(node := child)
        value = self.context.payoff(state) if node.turn == LEAF else self.context.estimate(state, playouts=1)
        self.least, self.most = min(self.least, value), max(self.most, value)
        self.height = max(self.height, depth)
        for node in reversed(path):
            node.visits += 1
            node.mean += (value - node.mean) / node.visits

    def _select(self, node: Node, state: State) -> Move:
        if untried := [move for move in legal_moves(state) if move not in node.children]:
            return self.context.random.choice(untried)
        sign, spread, log = SIGN[node.turn], self.most - self.least or 1.0, math.log(node.visits)

        def uct(move: Move) -> float:
            child = node.children[move]
            return sign * (child.mean - self.least) / spread + EXPLORATION * math.sqrt(log / child.visits)

        return max(node.children, key=uct)

    def best(self) -> Evaluation:
        """The most visited line, and the mean payoff of its first move."""
        node, steps = self.root, []
        while node.turn != CHANCE and node.children:
            sign = SIGN[node.turn]
            move, node = max(node.children.items(), key=lambda item: (item[1].visits, sign * item[1].mean))
            steps.append((move, node.mean))
        line: Line = None
        for move, _ in reversed(steps):
            line = move, line
        return Evaluation(steps[0][1] if steps else self.root.mean, False, line)
