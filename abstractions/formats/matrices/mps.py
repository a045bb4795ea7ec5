"""The sequence-form linear program as an MPS file, streamed a block of A at a time.

    minimise u₀   subject to   Eᵀu − Ay ≥ 0 (rows `x`),   Fy = f (rows `v`),   y ≥ 0,   u free

This is player 2's program. MPS minimises, so the optimum is player 1's value with no change of sign. Rows
are named for their dual variables.

Fields begin in the columns of fixed MPS, with one number a line, and spaces always part them. Readers of the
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

Names = NDArray[np.bytes_]

OBJECTIVE = b"value"
FIELD = 10  # from the start of one name to the start of the next field
LINES_AT_ONCE = 100_000


def write(game: Game, file: IO[bytes]) -> None:
    x, y = _names("x", game.sequences[0]), _names("y", game.sequences[1])
    u, v = _names("u", game.treeplexes[0].constraints), _names("v", game.treeplexes[1].constraints)
    file.write(f"* {game.name!a}, {game.abstraction}: the minimum is player 1's value\n".encode())
    file.write(b"NAME          SADDLE\nROWS\n N  " + OBJECTIVE + b"\n")
    _write_lines(file, b" G  ", x)
    _write_lines(file, b" E  ", v)
    file.write(b"COLUMNS\n")
    _write_lines(file, b"    ", u[:1], (OBJECTIVE + b" ").ljust(FIELD), b"1")
    _write_columns(file, game.treeplexes[0].constraint_matrix(), u, x)
    rows = np.concatenate([x, v])
    for first, columns in _plan_columns(game):
        _write_columns(file, columns, y[first:], rows)
    file.write(b"RHS\n")
    _write_lines(file, b"    RHS       ", v[:1], b"1")
    file.write(b"BOUNDS\n")
    _write_lines(file, b" FR BOUND     ", u)
    file.write(b"ENDATA\n")


def file_bytes(game: Game) -> int:
    """An estimate of the size."""
    return 48 * game.nonzeros + 60 * sum(game.sequences)


def _plan_columns(game: Game) -> Iterator[tuple[int, csr_array]]:
    """For each block, its first y, and its columns of −A over F, transposed."""
    constraints = game.treeplexes[1].constraint_matrix().T.tocsr()
    rows, columns = game.block_offsets
    for number, (first, stop) in enumerate(itertools.pairwise(columns)):
        block = payoff_block(game, number).T.tocsr()
        losses = csr_array(
            (-block.data, block.indices + rows[number], block.indptr), (stop - first, rows[-1])
        )
        yield first, hstack([losses, constraints[first:stop]], format="csr")


def _write_columns(file: IO[bytes], transposed: csr_array, columns: Names, rows: Names) -> None:
    owners = np.repeat(np.arange(transposed.shape[0]), np.diff(transposed.indptr))
    for start in range(0, transposed.nnz, LINES_AT_ONCE):
        piece = slice(start, start + LINES_AT_ONCE)
        values, which = np.unique(transposed.data[piece], return_inverse=True)
        numbers = np.array([repr(value).removesuffix(".0") for value in values.tolist()], np.bytes_)
        _write_lines(file, b"    ", columns[owners[piece]], rows[transposed.indices[piece]], numbers[which])


def _names(letter: str, count: int) -> Names:
    """Each with the spaces that follow it in a line."""
    width = max(FIELD, len(f"{letter}{count - 1} "))
    return np.fromiter((f"{letter}{i}".ljust(width) for i in range(count)), f"S{width}", count)


def _write_lines(file: IO[bytes], *fields: Any) -> None:
    """Writes lines made of `fields`, each a byte string for all lines or an array with one for each."""
    arrays = np.broadcast_arrays(*fields, b"\n")
    for start in range(0, len(arrays[0]), LINES_AT_ONCE):
        lines = np.rec.fromarrays([array[start : start + LINES_AT_ONCE] for array in arrays])
        file.write(lines.tobytes().translate(None, b"\0"))  # NumPy pads short strings with zeros
