"""Repeats short solves, since a time of milliseconds is noisy."""

import statistics
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from solver.bench.runs import Measurement, RunSpec

BUDGET_SECONDS, MOST_REPEATS = 1.0, 14
OPENING_SECONDS, OPENING_REPEATS = 0.1, 4


def repeats(measurement: Measurement) -> list[RunSpec]:
    """The repeats of a run: a short solve many times, or the first 0.1 s of a longer one a few times."""
    if measurement.status == "converged" and measurement.seconds and 2 * measurement.seconds < BUDGET_SECONDS:
        return [measurement.run] * min(int(BUDGET_SECONDS / measurement.seconds), MOST_REPEATS)
    if any(point.iteration and point.seconds < OPENING_SECONDS / 2 for point in measurement.history):
        return [
            replace(measurement.run, time_limit=min(measurement.run.time_limit, OPENING_SECONDS))
        ] * OPENING_REPEATS
    return []


def median(measurements: Sequence[Measurement]) -> Measurement:
    """The first solve, with the median time for each certificate that all the solves made.

    Its later certificates are shifted by as much as the last shared one.
    """
    first, columns = (
        measurements[0],
        zip(*(measurement.history for measurement in measurements), strict=False),
    )
    shared = takewhile(lambda points: len({point.iteration for point in points}) == 1, columns)
    times = [statistics.median(point.seconds for point in points) for points in shared]
    if not times:
        return first
    shift = times[-1] - first.history[len(times) - 1].seconds
    times += [point.seconds + shift for point in first.history[len(times) :]]
    history = tuple(point._replace(seconds=time) for point, time in zip(first.history, times, strict=True))
    return replace(first, seconds=(first.seconds or 0) + shift, history=history, repeats=len(measurements))
