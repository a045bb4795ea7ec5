"""The memory that the engine takes, from a game's sizes alone."""

import numpy as np

from solver.walk.layout import Layout
from solver.walk.precision import Precision
from solver.walk.steps import steps_of
from solver.walk.tables import multiplies_blocks, port_pitches

BOARD_BYTES, HAND_BYTES = (
    2_500,
    8,
)  # that the deal tree holds for each board, and for each hand of the deck there
CLASS_BYTES = 20  # in the tables of the classes' parents and masses
LISTED_BYTES = 36  # for each class, in the sorted lists of hands
END_BYTES = 150  # for each leaf or exit of the betting, in each line
NODE_BYTES = 1_500  # for each of them in the betting tree itself, with its decision
THREAD_BYTES = 3_000_000


def weight_bytes(layout: Layout, precision: Precision) -> int:
    """Of one array for each player."""
    return sum(layout.sizes) * np.dtype(precision.stored).itemsize


def engine_bytes(layout: Layout, threads: int) -> int:
    """Of the game, its tables and the workspaces of two kinds of pass. The weights are not counted."""
    game, canonical_boards = layout.game, sum(len(deal.canonical_boards) for deal in layout.deals if deal)
    ends = [(len(each.leaves) + len(each.exits), each.lines) for each in game.rounds]
    ports = int(layout.classes.max(axis=1) @ port_pitches(layout))
    locked = sum(
        len(lock.mix) * lock.where.betting.lines * layout.widths[layout.stages == lock.where.stage].sum()
        for lock in game.locking.fixed
    )
    blocks = 3 * 16 * int(layout.classes.prod(axis=1).sum())
    return int(
        canonical_boards * (BOARD_BYTES + HAND_BYTES * len(game.rules.deck.hands))
        + sum(count * (NODE_BYTES + END_BYTES * lines) for count, lines in ends)
        + CLASS_BYTES * layout.widths.sum()
        + (blocks if multiplies_blocks(game) else LISTED_BYTES * layout.classes.sum())
        + 8 * (3 * ports + steps_of(layout).sums + locked)
        + THREAD_BYTES * threads
    )
