"""Finds a position from the name of a game and the names of moves."""

import os
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import Any

import abstractions
from abstractions import Game, InputError
from abstractions.general.tree import LEAF
from abstractions.loading import OPENSPIEL
from abstractions.support.errors import place
from solver.search import openspiel, trees
from solver.search.state import Move, State, legal_moves

LISTED = 500  # legal moves in a message


def position(game: Any, moves: str | Iterable[Move] = (), *, size_limit: int | None = None) -> State:
    """The position after `moves`: a list of moves or their names, or names joined by commas.

    `game` is `openspiel:NAME` or the path of an .efg file, a loaded game, or a state, ours or OpenSpiel's.
    `size_limit` is for the nodes of a file.
    """
    state, played = _start(game, size_limit), 0
    if isinstance(moves, str):
        words, joined = deque(moves.split(",") if moves.strip() else ()), True
    else:
        words, joined = deque(moves), False
    while words:
        played += 1
        with place(f"Move {played}"):
            state = state.child(_take(state, words, joined))
    return state


def names(state: State) -> dict[Move, str]:
    """The name of each legal move: its label, or its number if that is empty, unprintable or repeated."""
    labels = {move: " ".join(state.label(move).split()) for move in legal_moves(state)}
    named = {move: label if label and label.isprintable() else str(move) for move, label in labels.items()}
    distinct = len(set(map(_bare, named.values()))) == len(named)
    return named if distinct else {move: str(move) for move in named}


def _start(game: Any, size_limit: int | None) -> State:
    if isinstance(game, str | os.PathLike):
        game = _load(os.fspath(game).strip(), size_limit)
    if isinstance(game, State):
        return game
    if isinstance(game, Game):
        return trees.root(game)
    if hasattr(game, "new_initial_state"):
        return openspiel.adapt(game.new_initial_state())
    if hasattr(game, "get_game"):
        return openspiel.adapt(game)
    raise InputError(f"Cannot search a {type(game).__name__}. Give a game's name, a game or a state.")


def _load(name: str, size_limit: int | None) -> Any:
    if name.lower().startswith(OPENSPIEL):
        with place(name[:200]):
            return openspiel.named(name[len(OPENSPIEL) :])
    if name.lower().endswith(".efg"):
        return abstractions.load(name, size_limit=size_limit)
    raise InputError(
        f"Cannot search {name!r}. Give an .efg file, or a name such as openspiel:tic_tac_toe. Poker and "
        "matrix games have hidden information or simultaneous moves: for those, use `saddle solve`."
    )


def _take(state: State, words: deque[Any], joined: bool) -> Move:
    """Removes the next move from `words`. A label such as x(1,1) spans several, and the longest is taken."""
    if state.turn() == LEAF:
        raise InputError("the game is already over. Give fewer moves.")
    named = names(state)
    if not isinstance(words[0], str) and words[0] in state.moves():
        return words.popleft()
    legal = {_bare(str(move)): move for move in named} | {_bare(name): move for move, name in named.items()}
    most = 1 + max(name.count(",") for name in legal) if joined else 1
    ahead = [str(word).strip() for word in islice(words, most)]
    for length in range(len(ahead), 0, -1):
        if (name := _bare(",".join(ahead[:length]))) in legal:
            for _ in range(length):
                words.popleft()
            return legal[name]
    typed = ahead[0] if ahead[0].isdigit() else ",".join(ahead)
    listing = [name if name == str(move) else f"{name} [{move}]" for move, name in named.items()]
    more = f" and {len(listing) - LISTED:,} more" if len(listing) > LISTED else ""
    raise InputError(f"{typed[:80]!r} is not legal. The legal moves are {', '.join(listing[:LISTED])}{more}.")


def _bare(name: str) -> str:
    return "".join(name.split())
