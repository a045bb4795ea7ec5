"""A strategy of a general game as CSV, with a row for each action, or JSON, with a line for each set."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO

from solver.formats.selection import Selection
from solver.strategy.general.sets import reaches
from solver.strategy.strategy import GeneralStrategy

FORMAT, VERSION = "saddle-general-export", 1
COLUMNS = ("player", "infoset", "infoset_label", "action", "action_label", "probability", "reach", "game")
FORMULA = ("=", "+", "-", "@")  # how a cell begins that a spreadsheet would run


def writer(strategy: GeneralStrategy, as_json: bool, selection: Selection) -> Callable[[IO[str]], None]:
    """Returns a function that writes the export, which always lists the whole strategy."""
    selection.refuse(f"{strategy.name} has no boards or hands")
    return partial(write_json if as_json else write_csv, strategy)


def write_csv(strategy: GeneralStrategy, file: IO[str]) -> None:
    game = _cell(strategy.name)
    file.write(",".join(COLUMNS) + "\n")
    for player, number, label, actions, mix, reach in _sets(strategy):
        start, end = f"{player},{number},{_cell(label)}", f"{reach!r},{game}\n"
        for position, (action, probability) in enumerate(zip(actions, mix, strict=True), 1):
            file.write(f"{start},{position},{_cell(action)},{probability!r},{end}")


def write_json(strategy: GeneralStrategy, file: IO[str]) -> None:
    game = json.dumps(strategy.name)
    file.write(f'{{"format": "{FORMAT}", "version": {VERSION}, "game": {game}, "infosets": [')
    between = "\n"
    for player, number, label, actions, mix, reach in _sets(strategy):
        listed = [
            {"action": position, "action_label": action, "probability": probability}
            for position, (action, probability) in enumerate(zip(actions, mix, strict=True), 1)
        ]
        where = {"player": player, "infoset": number, "infoset_label": label}
        file.write(between + json.dumps(where | {"actions": listed, "reach": reach}))
        between = ",\n"
    file.write("\n]}\n")


def _sets(strategy: GeneralStrategy) -> Iterator[tuple[int, int, str, Sequence[str], list[float], float]]:
    """Each information set's player, number, label, actions, probabilities and own reach."""
    for player, (sets, behaviour) in enumerate(zip(strategy.game().players, strategy.behaviour, strict=True)):
        mix, start = behaviour[1:].tolist(), 0
        each = zip(sets.labels, sets.counts.tolist(), reaches(sets, behaviour).tolist(), strict=True)
        for number, (label, count, reach) in enumerate(each, 1):
            own, start = slice(start, start + count), start + count
            yield player + 1, number, label, sets.actions[own], mix[own], reach


def _cell(label: str) -> str:
    """A label as a CSV cell that no spreadsheet runs as a formula or splits at another separator."""
    if label.startswith(("\t", "\r")) or label.lstrip().startswith(FORMULA):
        label = "'" + label
    return '"' + label.encode(errors="replace").decode().replace('"', '""') + '"'
