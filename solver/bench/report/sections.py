"""The parts of a benchmark's report, and the grouping of measurements that most of them begin with."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from solver.bench.runs import Measurement
from solver.pages.document import Block

# Makes one part of a report, or nothing if the measurements have nothing for it.
Section: TypeAlias = Callable[[Sequence[Measurement]], Iterable[Block]]


def by_game(measurements: Iterable[Measurement]) -> dict[str, list[Measurement]]:
    """Groups measurements by game, leaving out the runs that a peer could not make."""
    games: dict[str, list[Measurement]] = {}
    for measurement in measurements:
        if measurement.status not in ("missing", "unsupported"):
            games.setdefault(measurement.run.game, []).append(measurement)
    return games
