"""The positions of an OpenSpiel game."""

from collections.abc import Hashable
from hashlib import blake2b
from random import Random
from typing import Any

from abstractions import InputError
from abstractions.general.scope import require_two_players
from abstractions.general.tree import CHANCE, LEAF
from solver.search.state import State, hidden

TURNS = {0: 0, 1: 1, -1: CHANCE, -4: LEAF}  # by OpenSpiel's player number
PLAYOUT_MOVES = 50  # moves of a playout between two checks of the clock

# In these games a state's string, the turn and the number of moves determine all that follows, so they can
# detect transpositions. In others the string may omit repetitions, counters or rewards.
TRANSPOSABLE = {
    "breakthrough",
    "clobber",
    "connect_four",
    "dots_and_boxes",
    "hex",
    "mnk",
    "nim",
    "othello",
    "pentago",
    "tic_tac_toe",
}


def named(spec: str) -> "OpenSpielState":
    """The start of a game such as `connect_four(rows=4)`."""
    from abstractions.formats.general import openspiel  # which imports SciPy

    with openspiel.explained(), openspiel.quiet():
        return adapt(openspiel.load_game(spec).new_initial_state())


def adapt(state: Any) -> "OpenSpielState":
    """An OpenSpiel state as a `State`. Refuses a game that search cannot solve."""
    game = state.get_game()
    kind = game.get_type()
    require_two_players(game.num_players(), "by OpenSpiel's count")
    if kind.dynamics.name != "SEQUENTIAL":
        raise hidden("The game has simultaneous moves")
    if kind.information.name != "PERFECT_INFORMATION":
        raise hidden("The game has hidden information")
    if kind.utility.name not in ("ZERO_SUM", "CONSTANT_SUM"):
        raise InputError("The game is general-sum, and Saddle searches only zero-sum and constant-sum games.")
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC":
        raise InputError("The game samples its chance moves. Search needs one that lists them.")
    return OpenSpielState(state.clone(), kind.short_name in TRANSPOSABLE)


class OpenSpielState(State):
    """A move is OpenSpiel's action number, and `raw` is its own state, for evaluation functions to read."""

    longest_line = 4000  # each state holds its own history, so memory grows with the square

    def __init__(self, raw: Any, transposable: bool) -> None:
        self.raw, self._transposable, self._turn = raw, transposable, TURNS[raw.current_player()]

    def turn(self) -> int:
        return self._turn

    def moves(self) -> list[int]:
        if self._turn == CHANCE:
            return [move for move, _ in self.raw.chance_outcomes()]
        return self.raw.legal_actions()

    def child(self, move: int) -> "OpenSpielState":
        return OpenSpielState(self.raw.child(move), self._transposable)

    def payoff(self) -> float:
        return self.raw.returns()[0]  # which includes the rewards along the way

    def key(self) -> Hashable:
        if self._transposable:
            return self._turn, self.raw.move_number(), str(self.raw)
        history = self.raw.history_str().encode()
        return blake2b(history, digest_size=32).digest()  # short, however long the game

    def chances(self) -> list[float]:
        return [chance for _, chance in self.raw.chance_outcomes()]

    def bounds(self) -> tuple[float, float]:
        game = self.raw.get_game()
        return game.min_utility(), game.max_utility()

    def wander(self, random: Random) -> "OpenSpielState":
        """Plays on one copy, where `child` would make a copy for each move."""
        raw = self.raw.clone()
        for _ in range(PLAYOUT_MOVES):
            if (turn := TURNS[raw.current_player()]) == LEAF:
                break
            if turn == CHANCE:
                raw.apply_action(random.choices(*zip(*raw.chance_outcomes(), strict=True))[0])
            else:
                raw.apply_action(random.choice(raw.legal_actions()))
        return OpenSpielState(raw, self._transposable)

    def label(self, move: int) -> str:
        label = self.raw.action_to_string(self.raw.current_player(), move)
        return "" if label.strip().isdigit() else label  # a number always means an action's
