"""The entrywise steps of the Riccati recursion on large blocks, between its BLAS calls.

Symmetric matrices are read and written in their lower triangles only. docs/interior-point.md has the symbols.
"""

from abstractions.support.arrays import Floats, Ints
from solver.kernels.jit import kernel

TILE = 32


@kernel
def combine(first: Floats, second: Floats, shares: Floats, across: Floats) -> None:
    """Prepares the merge of two branches whose matrices are `first` (P₁) and `second` (P₂).

    The two rows of `shares` are Θ and Θ̄. It writes ΘP₁Θ + Θ̄P₂Θ̄ over P₁, P₁ + P₂ over P₂, and P₁Θ - P₂Θ̄ to
    `across`.
    """
    one, two = shares[0], shares[1]
    for top in range(0, len(first), TILE):
        for i in range(top, len(first)):
            for j in range(top, min(top + TILE, i + 1)):
                p1, p2 = first[i, j], second[i, j]
                across[i, j], across[j, i] = p1 * one[j] - p2 * two[j], p1 * one[i] - p2 * two[i]
                first[i, j], second[i, j] = one[i] * p1 * one[j] + two[i] * p2 * two[j], p1 + p2


@kernel
def lift(source: Floats, rows: Ints, columns: Ints, symmetric: bool, target: Floats) -> None:
    """target[rows[i], columns[j]] += source[i, j].

    It sums a matrix over one board's hand classes into the matrix over the previous round's classes.
    """
    for i in range(len(rows)):
        for j in range(i + 1 if symmetric else len(columns)):
            row, column = rows[i], columns[j]
            if not symmetric:
                target[row, column] += source[i, j]
            else:  # an entry below the diagonal also stands for its mirror image
                target[max(row, column), min(row, column)] += source[i, j] * (1 + (row == column and i != j))
