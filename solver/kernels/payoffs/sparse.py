"""The product of a matrix in compressed sparse rows with a vector."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from abstractions.support.arrays import Floats
from solver.kernels.jit import kernel


class Rows(NamedTuple):
    """A matrix in compressed sparse rows: row i has the entries `starts[i]:starts[i+1]`.

    The indices are unsigned, which spares Numba its test for negative ones.
    """

    starts: NDArray[np.uint64]
    columns: NDArray[np.uint32]
    values: Floats


@kernel
def multiply(first: int, stop: int, scratch: Floats, rows: Rows, vector: Floats, out: Floats) -> None:
    """out[first:stop] = rows `first:stop` of the matrix times `vector`."""
    for row in range(np.uint64(first), np.uint64(stop)):
        total = 0.0
        for entry in range(rows.starts[row], rows.starts[row + np.uint64(1)]):
            total += rows.values[entry] * vector[rows.columns[entry]]
        out[row] = total
