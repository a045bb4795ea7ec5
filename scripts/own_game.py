"""A game of one's own for search: take one or two sticks, or roll a die and take that many. The last wins.

Usage: python scripts/own_game.py [STICKS]
"""

import sys
from dataclasses import dataclass

from solver.search import CHANCE, LEAF, State, search


@dataclass(frozen=True)
class Sticks(State):
    left: int
    player: int = 0
    rolling: bool = False

    def turn(self):
        return LEAF if self.left <= 0 else CHANCE if self.rolling else self.player

    def moves(self):
        return range(1, 7) if self.rolling else (1, 2, "roll")

    def child(self, move):
        if move == "roll":
            return Sticks(self.left, self.player, rolling=True)
        return Sticks(self.left - move, 1 - self.player)

    def payoff(self):
        return 1 if self.player == 1 else -1  # whoever moved last has won

    def key(self):
        return self

    def bounds(self):
        return -1, 1


if __name__ == "__main__":
    start = Sticks(int(sys.argv[1]) if sys.argv[1:] else 12)
    for method in "minimax", "alphabeta", "mcts":
        result = search(start, method)
        kind = "exactly" if result.exact else "about"
        print(f"{method}: {result.move}, worth {kind} {result.value:+.4f}, after {result.nodes:,} nodes")
