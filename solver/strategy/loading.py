"""Loads a strategy from a `.saddle` file."""

from collections.abc import Callable
from functools import partial
from typing import Any

from abstractions.support.files import FilePath
from solver.strategy import saddle_file
from solver.strategy.archive import Archive
from solver.strategy.general import tables as general
from solver.strategy.poker import tables as poker
from solver.strategy.strategy import GeneralStrategy, Strategy, TableStrategy

# By the kind of game that the header names.
READERS: dict[str, Callable[[Archive, dict[str, Any]], Strategy]] = {
    "limit": partial(poker.read, TableStrategy),
    "holdem": partial(poker.read, TableStrategy),
    "general": partial(general.read, GeneralStrategy),
}


def load(path: FilePath) -> Strategy:
    """Reads a `.saddle` file, and checks that it holds a whole strategy."""
    with saddle_file.opened(path, READERS) as (archive, header):
        return READERS[header["game"]["kind"]](archive, header)
