"""What a search needs to know of a game."""

import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from random import Random
from typing import Any

from abstractions import InputError
from abstractions.general.tree import CHANCE, LEAF

Move = Any  # whatever the game likes, if it is hashable
SIGN = {0: 1, 1: -1, CHANCE: 1, LEAF: 1}  # turns player 1's value into that of whoever is to move


class State(ABC):
    """A position, which never changes. The first five methods are required."""

    longest_line = 200_000  # a search holds every position of a line at once, and stops at this many

    @abstractmethod
    def turn(self) -> int:
        """0 for player 1, 1 for player 2, CHANCE, or LEAF once the game is over."""

    @abstractmethod
    def moves(self) -> Sequence[Move]:
        """The legal moves, or chance's outcomes, in the same order on every call."""

    @abstractmethod
    def child(self, move: Move) -> "State":
        """The position after `move`."""

    @abstractmethod
    def payoff(self) -> float:
        """All that player 1 has won, at a leaf."""

    @abstractmethod
    def key(self) -> Hashable:
        """Equal only for positions with the same turn, the same moves ever after, and the same payoffs."""

    def chances(self) -> Sequence[float]:
        """The probability of each of `moves()` on chance's turn."""
        count = len(self.moves())
        return [1 / count] * count

    def bounds(self) -> tuple[float, float]:
        """No payoff that can follow lies outside these."""
        return -math.inf, math.inf

    def noisy(self, move: Move) -> bool:
        """Whether `move`, like a capture, changes too much for a search to stop just before it."""
        return False

    def label(self, move: Move) -> str:
        return str(move)

    def wander(self, random: Random) -> "State":
        """The position after one or more random moves. Playouts spend their time here."""
        return self.child(sample(self, random))


def legal_moves(state: State) -> Sequence[Move]:
    if not len(moves := state.moves()):
        raise InputError("The game has a position with no moves that is not an ending. Check its rules.")
    return moves


def outcomes(state: State) -> list[tuple[Move, float]]:
    """Chance's moves, with their probabilities."""
    moves, chances = legal_moves(state), state.chances()
    if len(moves) != len(chances) or min(chances) < 0 or not abs(sum(chances) - 1) <= 1e-6:
        raise InputError("Each of chance's moves needs a probability, and they must add up to 1.")
    return list(zip(moves, chances, strict=True))


def sample(state: State, random: Random) -> Move:
    """A random move: by its probability for chance, and otherwise uniformly."""
    if state.turn() == CHANCE:
        return random.choices(*zip(*outcomes(state), strict=True))[0]
    return random.choice(legal_moves(state))


def hidden(cause: str) -> InputError:
    """The error for a game with hidden information or simultaneous moves."""
    return InputError(f"{cause}, and search is for players who take turns and see all. Use `saddle solve`.")
