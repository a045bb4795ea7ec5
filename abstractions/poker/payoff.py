"""The payoff matrix A of poker, without storing it: each leaf's chips times a small matrix of its deal.

A deal has two such matrices over pairs of hand classes. W is the probability of the pair, and serves for
folds. S is the same signed by who wins, and serves for showdowns.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from abstractions.support.arrays import Floats, Records, starts, table

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# One diagonal block of A. A player's sequence (slot, class, line) is number
# start + (slot * classes + class) * lines + line. `matrix` is where W begins in `matrices`; S follows it.
BOARD = table("lines", "matrix", "first_leaf", "stop_leaf", pairs=("start", "stop", "classes"))

# `kind` is 0 for W and 1 for S. `chips` is where the leaf's amounts begin, one for each line.
LEAF = table("kind", "chips", pairs=("slot",))


class BlockPayoff(NamedTuple):
    """The tables that define A. Each leaf of each board gives, for classes i and j and each betting line,

    A[(slot, i, line), (slot', j, line)] = chips[leaf, line] * matrix[kind][i, j].
    """

    boards: Records  # of BOARD, numbered like the treeplex blocks; board 0 is the empty sequence
    leaves: Records  # of LEAF
    chips: Floats  # player 1's amount at each leaf, by line
    matrices: Floats  # W and S of all boards, flattened

    def block(self, number: int) -> "csr_array":
        """Diagonal block `number` of A."""
        from scipy.sparse import csr_array

        board = self.boards[number]
        (height, width), lines = board["classes"], board["lines"]
        line = np.arange(lines)
        rows, columns, values = [line[:0]], [line[:0]], [np.zeros(0)]
        for leaf in self.leaves[board["first_leaf"] : board["stop_leaf"]]:
            matrix = self.matrices[board["matrix"] + leaf["kind"] * height * width :][: height * width]
            i, j = np.nonzero(matrix.reshape(height, width))
            rows.append(((leaf["slot"][0] * height + i[:, None]) * lines + line).ravel())
            columns.append(((leaf["slot"][1] * width + j[:, None]) * lines + line).ravel())
            values.append(np.outer(matrix[i * width + j], self.chips[leaf["chips"] + line]).ravel())
        places = np.concatenate(rows), np.concatenate(columns)
        return csr_array((np.concatenate(values), places), tuple(board["stop"] - board["start"]))

    def matrix(self, nonzeros: int) -> "csr_array":
        """All of A, filled a block at a time so that it is held only once."""
        from scipy.sparse import csr_array

        shape = tuple(self.boards["stop"][-1])
        index = np.int32 if max(nonzeros, *shape) < 2**31 else np.int64
        values, columns = np.empty(nonzeros), np.empty(nonzeros, index)
        lengths, filled = [], 0
        for number, board in enumerate(self.boards):
            block = self.block(number)
            values[filled : filled + block.nnz] = block.data
            columns[filled : filled + block.nnz] = block.indices + board["start"][1]
            lengths.append(np.diff(block.indptr))
            filled += block.nnz
        return csr_array((values, columns, starts(np.concatenate(lengths)).astype(index)), shape)
