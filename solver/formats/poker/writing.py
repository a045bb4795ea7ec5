"""Writes a poker strategy as CSV or JSON."""

from collections.abc import Callable
from typing import IO

from solver.formats.poker import csv_format, json_format
from solver.formats.poker.listings import Listings
from solver.formats.selection import Selection
from solver.strategy.strategy import PokerStrategy, label


def writer(strategy: PokerStrategy, as_json: bool, selection: Selection) -> Callable[[IO[str]], None]:
    """Returns a function that writes the export. A selection that matches nothing is refused at once."""
    listings = Listings(strategy, *selection)
    return lambda file: (json_format if as_json else csv_format).write(file, label(strategy), listings)
