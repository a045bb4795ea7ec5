"""`results.json`: the rows so far, from which a stopped benchmark continues."""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from abstractions import InputError
from abstractions.support.files import atomic_write, open_input
from solver.bench.runs import Row, Run

FILE, FORMAT, VERSION = "results.json", "saddle-bench", 1
CURE = "Choose another --out, or add --fresh to discard them."


@dataclass
class Ledger:
    suite: str
    environment: dict[str, str]
    rows: list[Row] = field(default_factory=list)

    def find(self, game: str, method: str) -> Row | None:
        """The row that was run, and not read from a file."""
        run = (row for row in self.rows if not row.source)
        return next((row for row in run if (row.run.game, row.run.method) == (game, method)), None)

    def record(self, row: Row) -> None:
        earlier = None if row.source else self.find(row.run.game, row.run.method)
        if earlier:
            self.rows[self.rows.index(earlier)] = row
        else:
            self.rows.append(row)

    def require_same_settings(self, suite: str, runs: Sequence[Run]) -> None:
        if suite != self.suite:
            raise InputError(f"The folder holds results of the suite {self.suite!r}, not {suite!r}. {CURE}")
        for run in runs:
            if row := self.find(run.game, run.method):
                before, now = dataclasses.asdict(row.run), dataclasses.asdict(run)
                _require_same(f"where {run.method} on {run.game} had another", before, now)

    def adopt(self, environment: dict[str, str]) -> None:
        """Refuses to add rows from another machine or version. A package may have been added since."""
        _require_same("made with another", self.environment, environment)
        self.environment |= environment

    def to_json(self) -> dict[str, Any]:
        head = {"format": FORMAT, "version": VERSION, "suite": self.suite, "environment": self.environment}
        return {**head, "rows": [row.to_json() for row in self.rows]}

    def save(self, folder: Path) -> None:
        with atomic_write(folder / FILE, "w") as file:
            json.dump(self.to_json(), file)

    @classmethod
    def load(cls, folder: Path) -> Self:
        """The rows that were run. Those of `.saddle` files are read afresh every time."""
        with open_input(folder / FILE, "r") as file:
            try:
                document = json.load(file)
                if (document["format"], document["version"]) == (FORMAT, VERSION):
                    rows = [Row.from_json(row) for row in document["rows"] if not row["source"]]
                    return cls(document["suite"], dict(document["environment"]), rows)
            except (KeyError, TypeError, ValueError):
                pass
        raise InputError(f"{folder / FILE} holds no results that this release can continue. {CURE}")


def _require_same(phrase: str, before: dict[str, Any], now: dict[str, Any]) -> None:
    for name, value in before.items():
        if now.get(name, value) != value:
            change = f"{name.replace('_', ' ')}: {value}, and now {now[name]}"
            raise InputError(f"The folder holds results {phrase} {change}. {CURE}")
