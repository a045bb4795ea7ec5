"""The raw figures as CSV."""

import csv
import dataclasses
import io
from collections.abc import Iterable, Sequence

from solver.bench.runs import Row, Run
from solver.driver.result import Point

SETTINGS = ("game", "method", "target", *(field.name for field in dataclasses.fields(Run)[3:]))
FIGURES = (
    *("source", "status", "gap", "iterations", "seconds", "build_seconds", "compile_seconds"),
    *("peak_bytes", "repeats", "sequences", "note"),
)


def runs_csv(rows: Iterable[Row]) -> str:
    lines = ([*dataclasses.astuple(row.run), *(getattr(row, name) for name in FIGURES)] for row in rows)
    return _csv([*SETTINGS, *FIGURES], lines)


def history_csv(rows: Iterable[Row]) -> str:
    lines = (
        [row.run.game, row.run.method, row.source, *point, point.gap] for row in rows for point in row.history
    )
    return _csv(["game", "method", "source", *Point._fields, "gap"], lines)


def _csv(header: Sequence[str], lines: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([header, *(map(_cell, line) for line in lines)])
    return text.getvalue()


def _cell(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@")) else value
