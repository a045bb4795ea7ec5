"""Loads a strategy from any file that Saddle writes, also after a user has edited it."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import IO

from abstractions import Game, InputError
from abstractions.errors import place
from abstractions.files import FilePath, open_input, require_path
from abstractions.formats.table import SUFFIXES
from abstractions.game import require_game
from solver.machine import INTERPRETER_BYTES, require_memory
from solver.strategy import gambit, policy_file, saddle_file
from solver.strategy.archive import MAGIC
from solver.strategy.general import reading as general
from solver.strategy.given import Given
from solver.strategy.poker import reading as poker
from solver.strategy.strategy import Strategy, label, require_strategy

HEAD_BYTES = 100_000
# The bytes that reading may take for each byte of an export: more where it holds a whole document.
MEMORY_FACTOR = 3
DOCUMENT_FACTORS: dict[object, int] = {general.read_json: 12, policy_file.read: 25, gambit.read: 40}


def load_strategy(
    path: FilePath, game: Game | None = None, base: Strategy | None = None, *, size_limit: int | None = None
) -> Strategy:
    """The strategy in a `.saddle` file, or in an export.

    Args:
        game: needed only for an export that cannot say what game it is of. It must agree with the file.
        base: gives the probabilities of the situations that an export leaves out.
        size_limit: for a game that the file names.
    """
    require_path(path)
    if game is not None:
        require_game(game)
    if base is not None:
        require_strategy("base", base)
    with open_input(path) as file:
        read = _reader(file.read(HEAD_BYTES), Path(path).suffix.lower())
    if read is None:
        strategy = saddle_file.load(path)
        for role, other in (("game given", game), ("base", base)):
            if other is not None and not strategy.is_of(other):
                raise InputError(
                    f"{path}: The file is of {label(strategy)}, but the {role} is {label(other)}. "
                    "They must be the same game."
                )
        return strategy
    with open_input(path, "r") as file, place(path):
        needed = INTERPRETER_BYTES + DOCUMENT_FACTORS.get(read, MEMORY_FACTOR) * Path(path).stat().st_size
        require_memory("Reading it", needed, None, "Export a part, and evaluate it with --base.")
        return read(file, Given(game, base, size_limit))


def _reader(head: bytes, suffix: str) -> Callable[[IO[str], Given], Strategy] | None:
    """Tells the forms of export apart by how they begin. None stands for a `.saddle` file."""
    if head.startswith(MAGIC):
        return None
    text = head.decode("utf-8-sig", "replace")
    if f'"{general.FORMAT}"' in text and suffix == ".json":
        return general.read_json
    if policy_file.SIGN.search(text):
        return policy_file.read
    if suffix == ".json":
        return lambda file, given: poker.read(file, True, given.game, given.base)
    for line in text.lower().splitlines():
        words = set(re.findall(r"\w+", line))
        if {"player", "history", "hand"} <= words:
            break
        if suffix in SUFFIXES and "infoset" in words and len(words.intersection(general.REQUIRED)) > 2:
            return general.read_csv
        if gambit.LINE.match(line):
            return gambit.read
    if suffix not in SUFFIXES:
        return None
    return lambda file, given: poker.read(file, False, given.game, given.base)
