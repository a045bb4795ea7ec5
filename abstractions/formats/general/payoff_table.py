"""Reads a payoff matrix from a spreadsheet's text file, with or without a title and labels.

The top row holds labels if it has no number or its first cell is empty. The first column holds labels if
that corner is empty or the column has no number.
"""

import csv
import itertools
import re
import sys
import warnings
from array import array
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from abstractions.general.from_matrix import matrix_bytes, matrix_game
from abstractions.general.game import GeneralGame
from abstractions.general.scope import LARGEST_PAYOFF
from abstractions.support.arrays import Floats
from abstractions.support.errors import InputError, InputWarning
from abstractions.support.limits import require_room, require_size

SEPARATORS = "\t;|, "  # the comma comes late, because it may be a decimal mark

# Matches numbers and near misses such as $5 or #DIV/0!, so that those are never taken for labels.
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
    top, indent, width, height, notes = _extent(_rows(text, separator))
    require_size("entries or more", (height - 1) * (width - indent - 1), size_limit)
    require_room(matrix_bytes((height, width - indent)) + 2 * sys.getsizeof(text), memory_limit)
    rows = ((line, cells[indent:notes]) for line, cells in _rows(text, separator))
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
    if notes:
        _warn(f"{name}: Column {notes + 1} holds only words, so it and any later ones are left out as notes.")
    if labelled and _may_be_payoffs(labels, columns):
        _warn(
            f"{name}: The top left cell is empty, so the numbers in the top row and the first column are "
            "read as labels. If they are payoffs, fill that cell."
        )
    return matrix_game(name, matrix, labels, columns, size_limit=size_limit)


def _warn(message: str) -> None:
    warnings.warn(message, InputWarning, stacklevel=2)


def _may_be_payoffs(rows: list[str], columns: list[str]) -> bool:
    """Whether all labels are numbers, and some are out of order, which bids or counts would not be."""
    try:
        steps = [np.diff([float(label.replace(",", ".")) for label in each]) for each in (rows, columns)]
    except ValueError:
        return False
    return not all(np.all(each > 0) or np.all(each < 0) for each in steps)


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
        """Takes the payoffs of one row. `before` counts the columns on their left."""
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
        """Refuses the file if, after all its rows, its points could still mark thousands."""
        if self._first_doubt and not self._decimal_points:
            where, cell = self._first_doubt
            raise InputError(
                f"{where}: The point in {cell!r} may mark decimals or thousands, and no other payoff shows "
                f"which. Write {cell.replace('.', '')} with no mark for thousands, or {cell}0 for decimals."
            )


def _refuse_numbering(side: str, values: Floats, beside_labels: bool, square: bool = False) -> None:
    """Refuses a row or column of consecutive numbers, which is more likely labels than payoffs.

    pandas counts from 0, even in a table with no other labels. People count from 1, and label both sides.
    `0,1` is so common as payoffs that it is refused only where the rest of the table is `square`.
    """
    start = values[0]
    likely = (start == 0 and len(values) > 2 - square) or (start == 1 and len(values) > 1 and beside_labels)
    if likely and np.all(np.diff(values) == 1):
        raise InputError(
            f"The {side} counts from {start:g} to {values[-1]:g}, so it may hold labels and not payoffs. "
            "Give the table a row and a column of labels, with the top left cell empty."
        )


def _refuse_margin(side: str, labels: list[str], matrix: Floats) -> None:
    """Refuses a last row that sums up the others, such as a total or a textbook's maxima.

    Its last cell is not compared, since a column of summaries may cross it there.
    """
    if len(labels) > 1 and (margin := _MARGIN.fullmatch(labels[-1])):
        summary, inner = _SUMMARIES[margin[1].lower()], matrix[:, : max(matrix.shape[1] - 1, 1)]
        if np.allclose(summary(inner[:-1], axis=0), inner[-1], 1e-2):
            raise InputError(
                f"The last {side}, {labels[-1]!r}, is the {summary.__name__} of the others. Remove it, or "
                "rename it if it is a strategy."
            )


def _separator(text: str) -> str:
    """Guesses the separator from the last row: the first of `SEPARATORS` that has a number after it there."""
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


class _Extent(NamedTuple):
    """Where the table of numbers lies in the file."""

    top: int  # the rows above the first number
    indent: int  # the empty columns on its left
    width: int  # of its shortest row, from the file's first column
    height: int
    notes: int | None  # the first of the columns on its right that hold only words, if there are any


def _extent(rows: Iterator[tuple[int, list[str]]]) -> _Extent:
    top, height, indent, width, widest, figures = 0, 0, 0, 0, 0, 0
    for _, cells in rows:
        empty = next(column for column, cell in enumerate(cells) if cell)
        if height:
            indent, width, height = min(indent, empty), min(width, len(cells)), height + 1
        elif any(map(_FIGURE.fullmatch, cells)):
            indent, width, height = empty, len(cells), 1
        else:
            top += 1
            continue
        widest, end = max(widest, len(cells)), len(cells)
        while end > figures and _is_words(cells[end - 1]):
            end -= 1
        figures = max(figures, end)
    if not height:
        raise InputError("The file has no numbers. A payoff matrix has a row for each of player 1's choices.")
    notes = figures if widest > figures and height > 1 else None
    return _Extent(top, indent, min(width, notes or width), height, notes)


def _is_words(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not any(map(str.isdigit, cell)) and not _FIGURE.fullmatch(cell)


def _payoffs(cells: list[str], separator: str, line: int, before: int) -> list[float]:
    """The numbers in one row. `before` counts the columns on their left, for an error's message."""
    with suppress(ValueError):
        values = list(map(float, cells))
        if sum(map(abs, values)) <= LARGEST_PAYOFF:
            return values
    return [
        _payoff(cell, separator, f"line {line}, column {column}")
        for column, cell in enumerate(cells, before + 1)
    ]


def _payoff(cell: str, separator: str, where: str) -> float:
    """The number in a cell that `float` may not read: a fraction, or one with a decimal comma."""
    text = cell.replace("−", "-")
    if _THOUSANDS.fullmatch(text):
        raise InputError(
            f"{where}: The comma in {cell!r} may mark decimals or thousands. Write "
            f"{text.replace(',', '.')}0 or {text.replace(',', '')}."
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
