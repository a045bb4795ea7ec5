"""Reads a CSV file as a spreadsheet may have saved it: any common separator, and a title above the header."""

import csv
import itertools
from collections.abc import Iterator, Sequence
from operator import itemgetter
from typing import IO

from abstractions.support.errors import InputError

SUFFIXES = (".csv", ".tsv", ".txt")
SEPARATORS = ",;\t|"
TITLE_ROWS = 100  # how far down the header may be
LINE_LENGTH = 100_000  # and how long a line up to there


class Table:
    """A CSV file, from the header that names the `required` columns onwards.

    `kind` says what the file should be, such as `a grouping`, for the message if there is no such header.
    """

    def __init__(self, file: IO[str], kind: str, required: Sequence[str]) -> None:
        self._file, self._required = file, required
        self._header_row, self._separator, self._names = _header(file, kind, required)

    def rows(self, *columns: str) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Each row's number, and its cells in two or more `columns`. A missing column reads as empty."""
        number, names, width = self._header_row, self._names, len(self._names)
        for name in columns:
            if names.count(name) > 1:
                raise InputError(
                    f"row {number}: Two columns are called {name}. Rename the one to be ignored."
                )
        chosen = itemgetter(*(names.index(name) if name in names else width for name in columns))
        heading = self._required[0]
        at = names.index(heading)
        try:
            for cells in csv.reader(
                self._file, delimiter=self._separator, skipinitialspace=True, strict=True
            ):
                number += 1
                if len(cells) != width:
                    cells = _fitted(cells, width, number)
                if cells[at].lower() != heading:  # joined files repeat the header
                    cells.append("")
                    yield number, chosen(cells)
        except csv.Error as error:
            raise InputError(
                f"row {number + 1}: Cannot read the row ({error}). Look for a stray quote."
            ) from None


def _header(file: IO[str], kind: str, required: Sequence[str]) -> tuple[int, str, list[str]]:
    """Reads up to and including the header, and gives its row number, its separator and its names."""
    best: tuple[int, list[str]] = 0, []
    lines = iter(lambda: file.readline(LINE_LENGTH), "")
    for number, line in enumerate(itertools.islice(lines, TITLE_ROWS), 1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = [cell.strip().lower() for cell in cells]
            found = [name for name in required if name in names]
            if len(found) == len(required):
                return number, separator, names
            if len(found) > len(best[1]):
                best = number, found
    number, found = best
    if len(found) > 1:
        lacking = ", ".join(name for name in required if name not in found)
        raise InputError(f"row {number}: The header lacks {lacking}. It needs {', '.join(required)}.")
    raise InputError(f"This is not {kind}: no row near the top names the columns {', '.join(required)}.")


def _fitted(cells: list[str], width: int, number: int) -> list[str]:
    """A row at the width of the header, since spreadsheets may drop or add empty cells at its end."""
    if any(cell.strip() for cell in cells[width:]):
        raise InputError(
            f"row {number}: There are {len(cells)} cells, but the header has {width}. Name the extra column, "
            "or put quotes around a cell that holds the separator."
        )
    return (cells + [""] * width)[:width]
