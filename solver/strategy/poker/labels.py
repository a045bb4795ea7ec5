"""The labels and class maps of poker in a `.saddle` file. Readers go by the labels, and by no order."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from abstractions import InputError
from abstractions.catalogue import rules_from_json
from abstractions.poker.betting.actions import PokerRules
from abstractions.poker.betting.tree import Round, betting_rounds
from abstractions.poker.cards.deck import Deck
from abstractions.poker.chance.classes import IMPOSSIBLE
from abstractions.poker.chance.deals import possible
from abstractions.support.arrays import Ints
from abstractions.support.errors import describe, place
from solver.strategy.archive import HEADER, Archive
from solver.strategy.documents import field


def read_rules(header: dict[str, Any]) -> tuple[PokerRules, dict[tuple[int, int], dict[str, Any]]]:
    """The rules, and the header's table for each (player, round), both from 0 and in order."""
    with place(HEADER):
        rules = rules_from_json(header["game"]["kind"], field(header["game"], "rules", dict))
        entries = dict(sorted(_entries(field(header, "tables", list), rules).items()))
    for (player, stage), entry in entries.items():
        with table_place(player, stage):
            _require_listed(entry, "boards", rules.deck.board_count(stage))
            _require_listed(entry, "lines", betting_rounds(rules)[stage].lines)
    return rules, entries


def table_place(player: int, stage: int) -> AbstractContextManager[None]:
    """Names a table in the message of any `InputError`."""
    return place(f"player {player + 1}, round {stage + 1}")


def axis_labels(deck: Deck, betting: Round, player: int, stage: int) -> dict[str, list[str]]:
    """The labels along each axis of a class map and of a behaviour table, in the order used in memory."""
    decisions = betting.decisions_of(player)
    return {
        "boards": [deck.spell(board) for board in deck.boards(stage).tolist()],
        "hands": deck.hand_names,
        "moves": [f"{decision.history}:{action}" for decision in decisions for action in decision.actions],
        "lines": betting.histories,
    }


def _require_listed(entry: dict[str, Any], axis: str, count: int) -> None:
    """Refuses rules that need far more labels than the file lists, before memory is taken for them."""
    if count > 2 * (found := len(field(entry, axis, list))) + 100:
        raise InputError(f"There are {found} {axis}, but these rules have {count}.")


def _entries(tables: list[Any], rules: PokerRules) -> dict[tuple[int, int], dict[str, Any]]:
    entries = {(field(table, "player", int) - 1, field(table, "round", int) - 1): table for table in tables}
    expected = {(player, stage) for player in (0, 1) for stage in range(rules.rounds)}
    if entries.keys() != expected or len(tables) != len(expected):
        raise InputError(f"There must be one table for each of players 1 and 2 in {rules.rounds} rounds.")
    return entries


def order_of(axis: str, found: list[Any], wanted: Sequence[str]) -> Ints:
    """The position in the file of each label in `wanted`."""
    places = {label: number for number, label in enumerate(found) if isinstance(label, str)}
    for label in wanted:
        if label not in places:
            raise InputError(f"The {axis} lack {label!r}, which these rules call for.")
    if len(found) != len(wanted):
        raise InputError(f"There are {len(found)} {axis}, but these rules have {len(wanted)}.")
    return np.array([places[label] for label in wanted], np.int64)


def read_classes(archive: Archive, entry: dict[str, Any], labels: dict[str, list[str]]) -> Ints:
    """A table's class map, with its axes put in the order of `labels`. It also checks the table's `size`."""
    boards, hands = (order_of(axis, field(entry, axis, list), labels[axis]) for axis in ("boards", "hands"))
    size, most = field(entry, "size", int), len(boards) * len(hands)
    if not 1 <= size <= most:
        raise InputError(f"The size must be from 1 to {most} classes, not {size}.")
    classes = archive.array(field(entry, "classes", str), np.int32, (len(boards), len(hands)))
    return classes[boards].take(hands, axis=1)


def check_classes(classes: Ints, size: int, rules: PokerRules, player: int, stage: int) -> None:
    deck, live = rules.deck, possible(rules, player, stage)
    wrong = np.where(live, (classes < 0) | (classes >= size), classes != IMPOSSIBLE)
    if wrong.any():
        board, hand = np.argwhere(wrong)[0]
        right = f"from 0 to {size - 1}" if live[board, hand] else f"{IMPOSSIBLE}, as it cannot be held"
        raise InputError(
            f"The class of {describe(deck.hand_names[hand], deck.spell(deck.boards(stage)[board]))} is "
            f"{classes[board, hand]}, but must be {right}."
        )
