"""Reads a payoff matrix from a spreadsheet's text file, with or without a title and labels.

The top row holds labels if it has no number or its first cell is empty. The first column holds labels if
that corner is empty or the column has no number.
"""

import csv
import itertools
import re
import sys
from array import array
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from abstractions.general.from_matrix import matrix_bytes, matrix_game
from abstractions.general.game import GeneralGame
from abstractions.general.scope import LARGEST_PAYOFF
from abstractions.support.arrays import Floats
from abstractions.support.errors import InputError
from abstractions.support.limits import require_room, require_size

SEPARATORS = "\t;|, "  # the comma comes late, because it may be a decimal mark

# Wider than a number, so that a row of mistyped numbers is never taken for labels.
_FIGURE = re.compile(r"[\W_]*+\d(?:[\W\d_]|e(?=[-+]?\d))*+|[-+]?(?:nan|inf|infinity)|#?n/?a|#\S+[!?]", re.I)
_MARGIN = re.compile(
    r"(?:grand|row|col|column)?[ _.]*(tot|sum|min|max|av|mean)(?:als?|imum|ima|g|erage)?[.:]?", re.I
)
_SUMMARIES: dict[str, Any] = {
    "tot": np.sum,
    "sum": np.sum,
    "min": np.min,
    "max": np.max,
    "av": np.mean,
    "mean": np.mean,
}
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_GROUPED = re.compile(r"[-+]?\d{1,3}(?:[.,'’\s]\d{3})+(?:[.,]\d+)?")
_THOUSANDS_BY_POINT = re.compile(r"[-+−]?[1-9]\d{0,2}\.\d{3}")


def read(
    name: str, text: str, size_limit: int | None = None, memory_limit: float | None = None
) -> GeneralGame:
    """The game in `text`, the content of a .csv or .tsv file."""
    separator = _separator(text)
    top, indent, width, height = _extent(_rows(text, separator))
    require_size("entries or more", (height - 1) * (width - indent - 1), size_limit)
    require_room(matrix_bytes((height, width - indent)) + 2 * sys.getsizeof(text), memory_limit)
    rows = ((line, cells[indent:]) for line, cells in _rows(text, separator))
    titles = [cells for _, cells in itertools.islice(rows, top)]
    first = next(rows)
    if any({"player", "probability"} <= set(cells) for cells in titles):
        raise InputError("This is an exported strategy, not a game. Give it to `saddle evaluate`.")
    headers = [cells for cells in titles if len(cells) >= max(len(first[1]) - 1, 2)]
    if len(headers) > 1 and len(set(headers[-1][1:])) < len(set(headers[-2][1:])) == len(headers[-1]) - 1:
        headers.pop()  # a row of units, or a rule
    header = headers[-1] if headers else None
    if header is None and not first[1][0] and height > 1:
        header, first = first[1], next(rows)
    labelled = bool(header and not header[0]) or not _FIGURE.fullmatch(first[1][0] or "0")
    count, labels, values = len(first[1]) - labelled, [], array("d")
    by_name, marks = labelled and not (header and not header[0]), _Marks(separator)
    for line, cells in itertools.chain([first], rows):
        if len(cells) - labelled != count or not count:
            raise InputError(
                f"line {line}: Expected {count or 'some'} payoffs, as on line {first[0]}, but found "
                f"{len(cells) - labelled}. Fill every cell, and remove any notes below the table."
            )
        if by_name and _FIGURE.fullmatch(cells[0]):
            raise InputError(
                f"line {line}, column {indent + 1}: Cannot tell if {cells[0][:40]!r} is a payoff or a label, "
                f"since line {first[0]} begins with {first[1][0][:40]!r}. To use numbers as labels, leave "
                "the top left cell of the table empty."
            )
        labels += cells[:labelled]
        values.extend(_payoffs(cells[labelled:], separator, line, indent + labelled))
        marks.see(cells[labelled:], line, indent + labelled)
    marks.require_clear()
    if header and len(header) not in (count, count + labelled):
        raise InputError(
            f"The row of labels has {len(header)} cells, but line {first[0]} has {len(first[1])}. Give each "
            "column one label."
        )
    matrix, columns = np.reshape(values, (-1, count)), header[-count:] if header else []
    if not header and len(matrix) > 1:
        _refuse_numbering("top row", matrix[0], labelled, square=len(matrix) == count + 1)
    if header and not labelled and count > 1:
        _refuse_numbering("first column", matrix[:, 0], True)
    _refuse_margin("row", labels, matrix)
    _refuse_margin("column", columns, matrix.T)
    return matrix_game(name, matrix, labels, columns, size_limit=size_limit)


