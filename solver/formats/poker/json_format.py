"""The JSON export, with one object and one line for each situation, and how to read it back."""

import json
from collections.abc import Iterable
from functools import cache
from typing import IO, Any

from abstractions import InputError
from solver.formats.poker.listings import Heading, Listing
from solver.formats.poker.rows import TRUTH, HandCells, Rows
from solver.strategy.documents import field, parse, require_version

FORMAT, VERSION = "saddle-export", 1
REQUIRED = ("player", "board", "history", "hand", "actions")

_READ = object()  # what stands in the document for a situation that has gone into the rows


def write(file: IO[str], heading: Heading, listings: Iterable[Listing]) -> None:
    game, as_list = json.dumps(heading.game), cache(json.dumps)
    file.write(f'{{"format": "{FORMAT}", "version": {VERSION}, "game": {game}, "situations": [')
    between = "\n"
    for player, board, history, actions, situations in listings:
        start, lines = f'{{"player": {player}, "board": "{board}", "history": "{history}"', []
        exact, rounded = (", ".join(f'"{action}": %{style}' for action in actions) for style in ("r", ".12g"))
        for hand, hands, weight, category, draws, reach, reached, equity, ev, mix, values in situations:
            whom = "" if heading.suits is None else f', "hands": "{hands}", "suits": "{heading.suits}"'
            end = ""
            if heading.spot:
                end = f', "weight": {weight!r}, "category": "{category}", "draws": {as_list(draws)}'
            lines.append(
                f'{start}, "hand": "{hand}", "actions": {{{exact % tuple(mix)}}}, "reach": {reach!r}{whom}, '
                f'"equity": {equity:.12g}, "ev": {ev:.12g}, "action_ev": {{{rounded % tuple(values)}}}, '
                f'"reached": {TRUTH[reached]}{end}}}'
            )
        file.write(between + ",\n".join(lines))
        between = ",\n"
    file.write("\n]}\n")


def read(file: IO[str]) -> Rows:
    reader = _Reader()
    # Numbers stay text, as in a CSV file, so that both formats mean the same by them.
    document = parse(file, object_pairs_hook=reader.take, parse_float=str, parse_int=str)
    require_version(document, FORMAT, VERSION)
    rows, situations = reader.rows, field(document, "situations", list)
    for number, situation in enumerate(situations, 1):
        if situation is not _READ:
            raise rows.error(number, f"Expected an object with the fields {', '.join(REQUIRED)}.")
    if len(situations) != reader.count:
        raise InputError(
            'Some situations are outside the list "situations". Move them there, or delete them.'
        )
    game = field(document, "game", str) if "game" in document else ""
    rows.holders = {HandCells(*cells)._replace(game=game): number for cells, number in rows.holders.items()}
    return rows


class _Reader:
    """Turns each situation into rows as soon as it is parsed, so that the objects are never all held."""

    def __init__(self) -> None:
        self.rows, self.count = Rows("situation"), 0

    def take(self, pairs: list[tuple[str, Any]]) -> object:
        fields = {key.strip().lower(): value for key, value in pairs}
        if len(fields) < len(pairs):
            raise self.rows.error(self.count + 1, "An object has the same field twice. Keep one.")
        if "actions" not in fields and "hand" not in fields:
            return fields
        self.count += 1
        for name in REQUIRED:
            if name not in fields:
                raise self.rows.error(self.count, f"The field {name!r} is missing.")
        if not (isinstance(fields["actions"], dict) and fields["actions"]):
            raise self.rows.error(self.count, 'The actions must be an object such as {"c": 0.75, "r": 0.25}.')
        fields.pop("game", None)
        holder, history = (
            tuple([_text(fields.get(name)) for name in HandCells._fields]),
            _text(fields["history"]),
        )
        for action, probability in fields["actions"].items():
            self.rows.add(self.count, holder, (history, action), _text(probability))
        return _READ


def _text(value: object) -> str:
    return "" if value is None else str(value)
