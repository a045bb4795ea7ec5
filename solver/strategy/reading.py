"""Loads a strategy from any file that Saddle writes, also after a user has edited it."""

from pathlib import Path

import numpy as np

from abstractions import Game, InputError, Rules
from abstractions.catalogue import game_label, named_rules
from abstractions.errors import place
from abstractions.files import FilePath, open_input, require_path
from abstractions.formats.table import SUFFIXES
from abstractions.game import require_game
from solver.machine import INTERPRETER_BYTES, require_memory
from solver.strategy import csv_format, json_format, saddle_file
from solver.strategy.archive import MAGIC
from solver.strategy.assembly import Assembly
from solver.strategy.entries import Entries
from solver.strategy.meaning import Meaning
from solver.strategy.poker import PokerStrategy
from solver.strategy.rows import Holder, Rows
from solver.strategy.strategy import Strategy, require_strategy

READERS = dict.fromkeys(SUFFIXES, csv_format.read) | {".json": json_format.read}
MEMORY_FACTOR = 3  # bytes that reading may take for each byte of an export

Claim = tuple[str, str, Rules]  # the words for who names a game, its name and its rules


def load_strategy(path: FilePath, game: Game | None = None, base: Strategy | None = None) -> Strategy:
    """The strategy in a `.saddle` file, or in an exported `.csv` or `.json` file.

    Args:
        game: needed only for an export that no longer says what game it is of. It must agree with the file.
        base: gives the probabilities of the situations that an export leaves out.
    """
    require_path(path)
    if game is not None:
        require_game(game)
    if base is not None:
        require_strategy("base", base)
    claims = [
        (f"the {role} is", each.name, each.rules)
        for role, each in (("game given", game), ("base", base))
        if each
    ]
    read = READERS.get(Path(path).suffix.lower())
    with open_input(path) as file:
        zipped = file.read(len(MAGIC)) == MAGIC
    if zipped or not read:
        strategy = saddle_file.load(path)
        with place(path):
            _agreed([("the file is of", strategy.name, strategy.rules), *claims])
        return strategy
    with open_input(path, "r") as file, place(path):
        needed = INTERPRETER_BYTES + MEMORY_FACTOR * Path(path).stat().st_size
        require_memory("Reading it", needed, None, "Export a part, and evaluate it with --base.")
        rows = read(file)
        if not rows.number:
            raise InputError(f"The file has no {rows.unit}s of a strategy. Export it again.")
        return _assemble(rows, *_agreed([*_stated_games(rows), *claims]), base)


def _stated_games(rows: Rows) -> list[Claim]:
    """Each spelling of the game in the file, with the row where it first appears."""
    codes: dict[str, int] = {}
    for cells, code in rows.holders.items():
        codes.setdefault(Holder(*cells).game.strip().lower(), code)
    codes.pop("", None)
    claims: list[Claim] = []
    for label, code in codes.items():
        where = f"{rows.unit} {rows.number[np.argmax(np.asarray(rows.holder) == code)]}"
        with place(where):
            claims.append((f"{where} is of" if claims else "the file is of", label, named_rules(label)))
        _agreed([claims[0], claims[-1]])
    return claims


def _agreed(claims: list[Claim]) -> tuple[str, Rules]:
    """The name and the rules of the game, on which all that names one must agree."""
    if not claims:
        raise InputError("The file does not say what game it is of. Name the game, with --game.")
    source, name, rules = claims[0]
    for other, other_name, other_rules in claims[1:]:
        if other_rules != rules:
            raise InputError(
                f"{source.capitalize()} {game_label(name, rules)}, but {other} "
                f"{game_label(other_name, other_rules)}. They must be the same game."
            )
    return name, rules


def _assemble(rows: Rows, name: str, rules: Rules, base: Strategy | None) -> Strategy:
    meaning = Meaning(rules)
    parts = [[Assembly(meaning, p, stage, base, rows.unit) for stage in range(rules.rounds)] for p in (0, 1)]
    for patch in Entries(rows, meaning):
        parts[patch.group.player][patch.group.stage].add(patch)
    tables = [[part.finish() for part in rounds] for rounds in parts]
    classes = [[labels for labels, _ in rounds] for rounds in tables]
    return PokerStrategy(name, rules, classes, [[behaviour for _, behaviour in rounds] for rounds in tables])
