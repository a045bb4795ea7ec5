"""Arranges a player's information sets as a treeplex.

Sets that follow equally many of the player's own moves form a block. Within it, sets with equally many
actions form one row of the decisions.
"""

import numpy as np

from abstractions.general.tree import Infosets
from abstractions.support.arrays import Ints, starts
from abstractions.support.errors import InputError
from abstractions.treeplex import BLOCK, DECISION, ENTRY, Treeplex


def lay_out(sets: Infosets) -> tuple[Treeplex, Ints, Ints]:
    """The treeplex, and the number in source order of each of its sequences and of its information sets."""
    parents, counts = np.asarray(sets.parents, np.int64), np.asarray(sets.counts, np.int64)
    depths = _depths(parents, counts)
    placed = np.lexsort((counts, depths))
    depth, count = depths[placed], counts[placed]
    opens = np.flatnonzero(np.diff(depth, prepend=-1) | np.diff(count, prepend=-1))

    decisions = np.zeros(len(opens), DECISION)
    decisions["parent"], decisions["entry"], decisions["actions"] = ENTRY, opens, count[opens]
    decisions["width"] = widths = np.diff(opens, append=len(placed))
    lengths = widths * count[opens]
    firsts = starts(lengths, 1)
    decisions["first"] = firsts[:-1]

    row = np.repeat(np.arange(len(opens)), lengths)
    action, copy = np.divmod(np.arange(1, firsts[-1]) - firsts[row], widths[row])
    order = np.append(0, starts(counts, 1)[placed[opens[row] + copy]] + action)
    entries = inverse(order)[parents[placed]]

    levels = np.arange(depths.max(initial=0) + 2)
    rows, hung = np.searchsorted(depth[opens], levels), np.searchsorted(depth, levels)
    blocks = np.zeros(len(levels) - 1, BLOCK)
    blocks["start"][1:], blocks["stop"] = firsts[rows[1:-1]], firsts[rows[1:]]
    blocks["first_row"], blocks["stop_row"] = rows[:-1], rows[1:]
    blocks["entry"], blocks["width"] = hung[:-1], np.diff(hung)
    blocks["first_child"], blocks["stop_child"] = hung[1:], np.append(hung[2:], hung[-1])
    return Treeplex(blocks, decisions, entries, levels), order, placed


def inverse(order: Ints) -> Ints:
    """The permutation that undoes `order`."""
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places


def _depths(parents: Ints, counts: Ints) -> Ints:
    """For each set, 1 plus the number of the player's earlier moves, found by pointer doubling."""
    owners = np.repeat(np.arange(len(counts) + 1), np.append(1, counts))
    above = np.append(0, owners[parents])
    depths = np.minimum(np.arange(len(above)), 1)
    for _ in range(len(above).bit_length() + 1):
        if not above.any():
            return depths[1:]
        depths, above = depths + depths[above], above[above]
    raise InputError("An information set follows one of its own actions, so the sets do not form a tree.")
