"""Reads a payoff matrix from .npy, and A, E and F from .npz. An array's size is checked before it is read."""

import math
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from scipy.sparse import coo_array, csr_array

from abstractions.formats.matrices.npz import VERSION
from abstractions.general.from_constraints import find_infosets
from abstractions.general.from_matrix import (
    BYTES_A_STRATEGY,
    BYTES_AN_ENTRY,
    matrix_bytes,
    matrix_game,
    real_numbers,
)
from abstractions.general.game import GeneralGame
from abstractions.general.scope import LARGEST_PAYOFF
from abstractions.support.errors import InputError, place
from abstractions.support.limits import require_room, require_size

CSR_PARTS = ("data", "indices", "indptr", "shape")
LONG_LABEL = 64  # a label counts as a further entry for each time it fills this many bytes
BYTES_A_NUMBER = 16  # at the peak of reading an archive, beside the number as it is stored

# What zipfile, json and NumPy raise on damaged bytes.
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, OverflowError),
    *(RuntimeError, SyntaxError, TokenError, TypeError, ValueError),
)


def read_npy(
    name: str, file: IO[bytes], size_limit: int | None = None, memory_limit: float | None = None
) -> GeneralGame:
    """The game of the payoff matrix in a .npy file."""
    with _undamaged("numpy.save"):
        shape, _ = _header(file, size_limit)
        require_room(matrix_bytes(shape), memory_limit)
        matrix = npy.read_array(file, allow_pickle=False)
    return matrix_game(name, matrix, size_limit=size_limit)


def read_npz(
    name: str, file: IO[bytes], size_limit: int | None = None, memory_limit: float | None = None
) -> GeneralGame:
    """The game of the matrices A, E and F in a .npz file."""
    with _undamaged("numpy.savez"):
        arrays = _Arrays(zipfile.ZipFile(file), size_limit, memory_limit)
        if (version := arrays.get("version")) is not None and version.tolist() != VERSION:
            raise InputError(f"The file is not in version {VERSION} of the format. Update Saddle.")
    payoff, players, numbers = arrays.matrix("A"), [], []
    for player, (key, side) in enumerate((("E", "row"), ("F", "column"))):
        matrix = arrays.matrix(key)
        height, width = matrix.shape
        if width != payoff.shape[player]:
            raise InputError(
                f"{key} has {width} columns, but A has {payoff.shape[player]} {side}s. Each needs one for "
                f"every sequence of player {player + 1}."
            )
        arrays.reserve(BYTES_A_STRATEGY * width)
        totals = arrays.vector(key.lower(), height)
        labels = arrays.labels(f"{key}_row_labels", height), arrays.labels(f"{side}_labels", width)
        infosets, renumbered = find_infosets(key, matrix, totals, *labels)
        players.append(infosets)
        numbers.append(renumbered)
    if all(len(own.counts) == 1 for own in players):  # a matrix game, which is also held as a table
        cells = len(players[0].actions) * len(players[1].actions)
        require_size("entries", cells, size_limit)
        arrays.reserve(8 * cells)
    entries = payoff.tocoo()
    places = numbers[0][entries.row], numbers[1][entries.col]
    payoff = coo_array((entries.data, places), [1 + len(own.actions) for own in players])
    return GeneralGame(name, (players[0], players[1]), payoff, source="sequence form")


