"""Writes a poker strategy as CSV or JSON, and estimates how large that will be."""

import io
from collections.abc import Callable, Iterable
from typing import IO

from solver.formats.poker import csv_format, json_format
from solver.formats.poker.listings import Heading, Listing, Listings
from solver.formats.selection import Selection, Size, Writer
from solver.strategy.strategy import PokerStrategy

LARGE = 1_000_000  # an export that cannot have so many probabilities is written with no estimate

Format = Callable[[IO[str], Heading, Iterable[Listing]], None]


def writer(strategy: PokerStrategy, as_json: bool, selection: Selection) -> Writer:
    """A selection that matches nothing is refused at once."""
    listings, write = Listings(strategy, *selection), json_format.write if as_json else csv_format.write
    size = estimate(write, listings) if listings.most_probabilities() >= LARGE else None
    return Writer(lambda file: write(file, listings.heading, listings), size)


def estimate(write: Format, listings: Listings) -> Size:
    """Writes samples to memory, and scales them up."""

    def measured(part: Iterable[Listing]) -> Size:
        write(file := io.StringIO(), listings.heading, part)
        return Size(file.getvalue().count("\n"), len(file.getvalue()))

    empty, parts = measured(()), [(measured(sample), factor) for sample, factor in listings.samples()]
    return Size(
        round(sum((size.rows - empty.rows) * factor for size, factor in parts)),
        round(sum((size.bytes - empty.bytes) * factor for size, factor in parts)) + empty.bytes,
    )