class _Marks:
    """Watches the points and commas in the payoffs, where either may mark thousands.

    A spreadsheet whose decimal mark is a comma separates cells by something else, and may write a thousand
    as 1.000. One payoff such as 0.5 or 1.25 shows that the file's points mark decimals.
    """

    def __init__(self, separator: str) -> None:
        self._seen: set[str] = set()
        self._decimal_points = separator in ", "  # programs write these files, or English spreadsheets
        self._first_doubt: tuple[str, str] | None = None  # a place and its cell

    def see(self, cells: list[str], line: int, before: int) -> None:
        self._seen.update(filter("".join(cells).__contains__, ".,"))
        if len(self._seen) > 1:
            raise InputError(
                f"line {line}: The payoffs hold both points and commas, so one may mark thousands. Use one "
                "decimal mark, and none for thousands."
            )
        if "." in self._seen and not self._decimal_points:
            for column, cell in enumerate(cells, before + 1):
                if _THOUSANDS_BY_POINT.fullmatch(cell):
                    self._first_doubt = self._first_doubt or (f"line {line}, column {column}", cell)
                elif "." in cell:
                    self._decimal_points = True

    def require_clear(self) -> None:
        if self._first_doubt and not self._decimal_points:
            where, cell = self._first_doubt
            raise InputError(
                f"{where}: The point in {cell!r} may mark decimals or thousands, and no other payoff shows "
                f"which. Write {cell.replace('.', '')} with no mark for thousands, or {cell}0 for decimals."
            )


def _refuse_numbering(side: str, values: Floats, beside_labels: bool, square: bool = False) -> None:
    """pandas numbers from 0 even a table with no labels. People number from 1, if they label at all.

    `0,1` is so usual as payoffs that it counts only where the rest is `square`.
    """
    start = values[0]
    likely = (start == 0 and len(values) > 2 - square) or (start == 1 and len(values) > 1 and beside_labels)
    if likely and np.all(np.diff(values) == 1):
        raise InputError(
            f"The {side} counts from {start:g} to {values[-1]:g}, so it may hold labels and not payoffs. "
            "Give the table a row and a column of labels, with the top left cell empty."
        )


def _refuse_margin(side: str, labels: list[str], matrix: Floats) -> None:
    """A total, or a textbook's row minima. The corner is left out, where two margins meet."""
    if len(labels) > 1 and (margin := _MARGIN.fullmatch(labels[-1])):
        summary, inner = _SUMMARIES[margin[1].lower()], matrix[:, : max(matrix.shape[1] - 1, 1)]
        if np.allclose(summary(inner[:-1], axis=0), inner[-1], 1e-2):
            raise InputError(
                f"The last {side}, {labels[-1]!r}, is the {summary.__name__} of the others. Remove it, or "
                "rename it if it is a strategy."
            )


def _separator(text: str) -> str:
    """The first that leaves a number at the end of the last row, or failing that the first in that row."""
    end = len(text.rstrip(SEPARATORS + '\r\n"'))
    last = text[max(text.rfind("\n", 0, end), text.rfind("\r", 0, end)) + 1 : end].strip()
    present = [separator for separator in SEPARATORS if separator in last]
    fitting = [each for each in present if _FIGURE.fullmatch(last.rpartition(each)[2].strip())]
    return [*fitting, *present, *(each for each in SEPARATORS[:-1] if each in text), ","][0]


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold anything, each with its line number and without the empty cells at its end."""
    lines = (found[0] for found in _LINE.finditer(text))  # a StringIO would take four bytes a character
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            while cells and not cells[-1]:
                cells.pop()
            if cells and (separator, cells[0]) != (" ", "#"):  # a comment, as numpy.savetxt writes it
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(
            f"line {reader.line_num}: Cannot read the row ({error}). Look for a stray quote."
        ) from None


def _extent(rows: Iterator[tuple[int, list[str]]]) -> tuple[int, int, int, int]:
    """The rows above the first number; then the empty columns, least width and height of what follows."""
    top, height, indent, width = 0, 0, 0, 0
    for _, cells in rows:
        empty = next(column for column, cell in enumerate(cells) if cell)
        if height:
            indent, width, height = min(indent, empty), min(width, len(cells)), height + 1
        elif any(map(_FIGURE.fullmatch, cells)):
            indent, width, height = empty, len(cells), 1
        else:
            top += 1
    if not height:
        raise InputError("The file has no numbers. A payoff matrix has a row for each of player 1's choices.")
    return top, indent, width, height


def _payoffs(cells: list[str], separator: str, line: int, before: int) -> list[float]:
    with suppress(ValueError):
        values = list(map(float, cells))
        if sum(map(abs, values)) <= LARGEST_PAYOFF:
            return values
    return [
        _payoff(cell, separator, f"line {line}, column {column}")
        for column, cell in enumerate(cells, before + 1)
    ]


def _payoff(cell: str, separator: str, where: str) -> float:
    text = cell.replace("−", "-")
    if _THOUSANDS.fullmatch(text):
        raise InputError(
            f"{where}: The comma in {cell!r} may mark decimals or thousands. Write "
            f"{text.replace(',', '.')} or {text.replace(',', '')}."
        )
    with suppress(ValueError, ZeroDivisionError):
        above, slash, below = (text if separator == "," else text.replace(",", ".")).partition("/")
        value = float(above) / float(below) if slash else float(above)
        if abs(value) <= LARGEST_PAYOFF:
            return value
    if _GROUPED.fullmatch(text):
        raise InputError(f"{where}: Cannot read {cell[:40]!r}. Use one decimal mark, and none for thousands.")
    found = repr(cell[:40]) if cell else "an empty cell"
    raise InputError(f"{where}: Expected player 1's payoff, such as -1.5 or 2/3, but found {found}.")
