"""The order in which a pass visits the boards, and how they are shared out among threads."""

import itertools
from typing import NamedTuple

import numpy as np

from abstractions.support.arrays import Floats, Ints, Records, starts
from solver.kernels.walk.tables import COLLECT, DESCEND, EVALUATE, NOWHERE, STEP
from solver.walk.layout import Layout
from solver.walk.tables import port_pitches

# A round's boards are cut into about so many tasks, each of which adds up its own values. The cuts do not
# depend on the number of threads, and so neither does any result.
TASKS = 96
SMALLEST_TASK = 20_000  # nanoseconds


class Steps(NamedTuple):
    """The steps `levels[k]:levels[k+1]` do not depend on one another.

    Attributes:
        costs: in nanoseconds.
        descent: the levels that only push reach down. The next two do the last round, and collect its values.
        sums: the length of the buffer of partial sums.
    """

    table: Records
    costs: Floats
    levels: Ints
    descent: int
    sums: int


def board_costs(layout: Layout) -> Floats:
    """About how many nanoseconds one player's pass spends on each board."""
    ends = [betting.lines * (len(betting.leaves) + len(betting.exits)) for betting in layout.game.rounds]
    return 0.8 * np.array([*ends, 0])[layout.stages] * (layout.widths.sum(axis=1) + 20)


def iteration_seconds(layout: Layout) -> float:
    """About what both players' passes take on two cores, in doubles."""
    return 3e-9 * float(board_costs(layout).sum()) / (1 + (len(layout.game.deals.rounds[-1]) > 1))


def steps_of(layout: Layout) -> Steps:
    costs, last = board_costs(layout), len(layout.game.rounds) - 1
    sizes = (layout.classes.max(axis=1) * port_pitches(layout)).tolist()
    levels = [
        [((DESCEND, 0, board, board + 1, 0, 0), costs[board] / 2) for board in layout.boards_of(stage)]
        for stage in range(last)
    ]
    most = 0
    for stage in range(last, -1, -1):
        parents, boards = layout.boards_of(stage - 1), layout.boards_of(stage)
        edges = boards.start + np.searchsorted(
            layout.parents[boards.start : boards.stop], [*parents, parents.stop]
        )
        tasks, collections, used = [], [], 0
        for parent, (first, stop) in zip(parents, itertools.pairwise(edges.tolist()), strict=True):
            count = int(min(-(-TASKS // len(parents)), 1 + costs[first:stop].sum() // SMALLEST_TASK))
            cuts = np.linspace(first, stop, max(min(count, stop - first), 1) + 1).round().astype(int).tolist()
            parts = len(cuts) - 2  # the first task needs no partial sum
            collections.append(((COLLECT, parent, 0, 0, used, parts), parts * sizes[parent] / 4))
            for part, (begin, end) in enumerate(itertools.pairwise(cuts), -1):
                place = NOWHERE if part < 0 else used + part * sizes[parent]
                tasks.append(((EVALUATE, parent, begin, end, place, 0), costs[begin:end].sum()))
            used += parts * sizes[parent]
        levels += [tasks, collections]
        most = max(most, used)
    rows, spent = zip(*itertools.chain(*levels), strict=True)
    return Steps(np.array(list(rows), STEP), np.array(spent), starts(list(map(len, levels))), last, most)
