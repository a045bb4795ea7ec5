"""Game-tree search for games of perfect information. It needs no other part of `solver`."""

from abstractions.general.tree import CHANCE, LEAF
from solver.search.alphabeta import Features
from solver.search.driver import search
from solver.search.positions import position
from solver.search.result import Result
from solver.search.state import State

__all__ = ["CHANCE", "LEAF", "Features", "Result", "State", "position", "search"]
