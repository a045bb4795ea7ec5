"""A spot apart from its board: reading one that has none, and moving one to another board."""

import statistics
from dataclasses import replace
from pathlib import Path
from typing import Any

from abstractions import InputError, Spot
from abstractions.formats.poker.as_json import rules_to_json
from abstractions.formats.poker.reading import SUFFIXES, is_toml_without_board, read_rules
from abstractions.poker.betting.histories import Place
from abstractions.poker.cards.deck import RANKS, SUITS
from abstractions.poker.chance.deals import possible
from abstractions.poker.rules.locks import Lock
from abstractions.support.errors import place


def read_spot(path: str) -> Spot | None:
    """The spot in a file, or None if it is a TOML file that lacks a board."""
    if is_toml_without_board(path):
        return None
    return _require_spot(read_rules(path) if Path(path).suffix.lower() in SUFFIXES else None, path)


def read_boardless_spot(path: str, length: int) -> Spot:
    """The spot in a TOML file that lacks a board, on some board of `length` cards that the ranges allow."""
    errors = []
    for start in range(len(RANKS)):
        board = "".join(RANKS[(start + k) % len(RANKS)] + SUITS[(start + k) % 4] for k in range(length))
        try:
            return _require_spot(read_rules(path, board=board), path)
        except InputError as error:
            errors.append(str(error))
    raise InputError(statistics.mode(errors))  # the fault that does not depend on the board


def on_board(spot: Spot, board: str) -> tuple[Spot, list[int]]:
    """The spot on another board, with its ranges as they were written.

    A lock that covers no hand there is left out. The second result has the numbers of those, from 1.
    """
    bare = replace(spot, board=board, locks=())
    holding, idle = [], []
    for number, lock in enumerate(spot.locks, 1):
        with place(f"Lock {number}"):
            if _covers_a_hand(bare, lock):
                holding.append(lock)
            else:
                idle.append(number)
    return replace(bare, locks=tuple(holding)), idle


def spot_record(spot: Spot) -> dict[str, Any]:
    """The fields of a spot as plain data, with the hands that its own board blocks."""
    ranges = [
        {hand: weight for hand, weight in zip(spot.deck.hand_names, weights, strict=True) if weight}
        for weights in (each.unblocked.tolist() for each in spot.ranges)
    ]
    return rules_to_json(spot)[1] | {"ranges": ranges}


def _covers_a_hand(spot: Spot, lock: Lock) -> bool:
    deck, where = spot.deck, Place.find(spot, lock.history)
    for action, _ in lock.strategy:
        where.action_number(action)  # a wrong one is refused on any board
    if lock.board is not None:  # on its own board, the game checks the rest
        return set(deck.parse(lock.board)[: len(deck.shown)]) <= set(deck.shown)
    held = lock.held(deck, deck.boards(where.stage))
    return bool((held & possible(spot, where.decision.player, where.stage)).any())


def _require_spot(rules: object, path: str) -> Spot:
    if not isinstance(rules, Spot):
        raise InputError(
            f"A batch solves a hold'em spot, which {path[:200]} is not. Give the file of one, such as "
            "examples/turn.toml."
        )
    return rules
