"""Poker in a `.saddle` file. Every axis of every array is labelled, and the reader goes by the labels."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np

from abstractions import InputError
from abstractions.catalogue import rules_from_json, rules_to_json
from abstractions.poker.betting.actions import PokerRules
from abstractions.poker.betting.tree import Round, betting_rounds
from abstractions.poker.cards.deck import Deck
from abstractions.poker.chance.classes import IMPOSSIBLE
from abstractions.poker.chance.deals import possible
from abstractions.support.arrays import Floats, Ints
from abstractions.support.errors import describe, place
from solver.strategy.archive import HEADER, Archive
from solver.strategy.documents import field
from solver.strategy.poker.by_class import TableBehaviour
from solver.strategy.probabilities import TOLERANCE
from solver.strategy.saddle_file import FileBody

T = TypeVar("T", bound=TableBehaviour)


def file_body(strategy: TableBehaviour) -> FileBody:
    """The rules, and for each player and round a class map and a behaviour table with their labels."""
    tables = []
    arrays: dict[str, Ints | Floats] = {}
    for player in (0, 1):
        for stage, betting in enumerate(betting_rounds(strategy.rules)):
            folder = f"player{player + 1}/round{stage + 1}"
            names = {"classes": f"{folder}/classes.npy", "behaviour": f"{folder}/behaviour.npy"}
            labels = _labels(strategy.rules.deck, betting, player, stage)
            behaviour = np.asarray(strategy.behaviour[player][stage], np.float64)
            tables.append({"player": player + 1, "round": stage + 1, "size": len(behaviour)} | names | labels)
            arrays[names["classes"]] = np.asarray(strategy.classes[player][stage], np.int32)
            arrays[names["behaviour"]] = behaviour
    kind, rules = rules_to_json(strategy.rules)
    return FileBody({"kind": kind, "rules": rules}, {"tables": tables}, arrays)


def read(cls: type[T], archive: Archive, header: dict[str, Any]) -> T:
    """Checks the file's arrays against its rules, and makes a strategy of the class `cls` from them."""
    with place(HEADER):
        rules = rules_from_json(header["game"]["kind"], field(header["game"], "rules", dict))
        entries = _entries(field(header, "tables", list), rules)
    classes: list[list[Ints]] = [[], []]
    behaviour: list[list[Floats]] = [[], []]
    rounds = betting_rounds(rules)
    for (player, stage), entry in sorted(entries.items()):
        with place(f"player {player + 1}, round {stage + 1}"):
            _require_listed(entry, "boards", rules.deck.board_count(stage))
            _require_listed(entry, "lines", rounds[stage].lines)
            labels, table = _table(archive, entry, _labels(rules.deck, rounds[stage], player, stage))
            _check_classes(labels, len(table), rules, player, stage)
            _check_behaviour(table, rounds[stage], player)
        classes[player].append(labels)
        behaviour[player].append(table)
    return cls(header["game"]["name"], rules, classes, behaviour, header["record"])


def _labels(deck: Deck, betting: Round, player: int, stage: int) -> dict[str, list[str]]:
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
    """The header's entry for each (player, round), both from 0."""
    entries = {(field(table, "player", int) - 1, field(table, "round", int) - 1): table for table in tables}
    expected = {(player, stage) for player in (0, 1) for stage in range(rules.rounds)}
    if entries.keys() != expected or len(tables) != len(expected):
        raise InputError(f"There must be one table for each of players 1 and 2 in {rules.rounds} rounds.")
    return entries


def _table(archive: Archive, entry: dict[str, Any], labels: dict[str, list[str]]) -> tuple[Ints, Floats]:
    """A class map and its behaviour, with their axes put in the order of `labels`."""
    boards, hands, moves, lines = (_order(axis, field(entry, axis, list), labels[axis]) for axis in labels)
    size, most = field(entry, "size", int), len(boards) * len(hands)
    if not 1 <= size <= most:
        raise InputError(f"The size must be from 1 to {most} classes, not {size}.")
    classes = archive.array(field(entry, "classes", str), np.int32, (len(boards), len(hands)))
    behaviour = archive.array(field(entry, "behaviour", str), np.float64, (size, len(moves), len(lines)))
    columns = (moves[:, None] * len(lines) + lines).ravel()
    return classes[np.ix_(boards, hands)], behaviour.reshape(size, -1).take(columns, 1).reshape(
        behaviour.shape
    )


def _order(axis: str, found: list[Any], wanted: Sequence[str]) -> Ints:
    """The position in the file of each label in `wanted`."""
    places = {label: number for number, label in enumerate(found) if isinstance(label, str)}
    for label in wanted:
        if label not in places:
            raise InputError(f"The {axis} lack {label!r}, which these rules call for.")
    if len(found) != len(wanted):
        raise InputError(f"There are {len(found)} {axis}, but these rules have {len(wanted)}.")
    return np.array([places[label] for label in wanted])


def _check_classes(classes: Ints, size: int, rules: PokerRules, player: int, stage: int) -> None:
    deck, live = rules.deck, possible(rules, player, stage)
    wrong = np.where(live, (classes < 0) | (classes >= size), classes != IMPOSSIBLE)
    if wrong.any():
        board, hand = np.argwhere(wrong)[0]
        right = f"from 0 to {size - 1}" if live[board, hand] else f"{IMPOSSIBLE}, as it cannot be held"
        raise InputError(
            f"The class of {describe(deck.hand_names[hand], deck.spell(deck.boards(stage)[board]))} is "
            f"{classes[board, hand]}, but must be {right}."
        )


def _check_behaviour(table: Floats, betting: Round, player: int) -> None:
    for decision in betting.decisions_of(player):
        mix = table[:, decision.slots]
        with np.errstate(all="ignore"):
            right = (mix >= 0).all(axis=1) & (abs(mix.sum(axis=1) - 1) <= TOLERANCE)
        if not right.all():
            number, line = np.argwhere(~right)[0]
            raise InputError(
                f"The probabilities of class {number} after {betting.histories[line] + decision.history!r} "
                f"are {mix[number, :, line].tolist()}, but must be at least zero and sum to one."
            )
