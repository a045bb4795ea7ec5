"""A time of milliseconds is noisy, so it is measured several times."""

import statistics
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from solver.bench.runs import Row, Run

BUDGET_SECONDS, MOST_REPEATS = 1.0, 14
OPENING_SECONDS, OPENING_REPEATS = 0.1, 4


def repeats(row: Row) -> list[Run]:
    """What to run after `row`: a short solve again and again, and of a longer one only its opening."""
    if row.status == "converged" and row.seconds and 2 * row.seconds < BUDGET_SECONDS:
        return [row.run] * min(int(BUDGET_SECONDS / row.seconds), MOST_REPEATS)
    if any(point.iteration and point.seconds < OPENING_SECONDS / 2 for point in row.history):
        return [replace(row.run, time_limit=min(row.run.time_limit, OPENING_SECONDS))] * OPENING_REPEATS
    return []


def median(rows: Sequence[Row]) -> Row:
    """The first solve, with median times for the certificates that all share. Later times move with them."""
    first, columns = rows[0], zip(*(row.history for row in rows), strict=False)
    shared = takewhile(lambda points: len({point.iteration for point in points}) == 1, columns)
    times = [statistics.median(point.seconds for point in points) for points in shared]
    if not times:
        return first
    shift = times[-1] - first.history[len(times) - 1].seconds
    times += [point.seconds + shift for point in first.history[len(times) :]]
    history = tuple(point._replace(seconds=time) for point, time in zip(first.history, times, strict=True))
    return replace(first, seconds=(first.seconds or 0) + shift, history=history, repeats=len(rows))
