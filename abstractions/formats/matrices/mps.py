"""The sequence-form linear program as an MPS file, streamed a block of A at a time.

    minimise u₀   subject to   Eᵀu − Ay ≥ 0 (rows `x`),   Fy = f (rows `v`),   y ≥ 0,   u free

This is player 2's program. MPS minimises, so the optimum is player 1's value with no change of sign. Rows
are named for their dual variables.

Entries of A include the probability of the cards, so they can fall below what solvers treat as zero (1e-9 in
HiGHS). A row `x` with such an entry is multiplied by a power of two, which changes only its dual value.

Fields begin in the columns of fixed MPS, with one number a line, and a space between them. Readers of the
free format take that, and so do those that guess the format.
"""

import itertools
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from abstractions.formats.matrices.blocks import payoff_block
from abstractions.game import Game
from abstractions.support.arrays import Floats

Names = NDArray[np.bytes_]

OBJECTIVE = b"value"
FIELD = 10  # from the start of one name to the start of the next field
LINES_AT_ONCE = 100_000
SMALLEST_ENTRY = 1e-7  # rows are scaled until their entries are this large
LARGEST_SCALE = 2.0**40  # HiGHS refuses entries above 1e15
ROUNDING = 1e-14  # an entry this small beside its block's largest is what is left of wins minus losses


def write(game: Game, file: IO[bytes]) -> None:
    x, y = _names("x", game.sequences[0]), _names("y", game.sequences[1])
    u, v = _names("u", game.treeplexes[0].constraints), _names("v", game.treeplexes[1].constraints)
    file.write(f"* {game.name!a}, {game.abstraction}: the minimum is player 1's value\n".encode())
    scales = _row_scales(game)
    if scaled := np.count_nonzero(scales != 1):
        file.write(
            f"* {scaled} rows x are scaled, each by the size of its entries in the columns u\n".encode()
        )
    file.write(b"NAME          SADDLE\nROWS\n N  " + OBJECTIVE + b"\n")
    _write_lines(file, b" G  ", x)
    _write_lines(file, b" E  ", v)
    file.write(b"COLUMNS\n")
    _write_lines(file, b"    ", u[:1], (OBJECTIVE + b" ").ljust(FIELD), b"1")
    _write_columns(file, _scaled(game.treeplexes[0].constraint_matrix(), scales), u, x)
    rows = np.concatenate([x, v])
    for first, columns in _plan_columns(game, scales):
        _write_columns(file, columns, y[first:], rows)
    file.write(b"RHS\n")
    _write_lines(file, b"    RHS       ", v[:1], b"1")
    file.write(b"BOUNDS\n")
    _write_lines(file, b" FR BOUND     ", u)
    file.write(b"ENDATA\n")


def file_bytes(game: Game) -> int:
    """An estimate of the file's size."""
    return 48 * game.nonzeros + 60 * sum(game.sequences)


def _row_scales(game: Game) -> Floats:
    """For each row of A, the least power of two, from 1 up, that lifts its entries to `SMALLEST_ENTRY`."""
    smallest = np.full(game.sequences[0], SMALLEST_ENTRY)
    for number, first in enumerate(game.block_offsets[0][:-1]):
        block = payoff_block(game, number)
        sizes = np.abs(block.data)
        small = np.flatnonzero((sizes < SMALLEST_ENTRY) & (sizes > ROUNDING * sizes.max(initial=0)))
        np.minimum.at(smallest, first + np.searchsorted(block.indptr, small, "right") - 1, sizes[small])
    return np.exp2(np.ceil(np.log2(SMALLEST_ENTRY / np.maximum(smallest, SMALLEST_ENTRY / LARGEST_SCALE))))


def _scaled(transposed: csr_array, scales: Floats) -> csr_array:
    values = transposed.data * scales[transposed.indices]
    return csr_array((values, transposed.indices, transposed.indptr), transposed.shape)


def _plan_columns(game: Game, scales: Floats) -> Iterator[tuple[int, csr_array]]:
    """For each block of A: the number of its first y, and the program's columns for its y, as rows."""
    constraints = game.treeplexes[1].constraint_matrix().T.tocsr()
    rows, columns = game.block_offsets
    for number, (first, stop) in enumerate(itertools.pairwise(columns)):
        block = payoff_block(game, number).T.tocsr()
        losses = csr_array(
            (-block.data, block.indices + rows[number], block.indptr), (stop - first, rows[-1])
        )
        yield first, hstack([_scaled(losses, scales), constraints[first:stop]], format="csr")


def _write_columns(file: IO[bytes], transposed: csr_array, columns: Names, rows: Names) -> None:
    """Writes a line for each entry. Row k of `transposed` is the program's column `columns[k]`."""
    owners = np.repeat(np.arange(transposed.shape[0]), np.diff(transposed.indptr))
    for start in range(0, transposed.nnz, LINES_AT_ONCE):
        piece = slice(start, start + LINES_AT_ONCE)
        values, which = np.unique(transposed.data[piece], return_inverse=True)
        numbers = np.array([repr(value).removesuffix(".0") for value in values.tolist()], np.bytes_)
        _write_lines(file, b"    ", columns[owners[piece]], rows[transposed.indices[piece]], numbers[which])


def _names(letter: str, count: int) -> Names:
    """The names `letter`0, `letter`1 and so on, each padded with spaces to fill its field."""
    width = max(FIELD, len(f"{letter}{count - 1} "))
    return np.fromiter((f"{letter}{i}".ljust(width) for i in range(count)), f"S{width}", count)


def _write_lines(file: IO[bytes], *fields: Any) -> None:
    """Writes lines made of `fields`, each a byte string for all lines or an array with one for each."""
    arrays = np.broadcast_arrays(*fields, b"\n")
    for start in range(0, len(arrays[0]), LINES_AT_ONCE):
        lines = np.rec.fromarrays([array[start : start + LINES_AT_ONCE] for array in arrays])
        file.write(lines.tobytes().translate(None, b"\0"))  # NumPy pads short strings with zeros
