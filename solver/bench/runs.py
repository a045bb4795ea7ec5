"""A run to be made, and the row that records how it went."""

import dataclasses
from dataclasses import dataclass
from typing import Any, Self

from solver.driver.result import Point
from solver.settings import Settings

# The statuses of a row while its process is alive. It ends with one of a solve's, or with
# `memory_limit`, `refused`, `failed`, `missing` (a peer is not installed) or `unsupported` (by a peer).
PREPARING, SOLVING, COMPILED = "preparing", "solving", "compiled"


@dataclass(frozen=True)
class Run:
    """One method or peer on one game.

    Attributes:
        method: a name, perhaps with settings after colons, as in `dcfr:alpha=2`.
        time_limit: seconds of solving.
        memory_limit: resident bytes; None for all that is available.
        margin: stop sooner, after this many times as long as `ipm` took on the same game.
    """

    game: str
    method: str
    gap: float = 1e-6
    time_limit: float = 60.0
    memory_limit: int | None = None
    threads: int | None = None
    margin: float | None = None

    @property
    def settings(self) -> Settings:
        return Settings(self.gap, None, self.time_limit, self.threads, self.memory_limit)

    @property
    def name(self) -> str:
        """The method without its settings."""
        return self.method.partition(":")[0]

    @property
    def options(self) -> str:
        return self.method.partition(":")[2]


@dataclass(frozen=True)
class Row:
    """Times are in seconds, and None means not measured.

    Attributes:
        note: why the run did not end well.
        source: the name of the `.saddle` file, for a row that was read and not run.
        pot: of a hold'em spot.
        repeats: the number of solves of which the times, or at least the first ones, are the medians.
    """

    run: Run
    status: str
    note: str = ""
    source: str = ""
    ranks: int | None = None
    sequences: int | None = None
    pot: float | None = None
    seconds: float | None = None
    build_seconds: float | None = None
    compile_seconds: float | None = None
    peak_bytes: int | None = None
    repeats: int = 1
    history: tuple[Point, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.run.method} ({self.source})" if self.source else self.run.method

    @property
    def gap(self) -> float | None:
        return self.history[-1].gap if self.history else None

    @property
    def iterations(self) -> int | None:
        return self.history[-1].iteration if self.history else None

    def time_to(self, gap: float) -> float | None:
        """The time of the first certificate that shows `gap`."""
        return next((point.seconds for point in self.history if point.gap <= gap), None)

    def to_json(self) -> dict[str, Any]:
        fields = {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}
        run, history = fields.pop("run"), [point._asdict() for point in fields.pop("history")]
        return {
            "run": dataclasses.asdict(run),
            **fields,
            "gap": self.gap,
            "iterations": self.iterations,
            "history": history,
        }

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> Self:
        document = {"pot": None} | document
        fields = {field.name: document[field.name] for field in dataclasses.fields(cls)}
        fields.update(run=Run(**fields["run"]), history=points(fields["history"]))
        return cls(**fields)


def points(history: list[dict[str, Any]]) -> tuple[Point, ...]:
    return tuple(
        Point(int(each["iteration"]), float(each["seconds"]), float(each["lower"]), float(each["upper"]))
        for each in history
    )