class _Arrays:
    """The arrays of an archive. Each is checked against the limits before it is read."""

    def __init__(self, archive: zipfile.ZipFile, size_limit: int | None, memory_limit: float | None) -> None:
        self._archive, self._limit, self._memory_limit = archive, size_limit, memory_limit
        self._needed = 0
        self._keys = {name.removesuffix(".npy") for name in archive.namelist() if name.endswith(".npy")}

    def get(self, key: str) -> Any:
        if key not in self._keys:
            return None
        with place(key), _undamaged("numpy.savez"), self._archive.open(f"{key}.npy") as member:
            shape, size = _header(member, self._limit)
            self.reserve((size + BYTES_A_NUMBER) * math.prod(shape))
            return npy.read_array(member, allow_pickle=False)

    def reserve(self, count: int) -> None:
        """Adds `count` bytes to the estimate of the peak, and refuses the game once that passes the limit."""
        self._needed += count
        require_room(self._needed, self._memory_limit)

    def matrix(self, key: str) -> csr_array:
        """The matrix `key`, whether it is stored dense or as the parts of its CSR form."""
        parts = [f"{key}_{part}" for part in CSR_PARTS]
        if key in self._keys:
            dense = real_numbers(self.get(key), key)
            if dense.ndim != 2:
                raise InputError(f"{key} must be a matrix, but it has the shape {dense.shape}.")
            self.reserve(BYTES_AN_ENTRY * int(np.count_nonzero(dense)))
            matrix = csr_array(dense)
        elif self._keys.issuperset(parts):
            matrix = self._sparse(key, *map(self.get, parts))
        else:
            raise InputError(
                f"The archive lacks {key}. Save it as a dense array {key}, or in CSR form as "
                f"{', '.join(parts)}. For a payoff matrix alone, use a .npy file."
            )
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        if not (min(matrix.shape) and np.all(np.abs(matrix.data) <= LARGEST_PAYOFF)):
            raise InputError(f"{key} must be a matrix of finite numbers no larger than {LARGEST_PAYOFF:g}.")
        return matrix

    def _sparse(self, key: str, data: Any, indices: Any, indptr: Any, shape: Any) -> csr_array:
        values = real_numbers(data, f"{key}_data")
        try:
            if shape.shape != (2,) or any(
                p.size and p.dtype.kind not in "iu" for p in (indices, indptr, shape)
            ):
                raise ValueError("the indices, the pointers and the two sizes must be integers")
            matrix = csr_array((values, indices, indptr), tuple(shape.tolist()))
            matrix.check_format(full_check=True)
            if matrix.nnz != len(values) or np.any(np.diff(matrix.indptr) < 0):
                raise ValueError("the pointers must rise to the number of entries")
        except (ValueError, OverflowError) as error:
            raise InputError(f"{key} is not in CSR form: {error}. Save the parts of {key}.tocsr().") from None
        require_size(f"columns in {key}", matrix.shape[1], self._limit)
        return matrix

    def vector(self, key: str, length: int) -> Any:
        found = self._flat(key, length)
        return None if found is None else real_numbers(found, key)

    def labels(self, key: str, length: int) -> list[str] | None:
        found = self._flat(key, length)
        with place(key), _undamaged("numpy.savez"):
            return None if found is None else found.astype(str, copy=False).tolist()

    def _flat(self, key: str, length: int) -> Any:
        found = self.get(key)
        if found is not None and found.size != length:
            raise InputError(f"{key} must have {length} entries to fit its matrix, but it has {found.size}.")
        return None if found is None else found.ravel()


def _header(file: IO[bytes], size_limit: int | None) -> tuple[tuple[int, ...], int]:
    """An array's shape, and the bytes of an entry. The file is left at its start."""
    first = npy.read_magic(file) == (1, 0)
    shape, _, kind = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(file)
    if kind.hasobject:
        raise InputError(
            "The array holds pickled objects, which are not safe to read. Save plain numbers, and a sparse "
            f"matrix A as {', '.join(f'A_{part}' for part in CSR_PARTS)}."
        )
    require_size("entries", math.prod(shape) * (1 + kind.itemsize // LONG_LABEL), size_limit)
    file.seek(0)
    return shape, kind.itemsize


@contextmanager
def _undamaged(writer: str) -> Iterator[None]:
    """Turns the errors that damaged bytes cause into an `InputError` that names the function `writer`."""
    try:
        yield
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"The data is damaged ({str(error)[:120]}). Save it again with {writer}.") from None
