"""The raw figures as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from solver.bench.runs import Measurement
from solver.driver.result import Point

# The columns: fields of `RunSpec` by their headers, and fields of `Measurement`.
SETTINGS = {
    "target" if name == "gap" else name: name
    for name in ("game", "method", "gap", "time_limit", "memory_limit", "threads", "margin")
}
FIGURES = (
    *("source", "status", "gap", "iterations", "seconds", "build_seconds", "compile_seconds"),
    *("peak_bytes", "repeats", "sequences", "note", "precision"),
)


def runs_csv(measurements: Iterable[Measurement]) -> str:
    """A line for each run."""
    lines = (
        [
            *(getattr(measurement.run, name) for name in SETTINGS.values()),
            *(getattr(measurement, name) for name in FIGURES),
            measurement.uncertified and measurement.uncertified.exploitability,
        ]
        for measurement in measurements
    )
    return _csv([*SETTINGS, *FIGURES, "uncertified_exploitability"], lines)


def history_csv(measurements: Iterable[Measurement]) -> str:
    """A line for each certificate of each run."""
    lines = (
        [measurement.run.game, measurement.run.method, measurement.source, *point, point.gap]
        for measurement in measurements
        for point in measurement.history
    )
    return _csv(["game", "method", "source", *Point._fields, "gap"], lines)


def _csv(header: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([header, *(map(_cell, line) for line in lines)])
    return text.getvalue()


def _cell(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value
