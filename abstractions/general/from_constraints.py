"""Recovers the information sets from constraints E x = e, or names a row that describes none."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from abstractions.general.tree import Infosets
from abstractions.support.arrays import Floats, Ints, starts
from abstractions.support.errors import InputError


def find_infosets(
    name: str,
    matrix: csr_array,
    totals: Floats | None,
    set_labels: Sequence[str] | None,
    sequence_labels: Sequence[str] | None,
) -> tuple[Infosets, Ints]:
    """The information sets, in the order of their rows, and each column's sequence in source order.

    Rows and columns may come in any order, and the empty sequence may have no column. Without labels, a set
    is named for its row and an action for its column. `totals` is the right-hand side e, if the file has it.
    """
    height, width = matrix.shape
    rows, columns = np.repeat(np.arange(height), np.diff(matrix.indptr)), matrix.indices.astype(np.int64)
    lengths = np.diff(matrix.indptr)

    def require_none(faults: Ints, problem: str) -> None:
        if faults.size:
            raise InputError(f"Row {faults[0]} of {name} (counting from 0) {problem}.")

    require_none(np.flatnonzero(lengths == 0), "is empty. Remove it")
    locked = "A locked strategy writes such rows: solve that game from its own file"
    require_none(
        rows[np.abs(matrix.data) != 1],
        f"has an entry other than 1 and -1, so it is no information set. {locked}",
    )
    signs = _oriented(matrix.data, rows, columns, lengths)
    counts = np.bincount(rows[signs > 0], minlength=height)
    require_none(
        np.flatnonzero((counts == 0) | (lengths - counts > 1)),
        "is no information set: it needs 1 for each action, and -1 for the one sequence that leads to them",
    )
    top = counts == lengths
    if totals is None:
        cure = f"Give it a -1 for the sequence that leads to it, or add {name.lower()} to the file"
        require_none(np.flatnonzero(top)[1:], f"is a second row with no parent. {cure}")
    else:
        require_none(
            np.flatnonzero(totals != top),
            f"does not fit {name.lower()}, which must be 1 for a row of ones and 0 for a row with a parent",
        )
    actions, owners = columns[signs > 0], rows[signs > 0]
    row_of = np.full(width, -1)
    row_of[actions[::-1]] = owners[::-1]
    require_none(owners[row_of[actions] != owners], f"has an action that is in an earlier row too. {locked}")
    if (loose := np.flatnonzero(row_of < 0)).size:
        raise InputError(
            f"Column {loose[0]} of {name} (counting from 0) is an action in no row. Add its row."
        )
    parents = np.full(height, width)  # a column past the last, for the empty sequence if it has none
    parents[rows[signs < 0]] = columns[signs < 0]
    require_none(_in_cycles(np.append(row_of, height)[parents]), "is not reached from the empty sequence")

    sets = np.arange(height)
    if top.sum() == 1 and lengths[top] == 1:
        sets, actions = sets[~top], actions[~top[owners]]
    numbers = np.zeros(width + 1, np.int64)
    numbers[actions] = np.arange(1, len(actions) + 1)
    labels = [set_labels[row] if set_labels else str(row) for row in sets.tolist()]
    names = [sequence_labels[column] if sequence_labels else str(column) for column in actions.tolist()]
    firsts = starts(counts[sets]).tolist()
    for label, first, stop in zip(labels, firsts, firsts[1:], strict=False):
        names[first:stop] = (each.removeprefix(f"{label}:") for each in names[first:stop])
    return Infosets(numbers[parents[sets]], counts[sets], labels, names, actions), numbers[:-1]


def _oriented(values: Floats, rows: Ints, columns: Ints, lengths: Ints) -> Floats:
    """The entries, with +1 for actions and −1 for parents.

    Some tools write a set as parent − actions = 0. The signs in the empty sequence's column reveal that.
    """
    alone = lengths[rows] == 1
    if alone.sum() == 1 and (uses := values[~alone & (columns == columns[alone])]).size and uses.min() > 0:
        return np.where(alone, values, -values)
    return values


def _in_cycles(above: Ints) -> Ints:
    """The rows that are not connected to the root. `above` gives each row's parent row, or its length."""
    above = np.append(above, len(above))
    for _ in range(len(above).bit_length()):
        above = above[above]
    return np.flatnonzero(above != len(above) - 1)
