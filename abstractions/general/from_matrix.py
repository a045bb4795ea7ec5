"""A matrix game: each player has one information set, whose actions are the rows or the columns."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import block_diag, csr_array

from abstractions.general.game import GeneralGame
from abstractions.general.scope import LARGEST_PAYOFF
from abstractions.general.tree import Infosets
from abstractions.support.errors import InputError
from abstractions.support.limits import require_size

BYTES_AN_ENTRY, BYTES_A_STRATEGY = 64, 150  # at the peak of `matrix_game`


def matrix_game(
    name: str,
    matrix: Any,
    rows: Sequence[str] | None = None,
    columns: Sequence[str] | None = None,
    *,
    source: str = "matrix",
    size_limit: int | None = None,
) -> GeneralGame:
    """`matrix` is what the column player pays the row player. Unnamed strategies are numbered from 1."""
    try:
        table = np.asarray(matrix)
    except ValueError:
        raise InputError("The rows of a payoff matrix must all have the same length.") from None
    if table.ndim != 2 or not table.size:
        raise InputError(
            f"A payoff matrix needs rows and columns, but this has the shape {table.shape}. Give player 1's "
            "payoffs alone, as in [[1, -1], [-1, 1]]."
        )
    require_size("entries", table.size, size_limit)
    table = real_numbers(table, "A payoff matrix")
    if (bad := np.argwhere(~(np.abs(table) <= LARGEST_PAYOFF))).size:
        row, column = bad[0]
        raise InputError(
            f"The payoff in row {row + 1}, column {column + 1} is {table[row, column]}. Give a number no "
            f"larger than {LARGEST_PAYOFF:g}."
        )
    first, second = (
        Infosets(np.zeros(1, np.int64), np.array([count]), [""], labels or [str(i + 1) for i in range(count)])
        for labels, count in zip((rows, columns), table.shape, strict=True)
    )
    payoff = block_diag([csr_array((1, 1)), csr_array(table)], format="csr")
    extremes = float(table.min()), float(table.max())
    return GeneralGame(name, (first, second), payoff, source=source, payoff_range=extremes)


def matrix_bytes(shape: Sequence[int]) -> int:
    """An estimate of the memory that `matrix_game` needs, the matrix itself included."""
    return BYTES_AN_ENTRY * math.prod(shape) + BYTES_A_STRATEGY * sum(shape)


def real_numbers(array: Any, what: str) -> Any:
    """The array as doubles. Python's fractions and huge integers, which NumPy keeps as objects, count."""
    try:
        if array.dtype.kind in "biufO":
            return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{what} must hold real numbers no larger than {LARGEST_PAYOFF:g}, and nothing else.")
