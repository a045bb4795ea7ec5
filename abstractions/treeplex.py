"""A player's set of realisation plans, as the flat arrays that the kernels read.

Sequences are stored in *blocks*. A block holds `width` copies of one small decision tree, interleaved so that
the same action of every copy lies in adjacent memory, where a pass can use SIMD. In poker a block is a deal,
and it has a copy for each class of hands and each betting line of the earlier rounds. Block 0 is the empty
sequence. An *entry* is the sequence, in an earlier block, that leads to one copy.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from abstractions.support.arrays import Floats, Ints, Records, starts, table

if TYPE_CHECKING:
    from scipy.sparse import csr_array

ENTRY = -1  # in place of a parent: the player has not yet acted in this block
FREE = -1.0  # in place of the probability of a locked action

# A block covers sequences start:stop, rows first_row:stop_row of the decisions, and entries
# entry:entry+width. Entries first_child:stop_child are among its sequences.
BLOCK = table("start", "stop", "width", "first_row", "stop_row", "entry", "first_child", "stop_child")

# `width` information sets. Action a of set i is sequence first + a * width + i, and follows sequence
# parent + i, or entries[entry + i] where parent is ENTRY.
DECISION = table("parent", "first", "actions", "width", "entry")


class Treeplex(NamedTuple):
    """One player's information sets and sequences. See the module's docstring for the layout."""

    blocks: Records  # of BLOCK, parents first
    decisions: Records  # of DECISION, parents first
    entries: Ints  # the sequence that leads to each copy of each block
    levels: Ints  # blocks levels[k]:levels[k+1] do not depend on one another
    locks: Floats = np.zeros(0)  # by sequence, its action's fixed probability or FREE; empty without locks

    @property
    def size(self) -> int:
        """The number of sequences, the empty one included."""
        return int(self.blocks["stop"][-1])

    @property
    def constraints(self) -> int:
        """The number of rows of `constraint_matrix`."""
        return 1 + int(self.decisions["width"].sum()) + len(self.locked()[0])

    @property
    def children(self) -> Ints:
        """For each block, the number of entries that are among its sequences."""
        return self.blocks["stop_child"] - self.blocks["first_child"]

    def constraint_matrix(self) -> "csr_array":
        """E of `E x = e`: row 0 is the empty sequence, then a row for each information set.

        A locked set has a further row for each action after its first: x = probability × parent.
        """
        from scipy.sparse import csr_array

        columns, signs, lengths = [np.zeros(1, np.int64)], [np.ones(1)], [np.ones(1, np.int64)]
        for parent, first, actions, width, entry in self.decisions.tolist():
            copies, parents = np.arange(width), self._parents(parent, width, entry)
            children = first + copies[:, None] + width * np.arange(actions)
            columns.append(np.column_stack([parents, children]).ravel())
            signs.append(np.tile([-1.0] + [1.0] * actions, width))
            lengths.append(np.full(width, actions + 1))
        sequences, parents = self.locked()
        columns.append(np.column_stack([parents, sequences]).ravel())
        signs.append(np.column_stack([-self.locks[sequences], np.ones(len(sequences))]).ravel())
        rows = starts(np.concatenate([*lengths, np.full(len(sequences), 2)]))
        return csr_array((np.concatenate(signs), np.concatenate(columns), rows), (len(rows) - 1, self.size))

    def locked(self) -> Ints:
        """The locked sequences after the first of each set, and their parents: shape (2, sequences)."""
        pairs = [np.zeros((2, 0), np.int64)]
        for parent, first, actions, width, entry in self.decisions.tolist() if len(self.locks) else ():
            later = np.flatnonzero(self.locks[first + width : first + actions * width] != FREE)
            pairs.append(
                np.array([first + width + later, self._parents(parent, width, entry)[later % width]])
            )
        return np.hstack(pairs)

    def _parents(self, parent: int, width: int, entry: int) -> Ints:
        """The sequence that leads to each of a decision's `width` information sets."""
        return self.entries[entry : entry + width] if parent == ENTRY else np.arange(parent, parent + width)
