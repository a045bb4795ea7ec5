"""Loads a strategy from any file that Saddle writes, also after a user has edited it."""

import re
from pathlib import Path
from typing import Literal

from abstractions import Game, InputError
from abstractions.game import require_game
from abstractions.support.csv_table import SUFFIXES
from abstractions.support.errors import place
from abstractions.support.files import FilePath, open_input, require_path
from solver.formats import gambit, policy_file
from solver.formats.general import reading as general
from solver.formats.kinds import FORMATS, Reader
from solver.formats.load_options import LoadOptions
from solver.parallel.machine import INTERPRETER_BYTES, require_memory
from solver.strategy.archive import MAGIC
from solver.strategy.loading import load
from solver.strategy.strategy import Kind, Strategy, differences, kind_of, label, require_strategy

HEAD_BYTES = 100_000
# The bytes that reading may take for each byte of an export: more where it holds a whole document.
MEMORY_FACTOR = 3
DOCUMENT_FACTORS: dict[Reader, int] = {general.read_json: 12, policy_file.read: 25, gambit.read: 40}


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
        read = _reader(file.read(HEAD_BYTES), Path(path).suffix.lower(), game or base)
    if read is None:
        strategy = load(path)
        for role, other in (("game given", game), ("base", base)):
            if other is not None and not strategy.is_of(other):
                raise InputError(
                    f"{path}: The file is of {label(strategy)}, but the {role} is {label(other)}. "
                    f"They must be the same game.{differences(strategy, other)}"
                )
        return strategy
    with open_input(path, "r") as file, place(path):
        needed = INTERPRETER_BYTES + DOCUMENT_FACTORS.get(read, MEMORY_FACTOR) * Path(path).stat().st_size
        require_memory("Reading it", needed, None, "Export a part, and evaluate it with --base.")
        return read(file, LoadOptions(game, base, size_limit))


def _reader(head: bytes, suffix: str, known: Game | Strategy | None) -> Reader | None:
    """Chooses a reader from the file's first bytes and its suffix. None means a `.saddle` file."""
    if head.startswith(MAGIC):
        return None
    text, as_json = head.decode("utf-8-sig", "replace"), suffix == ".json"
    kinds = () if as_json else map(_kind_of_line, text.lower().splitlines())
    kind = next(filter(None, kinds), None)
    if kind == "gambit":
        return gambit.read
    if policy_file.SIGN.search(text):
        return policy_file.read
    if not as_json and suffix not in SUFFIXES:
        return None
    if as_json:
        kind = "general" if f'"{general.FORMAT}"' in text else "poker" if '"situations"' in text else None
    formats = FORMATS[kind or (kind_of(known) if known else "poker")]
    return formats.read_json if as_json else formats.read_csv


def _kind_of_line(line: str) -> Kind | Literal["gambit"] | None:
    """The kind of export of which this line is the CSV header or the profile, if any."""
    words = set(re.findall(r"\w+", line))
    if {"player", "history", "hand"} <= words:
        return "poker"
    if "infoset" in words and len(words.intersection(general.REQUIRED)) > 2:
        return "general"
    return "gambit" if gambit.LINE.match(line) else None
