"""Poker in version 1 of the `.saddle` file: tables of probabilities."""

from typing import Any, TypeVar

import numpy as np

from abstractions import InputError
from abstractions.catalogue import rules_to_json
from abstractions.poker.betting.tree import Round, betting_rounds
from abstractions.support.arrays import Floats, Ints
from solver.strategy.archive import Archive
from solver.strategy.documents import field
from solver.strategy.poker.by_class import TableBehaviour
from solver.strategy.poker.labels import (
    axis_labels,
    check_classes,
    order_of,
    read_classes,
    read_rules,
    table_place,
)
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
            labels = axis_labels(strategy.rules.deck, betting, player, stage)
            behaviour = np.asarray(strategy.behaviour[player][stage], np.float64)
            tables.append({"player": player + 1, "round": stage + 1, "size": len(behaviour)} | names | labels)
            arrays[names["classes"]] = np.asarray(strategy.classes[player][stage], np.int32)
            arrays[names["behaviour"]] = behaviour
    kind, rules = rules_to_json(strategy.rules)
    return FileBody({"kind": kind, "rules": rules}, {"tables": tables}, arrays)


def read(cls: type[T], archive: Archive, header: dict[str, Any]) -> T:
    """Checks the file's arrays against its rules, and makes a strategy of the class `cls` from them."""
    rules, entries = read_rules(header)
    classes: list[list[Ints]] = [[], []]
    behaviour: list[list[Floats]] = [[], []]
    rounds = betting_rounds(rules)
    for (player, stage), entry in entries.items():
        with table_place(player, stage):
            labels = axis_labels(rules.deck, rounds[stage], player, stage)
            class_map, table = read_classes(archive, entry, labels), _table(archive, entry, labels)
            check_classes(class_map, len(table), rules, player, stage)
            _check_behaviour(table, rounds[stage], player)
        classes[player].append(class_map)
        behaviour[player].append(table)
    return cls(header["game"]["name"], rules, classes, behaviour, header["record"])


def _table(archive: Archive, entry: dict[str, Any], labels: dict[str, list[str]]) -> Floats:
    """A table's behaviour, with its axes put in the order of `labels`."""
    moves, lines = (order_of(axis, field(entry, axis, list), labels[axis]) for axis in ("moves", "lines"))
    shape = entry["size"], len(moves), len(lines)
    behaviour = archive.array(field(entry, "behaviour", str), np.float64, shape)
    columns = (moves[:, None] * len(lines) + lines).ravel()
    return behaviour.reshape(shape[0], -1).take(columns, 1).reshape(shape)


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
