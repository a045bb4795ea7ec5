"""Reads a general game's export. Sets and actions are found by number, and labels only checked."""

import itertools
import math
import unicodedata
from collections.abc import Iterator
from typing import IO, Any

from abstractions import InputError
from abstractions.general.game import GeneralGame
from abstractions.support.csv_table import Table
from abstractions.support.errors import place
from solver.formats.general.builder import BehaviourBuilder
from solver.formats.general.writing import COLUMNS, FORMAT, VERSION
from solver.formats.load_options import LoadOptions
from solver.strategy.documents import field, parse, require_version, unique
from solver.strategy.probabilities import formatted
from solver.strategy.strategy import GeneralStrategy

REQUIRED = ("player", "infoset", "action", "probability")
READ = tuple(name for name in COLUMNS if name != "reach")

Rows = Iterator[tuple[int, tuple[str, ...]]]  # each one's number in the file, and its cells in `READ`


def read_csv(file: IO[str], options: LoadOptions) -> GeneralStrategy:
    rows = Table(file, "an exported strategy", REQUIRED).rows(*READ)
    # Empty rows, totals and notes have no set or action.
    return _assemble((row for row in rows if row[1][1].strip() or row[1][3].strip()), "row", options)


def read_json(file: IO[str], options: LoadOptions) -> GeneralStrategy:
    document = parse(file, object_pairs_hook=unique, parse_float=str, parse_int=str)
    require_version(document, FORMAT, VERSION)
    return _assemble(_json_rows(document), "entry", options)


def _json_rows(document: dict[str, Any]) -> Rows:
    for number, entry in enumerate(field(document, "infosets", list), 1):
        with place(f"entry {number}"):
            actions = field(entry, "actions", list)
            if not actions or not all(isinstance(action, dict) for action in actions):
                raise InputError('The actions must be objects such as {"action": 1, "probability": 0.25}.')
        for action in actions:
            fields = entry | action | {"game": document.get("game")}
            yield number, tuple(["" if fields.get(name) is None else str(fields[name]) for name in READ])


def _assemble(rows: Rows, unit: str, options: LoadOptions) -> GeneralStrategy:
    if (first := next(rows, None)) is None:
        raise InputError("The file has no probabilities. Export it again.")
    name = first[1][-1].strip()
    game = options.game_or(name)
    if not isinstance(game, GeneralGame):
        raise InputError(
            f"The file is of {name[:80] or 'a general game'}, but the game given is {game.name}. They must "
            "be the same game."
        )
    builder = BehaviourBuilder(game.players, options.base_behaviour(game, game.order))
    for number, cells in itertools.chain([first], rows):
        try:
            name = name or cells[-1].strip()
            if cells[-1].strip().lower() not in ("", name.lower()):
                raise InputError(f"This is of {cells[-1][:80]!r}, but those above are of {name[:80]!r}.")
            _add(builder, game, *cells[:-1])
        except InputError as error:
            raise InputError(f"{unit} {number}: {error}") from None
    return GeneralStrategy.mixing(game, builder.finish())


def _add(builder: BehaviourBuilder, game: GeneralGame, *cells: str) -> None:
    player = _position("player", cells[0], 2)
    sets, firsts = game.players[player], builder.firsts[player]
    infoset = _position("infoset", cells[1], len(sets.labels))
    _confirm("infoset_label", cells[2], sets.labels[infoset])
    action = _position("action", cells[3], firsts[infoset + 1] - firsts[infoset])
    _confirm("action_label", cells[4], sets.actions[firsts[infoset] + action - 1])
    builder.add(player, infoset, action, formatted(cells[5]))


def _position(column: str, cell: str, count: int) -> int:
    """Turns a cell that counts from 1 into an index from 0. A spreadsheet may have written 2 as 2.0."""
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        number = math.nan
    grouped = len(cell.strip()) > 4 and cell.strip()[-4] in ".,"  # 1,000 may be one or a thousand
    if grouped or not (1 <= number <= count and number.is_integer()):
        raise InputError(
            f"The {column} must be a plain whole number from 1 to {count} here, not {cell[:40]!r}."
        )
    return int(number) - 1


def _confirm(column: str, cell: str, label: str) -> None:
    """Refuses a cell that is not the game's label, allowing for what spreadsheets do to text.

    Letter case, spacing, punctuation and Unicode form may differ, and a number or a date may be respelled.
    """
    if cell == label or not cell.strip():
        return
    plain = (unicodedata.normalize("NFKC", text).casefold() for text in (cell, label))
    found, wanted = ("".join(filter(str.isalnum, text)) for text in plain)
    numeric = all(
        any(map(str.isdigit, text)) and sum(map(str.isalpha, text)) <= 3 for text in (found, wanted)
    )
    if found != wanted and not numeric:
        raise InputError(
            f"The {column} is {cell[:80]!r}, but the game has {label[:80]!r} in this position. Check the "
            "game; to go by position alone, delete the labels."
        )
