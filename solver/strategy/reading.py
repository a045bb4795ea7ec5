"""Loads a strategy from any file that Saddle writes, also after a user has edited it."""

from pathlib import Path

from abstractions import Game, InputError
from abstractions.errors import place
from abstractions.files import FilePath, open_input, require_path
from abstractions.formats.table import SUFFIXES
from abstractions.game import require_game
from solver.machine import INTERPRETER_BYTES, require_memory
from solver.strategy import saddle_file
from solver.strategy.archive import MAGIC
from solver.strategy.poker import reading as poker
from solver.strategy.strategy import Strategy, label, require_strategy

MEMORY_FACTOR = 3  # bytes that reading may take for each byte of an export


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
    suffix = Path(path).suffix.lower()
    with open_input(path) as file:
        zipped = file.read(len(MAGIC)) == MAGIC
    if zipped or suffix not in (*SUFFIXES, ".json"):
        strategy = saddle_file.load(path)
        for role, other in (("game given", game), ("base", base)):
            if other is not None and not strategy.is_of(other):
                raise InputError(
                    f"{path}: The file is of {label(strategy)}, but the {role} is {label(other)}. "
                    "They must be the same game."
                )
        return strategy
    with open_input(path, "r") as file, place(path):
        needed = INTERPRETER_BYTES + MEMORY_FACTOR * Path(path).stat().st_size
        require_memory("Reading it", needed, None, "Export a part, and evaluate it with --base.")
        return poker.read(file, suffix == ".json", game, base)
